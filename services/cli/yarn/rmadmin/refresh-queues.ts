import { RefreshReportProtocol } from '../../../../shared/protocol/yarn/administration.ts';
import { type AdminCommand, type AdminContext, refuseRest } from './command.ts';

export const refreshQueues: AdminCommand = {
  usage: '',
  help: "Read the scheduler's files again. If they are invalid, the running queues stay as they are.",
  async run(context, args) {
    refuseRest(args);
    await (await context.admin()).call('refreshQueues', {});
    const settings = await settingsWithoutEffect(context);
    if (settings.length > 0) context.output.warn(`refreshQueues: Without effect: ${settings.join(', ')}\n`);
  },
};

async function settingsWithoutEffect({ connect }: AdminContext): Promise<string[]> {
  const client = await connect(RefreshReportProtocol);
  try {
    return (await client.call('getSettingsWithoutEffect', {})).settings;
  } catch {
    // Apache's ResourceManager refuses the protocol. The refresh has succeeded either way.
    return [];
  } finally {
    client.close();
  }
}
