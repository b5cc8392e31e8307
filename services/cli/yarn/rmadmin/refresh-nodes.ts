import { formatAddress } from '../../../../shared/host/address.ts';
import { sleep } from '../../../../shared/host/time.ts';
import { takeFlag } from '../../admin/tool.ts';
import { UsageError } from '../../dfs/errors.ts';
import { type AdminCommand, type AdminContext, MisuseError, refuseRest } from './command.ts';

const NO_TIMEOUT = -1;
const LONGEST_TIMEOUT_SECONDS = 2 ** 31 - 1;
/** The ResourceManager keeps the time too, and is given this much longer to act on it. */
const SLACK_SECONDS = 5;

export const refreshNodes: AdminCommand = {
  usage: '[-g|graceful [timeout in seconds] -client|server]',
  help: 'Decommission the excluded nodes, and bring back the others. With -g they first finish their applications, for no longer than the timeout if there is one. -client waits for that, and -server returns at once.',
  async run(context, args) {
    const waits = takeFlag(args, '-client');
    const isTracked = takeFlag(args, '-server') || waits;
    const isGraceful = ['-g', '-graceful', '--graceful'].some((flag) => takeFlag(args, flag));
    const timeoutSeconds = isGraceful ? parseTimeout(args.shift()) : undefined;
    refuseRest(args);
    if (isGraceful && !isTracked) throw new MisuseError();

    const admin = await context.admin();
    await admin.call('refreshNodes', { type: isGraceful ? 'GRACEFUL' : 'NORMAL', timeoutSeconds });
    if (waits && timeoutSeconds !== undefined) await awaitDecommissioning(context, timeoutSeconds);
  },
};

function parseTimeout(text = `${NO_TIMEOUT}`): number {
  if (/^(-1|\d+)$/.test(text) && Number(text) <= LONGEST_TIMEOUT_SECONDS) return Number(text);
  throw new UsageError(`Invalid timeout specified : ${text}`);
}

async function awaitDecommissioning(context: AdminContext, timeoutSeconds: number): Promise<void> {
  const { host, output } = context;
  const admin = await context.admin();
  for (let waited = 0; timeoutSeconds === NO_TIMEOUT || waited < timeoutSeconds + SLACK_SECONDS; waited++) {
    await sleep(host.clock, 1000);
    const { nodeIds } = await admin.call('checkForDecommissioningNodes', {});
    if (nodeIds.length === 0) return output.print(`Graceful decommissioning completed in ${waited} seconds.`);
    output.print(`Nodes '${nodeIds.map(formatAddress).join(',')}' are still decommissioning.`);
    output.flush();
  }
  output.print(
    `Graceful decommissioning not completed in ${timeoutSeconds} seconds, issuing forceful decommissioning command.`,
  );
  await admin.call('refreshNodes', { type: 'FORCEFUL' });
}
