import type { Command } from 'commander';
import { parseCount } from './count.ts';

const TARGET = 'dn2, /rack2, active-nn, active-rm, or several with commas between them';

const ON_TARGETS = {
  kill: 'end nodes, or a container by its id, as kill -9 does',
  restart: 'kill nodes if they run, and start them',
  pause: 'freeze nodes, as kill -STOP does',
  resume: 'let paused nodes go on',
  partition: 'cut nodes off from all others, and from clients',
  'disk-full': "leave no room on nodes' disks",
  'disk-error': "fail every use of nodes' disks",
};

const HELD_STATES = {
  'safe-mode': 'keep HDFS in the safe mode of a start',
  starting: 'have the NameNode tell its clients that it has not started yet',
};

const control = () => import('./control.ts');

/** The cluster checks a fault, so these commands only spell it as JSON. */
export function registerFaultCommands(program: Command, dirOf: (command: Command) => string): void {
  const group = (name: string, description: string): Command =>
    program.command(name).description(description);
  const inFolder = (parent: Command, name: string, description: string): Command =>
    parent.command(name).description(description).option('--dir <dir>', "the cluster's folder");

  const fault = group('fault', 'break the cluster on purpose').option('--dir <dir>', "the cluster's folder");
  const define = (kind: string, description: string): Command =>
    inFolder(fault, kind, description)
      .option('--on-call <method>', 'wait for a call of this method')
      .option('--on-stage <name>', 'wait for a stage of a job that has spark.minidoop.announceStages=true')
      .option('--nth <count>', 'with --on-call or --on-stage: for which of them (default: 1)', parseCount)
      .option('--on-path <glob>', 'with --on-call: count only calls that name such a path')
      .option('--after-bytes <size>', 'wait until a DataNode has stored this much more')
      .action(async function (this: Command) {
        const { dir: _, onCall, onStage, nth, onPath, afterBytes, ...options } = this.opts();
        const operands = Object.fromEntries(
          this.registeredArguments.map((operand, index) => [operand.name(), this.args[index]]),
        );
        const trigger = { call: onCall, stage: onStage, nth, path: onPath, bytes: afterBytes };
        const when = Object.values(trigger).some((given) => given !== undefined) ? trigger : undefined;
        await (await control()).fault(dirOf(this), { kind, ...operands, ...options, when });
      });

  for (const [kind, description] of Object.entries(ON_TARGETS))
    define(kind, description).argument('<target>', TARGET);
  for (const [kind, description] of Object.entries(HELD_STATES)) define(kind, description);
  define('slow', "slow nodes' links down")
    .argument('<target>', TARGET)
    .option('--latency <duration>', 'added to each round trip (default: 200ms, without --bandwidth)')
    .option('--bandwidth <size>', 'bytes a second, each way');
  define('corrupt', 'change a byte of a block on disk')
    .argument('<path>', 'a file on HDFS')
    .option('--block <index>', 'counted from 0 (default: 0)', parseCount)
    .option('--replicas <count>', 'how many of its replicas (default: 1)', parseCount);
  define('rpc', 'fail or delay the calls of a method')
    .argument('<method>', 'such as addBlock or submitApplication')
    .option('--throw <class>', 'fail with this exception, and do nothing')
    .option('--delay <duration>', 'run this much later')
    .option('--drop-reply', 'run, and then break the connection')
    .option('--times <count>', 'only so many calls (default: all)', parseCount)
    .option('--path <glob>', 'only calls that name such a path');

  inFolder(fault, 'list', 'show the faults that last or still wait, one JSON object a line').action(
    async (_, command) => (await control()).listFaults(dirOf(command)),
  );
  inFolder(fault, 'clear', 'end them; killed nodes stay dead').action(async (_, command) =>
    (await control()).clearFaults(dirOf(command)),
  );
  inFolder(group('clock', "move the cluster's wall clock"), 'advance', 'let leases, trash and tokens lapse')
    .argument('<duration>', 'such as 90s or 1h')
    .action(async (duration: string, _, command) => (await control()).advanceClock(dirOf(command), duration));
}
