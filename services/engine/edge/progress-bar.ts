import type { EngineEvent } from '../events.ts';

const ERASE_LINE = '\r\x1b[K';
const REDRAW_MS = 100;
const NARROWEST_BAR = 24;

type Screen = Readonly<{ columns?: number; write(text: string): unknown }>;
type StageProgress = { readonly name: string; readonly tasks: number; left: number };

/** The running stages, on the terminal's last line. It is gone before an action returns to the job. */
export class ProgressBar {
  readonly #stages = new Map<number, StageProgress>();
  #jobs = 0;
  #redraw: NodeJS.Timeout | undefined;
  #isShown = false;

  constructor(private readonly screen: Screen) {}

  note(event: EngineEvent): void {
    if (event.kind === 'stageStarted') {
      this.#stages.set(event.stage.id, { name: event.stage.name, tasks: event.tasks, left: event.tasks });
    } else if (event.kind === 'taskFinished') {
      const stage = this.#stages.get(event.stage.id);
      if (stage) stage.left = event.tasksLeft;
    } else if (event.kind === 'stageFinished') {
      this.#stages.delete(event.stage.id);
    } else if (event.kind === 'jobStarted') {
      this.#jobs++;
    } else if (event.kind === 'jobEnded') {
      this.#stages.delete(event.job.id);
      if (--this.#jobs === 0) this.#stages.clear();
      this.erase();
    }
    this.#redraw ??= setTimeout(() => this.#draw(), REDRAW_MS).unref();
  }

  /** Makes room for other output, until the next event. */
  erase(): void {
    if (this.#isShown) this.screen.write(ERASE_LINE);
    this.#isShown = false;
  }

  #draw(): void {
    this.#redraw = undefined;
    this.erase();
    if (this.#stages.size === 0) return;
    // A full line would wrap, and could not be erased.
    const columns = (this.screen.columns || 80) - 1;
    const shown = [...this.#stages].slice(0, Math.max(1, Math.floor(columns / NARROWEST_BAR)));
    const width = Math.floor(columns / shown.length);
    // With the cursor at the start, a line that the job prints covers the bar.
    this.screen.write(`${shown.map(([id, stage]) => formatBar(id, stage, width)).join('')}\r`);
    this.#isShown = true;
  }
}

function formatBar(id: number, { name, tasks, left }: StageProgress, width: number): string {
  const done = Math.max(tasks - left, 0);
  const [head, tail] = [`[Stage ${id} ${name} `, ` ${done}/${tasks}]`];
  const room = Math.max(width - head.length - tail.length, 0);
  const bar = '='.repeat(Math.floor((room * done) / Math.max(tasks, 1))).padEnd(room);
  return (head + bar + tail).slice(0, width);
}
