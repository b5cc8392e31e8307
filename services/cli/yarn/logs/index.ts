import type { ApplicationReport } from '../../../../shared/protocol/yarn/reports.ts';
import { formatApplicationId, formatContainerId, hasEnded } from '../../../../shared/yarn/index.ts';
import { aggregationSettings } from '../../../../shared/yarn/logs/layout.ts';
import { pollUntil } from '../../../../shared/yarn/poll.ts';
import { reasonOf } from '../../admin/tool.ts';
import { OutputClosed } from '../../dfs/output.ts';
import { EXIT_FAILURE, type Given, parseOptions, usageOf } from '../arguments.ts';
import { type YarnContext, yarnProgram } from '../tool.ts';
import { AggregatedLogs } from './aggregated.ts';
import { OPTIONS, Refusal, type Request, requestOf } from './request.ts';
import type { LogSource, Selection } from './source.ts';
import { listContainers, listLogs, printLogs } from './views.ts';

const NOT_YET_ACCEPTED = new Set<ApplicationReport['state']>(['NEW', 'NEW_SAVING', 'SUBMITTED']);
const AGGREGATING = new Set<ApplicationReport['logAggregation']>([
  'LOG_NOT_START',
  'LOG_RUNNING',
  'LOG_RUNNING_WITH_FAILURE',
]);
const WHOLLY_AGGREGATED = new Set<ApplicationReport['logAggregation']>([
  undefined,
  'LOG_SUCCEEDED',
  'LOG_DISABLED',
]);

export const logs = yarnProgram(async (context, args) => {
  const usage = (exitCode: number): number => {
    context.output.print('Retrieve logs for YARN applications.');
    context.output.print(usageOf('yarn logs -applicationId <application ID> [OPTIONS]', OPTIONS));
    return exitCode;
  };
  if (args.length === 0) return usage(EXIT_FAILURE);
  if (args[0] === '-help') return usage(0);
  let given: Given;
  try {
    given = parse(args);
  } catch (error) {
    return usage(context.fail(EXIT_FAILURE, `options parsing failed: ${reasonOf(error)}`));
  }
  try {
    return await new LogsCommand(context, given, requestOf(given)).run();
  } catch (error) {
    // As when piped into `head`.
    if (error instanceof OutputClosed) return 0;
    if (error instanceof Refusal) return context.fail(EXIT_FAILURE, error.message);
    throw error;
  }
});

function parse(args: readonly string[]): Given {
  const { given, strays } = parseOptions(args, OPTIONS);
  const [unfilled] =
    [...given].find(([name, values]) => OPTIONS.get(name)?.value && values.length === 0) ?? [];
  if (unfilled) throw new Error(`Missing argument for option: ${unfilled}`);
  if (strays.length > 0) throw new Error(`Unexpected argument: ${strays[0]}`);
  return given;
}

class LogsCommand {
  readonly #name: string;

  constructor(
    private readonly context: YarnContext,
    private readonly given: Given,
    private readonly request: Request,
  ) {
    this.#name = formatApplicationId(request.applicationId);
  }

  async run(): Promise<number> {
    const report = await this.#report().catch(() => {
      this.#warn('Unable to get ApplicationState. Attempting to fetch logs directly from the filesystem.');
      return undefined;
    });
    if (report && NOT_YET_ACCEPTED.has(report.state)) throw new Refusal('Logs are not available right now.');
    return report && !hasEnded(report) ? this.#fromNodes(report) : this.#fromHdfs(report);
  }

  async #fromNodes(report: ApplicationReport): Promise<number> {
    if (this.given.has('list_nodes')) {
      throw new Refusal('The -list_nodes command can be only used with finished applications');
    }
    const { RunningLogs } = await import('./running.ts');
    const running = new RunningLogs(await this.context.yarn(), this.request.applicationId, this.context.user);
    const selection = await this.#selection();
    if (await this.#show('Running', () => running.containers(selection))) return this.#end(running.problems);
    // Nodes give up their logs when the application ends, which it may have done just now.
    const latest = await this.#report();
    return hasEnded(latest) ? this.#fromHdfs(latest) : this.#endWithNothing(running.problems, report.user);
  }

  async #fromHdfs(report: ApplicationReport | undefined): Promise<number> {
    const { context, request } = this;
    if (report) await this.#awaitAggregation();
    const settings = (await context.clusterConfig()).read(aggregationSettings);
    const aggregated = new AggregatedLogs(await context.hdfs(settings.root), settings, request.applicationId);
    const owner = request.owner ?? report?.user ?? (await aggregated.findOwner(context.user));
    if (owner === undefined) {
      throw new Refusal(
        `Can not find the appOwner. Please specify the correct appOwner\nCould not locate application logs for ${this.#name}`,
      );
    }
    if (this.given.has('list_nodes')) {
      const files = await aggregated.files(owner);
      if (files.length > 0) context.output.print(files.map(({ name }) => `${name}\n`).join(''));
      return this.#end(aggregated.problems);
    }
    const selection = await this.#selection();
    const found = await this.#show('Completed', () => aggregated.containers(owner, selection));
    const isContent = found || this.given.has('show_application_log_info');
    return isContent ? this.#end(aggregated.problems) : this.#endWithNothing(aggregated.problems, owner);
  }

  /** An application ends before its nodes have handed in their logs. */
  async #awaitAggregation(): Promise<void> {
    const { clock } = this.context.host;
    const deadlineMs = clock.monotonicMs() + this.request.patienceMs;
    const { logAggregation } = await pollUntil(
      clock,
      () => this.#report(),
      (report) => !AGGREGATING.has(report.logAggregation) || clock.monotonicMs() >= deadlineMs,
    );
    if (WHOLLY_AGGREGATED.has(logAggregation)) return;
    this.#warn(
      `Some logs may be missing: their aggregation has the status ${logAggregation?.replace('LOG_', '')}.`,
    );
  }

  #show(state: 'Running' | 'Completed', source: LogSource): Promise<boolean> {
    const { context, given, request } = this;
    const { output } = context;
    if (given.has('show_container_log_info')) return listLogs(output, source, request);
    if (given.has('show_application_log_info')) {
      output.print(`Application State: ${state}.`);
      return listContainers(output, source, request);
    }
    const { masters, selection } = request;
    if (masters === 'ALL')
      output.print('\nSpecified ALL for -am option. Printed logs for all am containers.');
    if (selection.nodeId && !selection.containerIds && !masters) {
      throw new Refusal('Should at least provide ContainerId!');
    }
    return printLogs(output, source, request);
  }

  async #selection(): Promise<Selection> {
    const { masters, selection, applicationId } = this.request;
    if (!masters) return selection;
    const attempts = await (await this.context.yarn()).attempts(applicationId).catch((error) => {
      throw new Refusal(
        `Unable to get AM container informations for the application:${this.#name}\n${reasonOf(error)}`,
      );
    });
    const all = attempts.flatMap(({ amContainerId }) =>
      amContainerId ? formatContainerId(amContainerId) : [],
    );
    const numbered = (number: number): string => {
      const containerId = all.at(number < 0 ? number : number - 1);
      if (containerId) return containerId;
      throw new Refusal(
        `ERROR: Specified AM containerId (${number}) exceeds the number of AM containers (${all.length}).`,
      );
    };
    return { containerIds: masters === 'ALL' ? all : masters.map(numbered) };
  }

  async #report(): Promise<ApplicationReport> {
    return (await this.context.yarn()).report(this.request.applicationId);
  }

  #end(problems: Iterable<string>): number {
    for (const problem of problems) this.#warn(problem);
    return 0;
  }

  #endWithNothing(problems: Iterable<string>, owner: string | undefined): number {
    const { selection, wantedLogs } = this.request;
    const noMatch = `Can not find any log file matching the pattern: [${wantedLogs.join(', ')}] for the`;
    const lines = selection.containerIds
      ? [`${noMatch} container: ${selection.containerIds} within the application: ${this.#name}`]
      : [
          `${noMatch} application: ${this.#name}`,
          `Can not find the logs for the application: ${this.#name} with the appOwner: ${owner}`,
        ];
    return this.context.fail(EXIT_FAILURE, ...problems, ...lines);
  }

  #warn(line: string): void {
    this.context.output.warn(`${line}\n`);
  }
}
