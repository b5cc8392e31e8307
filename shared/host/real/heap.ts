import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** Twice what V8 lets young buffers add up to before it frees them in a cheap, minor collection. */
const HEADROOM_BYTES = 64 * 1024 * 1024;
/** Up to this size, V8's own choice may leave less than the headroom. */
const SMALL_HEAP_BYTES = 2 * HEADROOM_BYTES;
const V8_CHOOSES = 0;

/**
 * V8 counts buffers against the room that it gives the heap to grow, and a small heap gets little. Streaming
 * blocks would then cost a full collection every 20 MB. This affects the whole process, so only call it in ours.
 */
export function leaveHeapRoomForBuffers(): void {
  const adjust = (): void => {
    const heapBytes = getHeapStatistics().used_heap_size;
    const percent = heapBytes < SMALL_HEAP_BYTES ? Math.ceil((100 * HEADROOM_BYTES) / heapBytes) : V8_CHOOSES;
    setFlagsFromString(`--heap-growing-percent=${percent}`);
  };
  new PerformanceObserver(adjust).observe({ type: 'gc' });
}
