import { setting } from '../../../../shared/config/configuration.ts';
import { durationMs, integer } from '../../../../shared/config/values.ts';
import { sleep } from '../../../../shared/host/time.ts';
import type { SafeModeAction } from '../../../../shared/protocol/hdfs/client/admin.ts';
import { takeOption } from '../../dfs/arguments.ts';
import { type ToolContext, takeFlag } from '../tool.ts';
import { type AdminCommand, NumberFormatError, parseAmount } from './command.ts';

/** Hadoop's protocol has no call that waits for the end of safe mode. */
const SAFE_MODE_POLL_MS = 250;
const SAFE_MODE_USAGE = '[-safemode enter | leave | get | wait | forceExit]';
const SAFE_MODE_ACTIONS = new Map<string, SafeModeAction>([
  ['enter', 'SAFEMODE_ENTER'],
  ['leave', 'SAFEMODE_LEAVE'],
  ['get', 'SAFEMODE_GET'],
  ['wait', 'SAFEMODE_GET'],
  ['forceexit', 'SAFEMODE_FORCE_EXIT'],
]);
const BANDWIDTH_USAGE = '[-setBalancerBandwidth <bandwidth in bytes per second>]';

const checkpointSettings = {
  periodMs: setting('dfs.namenode.checkpoint.period', durationMs('s'), '3600'),
  edits: setting('dfs.namenode.checkpoint.txns', integer, '1000000'),
  toleratedPeriods: setting('dfs.namenode.missing.checkpoint.periods.before.shutdown', integer, '3'),
} as const;

export const nameNodeCommands: Record<string, AdminCommand> = {
  '-safemode': {
    usage: SAFE_MODE_USAGE,
    arity: [1, 1],
    async run({ hdfs, output, host, fail }, [word = '']) {
      const action = SAFE_MODE_ACTIONS.get(word.toLowerCase());
      // Hadoop reports success here.
      if (!action) return fail(0, `Usage: hdfs dfsadmin ${SAFE_MODE_USAGE}`);
      const { admin } = await hdfs();
      let isOn = await admin.safeMode(action);
      while (isOn && word.toLowerCase() === 'wait') {
        await sleep(host.clock, SAFE_MODE_POLL_MS);
        isOn = await admin.safeMode();
      }
      output.print(`Safe mode is ${isOn ? 'ON' : 'OFF'}`);
      return 0;
    },
  },

  '-saveNamespace': {
    usage: '[-saveNamespace [-beforeShutdown]]',
    arity: [0, 1],
    async run(context, [flag]) {
      const limits = flag === '-beforeShutdown' ? announceCheckpointLimits(context) : undefined;
      const saved = await (await context.hdfs()).admin.saveNamespace(limits);
      context.output.print(saved ? 'Save namespace successful' : 'No extra checkpoint has been made');
    },
  },

  '-rollEdits': {
    usage: '[-rollEdits]',
    arity: [0, 0],
    async run({ hdfs, output }) {
      const next = await (await hdfs()).admin.rollEdits();
      output.print(`Successfully rolled edit logs.\nNew segment starts at txid ${next}`);
    },
  },

  '-refreshNodes': {
    usage: '[-refreshNodes]',
    arity: [0, 0],
    async run({ hdfs, output }) {
      await (await hdfs()).admin.refreshNodes();
      output.print('Refresh nodes successful');
    },
  },

  '-setBalancerBandwidth': {
    usage: BANDWIDTH_USAGE,
    arity: [1, 1],
    async run({ hdfs, output, fail }, [amount = '']) {
      try {
        const bandwidth = parseAmount(amount);
        if (bandwidth < 0) return fail(-1, 'Bandwidth should be a non-negative integer');
        await (await hdfs()).admin.setBalancerBandwidth(bandwidth).catch((error) => {
          output.warn('Balancer bandwidth is set failed.\n');
          throw error;
        });
        output.print(`Balancer bandwidth is set to ${bandwidth}`);
        return 0;
      } catch (error) {
        if (!(error instanceof NumberFormatError)) throw error;
        return fail(-1, `NumberFormatException: ${error.message}`, `Usage: hdfs dfsadmin ${BANDWIDTH_USAGE}`);
      }
    },
  },

  '-allowSnapshot': {
    usage: '[-allowSnapshot <snapshotDir>]',
    arity: [1, 1],
    async run({ hdfs, output }, [path = '']) {
      await (await hdfs(path)).snapshots.allow(path);
      output.print(`Allowing snapshot on ${path} succeeded`);
    },
  },

  '-disallowSnapshot': {
    usage: '[-disallowSnapshot <snapshotDir>]',
    arity: [1, 1],
    async run({ hdfs, output }, [path = '']) {
      await (await hdfs(path)).snapshots.disallow(path);
      output.print(`Disallowing snapshot on ${path} succeeded`);
    },
  },

  '-listOpenFiles': {
    usage: '[-listOpenFiles [-blockingDecommission] [-path <path>]]',
    arity: [0, 3],
    async run({ hdfs, output }, args) {
      const type = takeFlag(args, '-blockingDecommission') ? 'BLOCKING_DECOMMISSION' : 'ALL_OPEN_FILES';
      const path = takeOption(args, '-path')?.trim() || '/';
      const { admin } = await hdfs(path);
      const print = (host: string, client: string, file: string): void =>
        output.print(`${host.padEnd(20)}\t${client.padEnd(20)}\t${file}`);
      print('Client Host', 'Client Name', 'Open File Path');
      try {
        for await (const file of admin.openFiles(path, type)) {
          print(file.clientMachine, file.clientName, file.path.padStart(20));
        }
      } catch (error) {
        output.warn('List open files failed.\n');
        throw error;
      }
    },
  },
};

function announceCheckpointLimits({ config, output }: ToolContext): {
  maxAgeSeconds: number;
  maxEdits: number;
} {
  const { periodMs, edits, toleratedPeriods } = config.read(checkpointSettings);
  const maxAgeSeconds = Math.floor(periodMs / 1000) * toleratedPeriods;
  const maxEdits = edits * toleratedPeriods;
  output.print(
    'Do checkpoint if necessary before stopping namenode. ' +
      `The time window is ${maxAgeSeconds} seconds, and the transaction gap is ${maxEdits}`,
  );
  return { maxAgeSeconds, maxEdits };
}
