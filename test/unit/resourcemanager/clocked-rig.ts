import { Preemptor } from '../../../services/resourcemanager/preemption/preemptor.ts';
import { VirtualClock } from '../../../shared/host/simulated/virtual-clock.ts';
import { SchedulerRig } from './scheduler-rig.ts';

/** A scheduler with its preemptor, in virtual time. It plays the part of the ResourceManager's `Containers`. */
export class ClockedRig extends SchedulerRig {
  readonly clock = new VirtualClock();
  readonly preemptor = new Preemptor(this.clock, this.scheduler, this);
  readonly running = new Set();
  readonly preempted = [];
  onGrant = (_grant) => {};
  #retry;

  get warned() {
    return [...this.running].filter((grant) => this.preemptor.isWarned(grant));
  }

  allocate() {
    this.nowMs = this.clock.monotonicMs();
    const grants = super.allocate();
    for (const grant of grants) {
      this.onGrant(grant);
      this.running.add(grant);
    }
    this.preemptor.noteAllocation();
    this.#retry?.cancel();
    if (Number.isFinite(this.retryAtMs))
      this.#retry = this.clock.after(this.retryAtMs - this.nowMs, () => this.allocate());
    return grants;
  }

  allocateSoon() {
    this.clock.defer(() => this.allocate());
  }

  release(grant) {
    this.running.delete(grant);
    this.scheduler.release(grant);
  }

  preempt(grant) {
    this.release(grant);
    this.preempted.push(grant);
  }

  /** Allocates, and lets the time pass. */
  pass(delayMs) {
    this.allocate();
    let isOver = false;
    this.clock.after(delayMs, () => {
      isOver = true;
    });
    while (!isOver) this.clock.runNextEvent();
  }
}
