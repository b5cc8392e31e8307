import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapStatistics, type HeapInfo, setFlagsFromString } from 'node:v8';

/** Twice what V8 lets young buffers add up to before it frees them in a cheap, minor collection. */
const HEADROOM_BYTES = 64 * 1024 * 1024;
/** Up to this size, V8's own choice may leave less than the headroom. */
const SMALL_HEAP_BYTES = 2 * HEADROOM_BYTES;
const V8_CHOOSES = 0;
/** The most and the least that V8 itself lets a heap grow by. */
const USUAL_GROWTH = 3;
const MIN_GROWTH_PERCENT = 10;

/**
 * V8 counts buffers against the room that it gives the heap to grow, and a small heap gets little. Streaming
 * blocks would then cost a full collection every 20 MB. This affects the whole process, so only call it in ours.
 */
export function leaveHeapRoomForBuffers(): void {
  steerGrowth(({ used_heap_size: heapBytes }) =>
    heapBytes < SMALL_HEAP_BYTES ? Math.ceil((100 * HEADROOM_BYTES) / heapBytes) : V8_CHOOSES,
  );
}

/**
 * The same for a process whose resident memory is capped. V8 would let garbage fill the heap up to its limit however
 * much lies in buffers, so the heap may only grow by half of the room that the two leave of that limit.
 */
export function keepHeapAndBuffersWithinLimit(): void {
  steerGrowth(({ used_heap_size: heapBytes, external_memory: bufferBytes, heap_size_limit: limitBytes }) => {
    const wantedBytes = Math.max(HEADROOM_BYTES, USUAL_GROWTH * heapBytes);
    const growthBytes = Math.min(wantedBytes, (limitBytes - heapBytes - bufferBytes) / 2);
    return Math.max(Math.ceil((100 * growthBytes) / heapBytes), MIN_GROWTH_PERCENT);
  });
}

/** Sets by what percentage the heap may grow before the next full collection. */
function steerGrowth(percentFor: (heap: HeapInfo) => number): void {
  const adjust = (): void => setFlagsFromString(`--heap-growing-percent=${percentFor(getHeapStatistics())}`);
  new PerformanceObserver(adjust).observe({ type: 'gc' });
}
