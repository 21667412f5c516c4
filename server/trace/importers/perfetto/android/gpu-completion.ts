/** Android waits on a thread of its own for the fence of each buffer that is queued. That shows when the GPU finished it. */

import type { Nanoseconds } from '../../../../protocol/capture';
import { FlowRole } from '../../../model/flows';
import type { Reading } from '../reading';
import type { SlicedThread } from './slices';

const FENCE_WAIT = /^waiting for (GPU completion|HWC release|presentFence) (\d+)$/;
const FENCE_QUEUED = /^(?:Trace )?(GPU completion|HWC release) fence (\d+)/;
const GPU_COMPLETION = 'GPU completion';

export const isFenceMonitor = ({ names }: SlicedThread): boolean =>
  names.some((name) => FENCE_WAIT.test(name));

/** @param threads Of one process. */
export function logGpuCompletion(threads: SlicedThread[], reading: Reading): void {
  const { log, tracks, descriptors, details } = reading;
  const fenceOf = (pattern: RegExp, name: string): string => pattern.exec(name)!.slice(1).join(' ');
  const waits = threads.flatMap((thread) => thread.named(FENCE_WAIT));
  const signalled = new Map(waits.map(({ name, endNs }) => [fenceOf(FENCE_WAIT, name), endNs]));

  /** The GPU cannot draw into a buffer before the display has let go of it. */
  const releases = new Map<string, Nanoseconds>();
  for (const thread of threads) {
    let releaseNs = -Infinity;
    for (const { name, startNs } of thread.named(FENCE_QUEUED)) {
      const fence = fenceOf(FENCE_QUEUED, name);
      if (fence.startsWith(GPU_COMPLETION)) {
        releases.set(fence, releaseNs);
        log.flow(fence, tracks.ofThread(thread.id), startNs, FlowRole.start);
      } else releaseNs = signalled.get(fence) ?? -Infinity;
    }
  }

  const { pid } = threads[0]!.id;
  const track = log.addTrack({ name: GPU_COMPLETION, kind: 'gpu', detail: descriptors.processLabel(pid) });
  for (const { name, startNs, endNs } of waits) {
    const fence = fenceOf(FENCE_WAIT, name);
    if (!fence.startsWith(GPU_COMPLETION)) continue;
    const fromNs = Math.min(endNs, Math.max(startNs, releases.get(fence) ?? -Infinity));
    track.zone(log.label({ name: GPU_COMPLETION }), fromNs, endNs, details.named(fence));
    log.flow(fence, track, fromNs, FlowRole.beforeNext);
  }
}
