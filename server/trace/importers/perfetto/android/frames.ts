/** The frames of each process that draws. */

import { memoised } from '../../../../collections';
import type { TimeRange } from '../../../../protocol/capture';
import { firstIndex } from '../../../model/search';
import { DROPPED, type TimelineFrame } from './frame-timeline';
import type { Slice, SlicedThread } from './slices';

export interface Frame extends TimeRange {
  /** As in `TimelineFrame`. */
  jank: number;
  /** The part of it that RenderThread did. */
  drawing?: TimeRange;
}

/** One way in which a process draws. */
export interface Renderer {
  pid: number;
  /** The thread on which its frames begin. */
  tid: number;
  renderThread?: SlicedThread;
  /** Whether its frames run from one present to the next, as in a game's loop. */
  isLoop: boolean;
  /** Whether the trace has the slices with which Android draws. */
  isTraced: boolean;
  /** In order of start. Unless it is a loop they can overlap, and there are none while nothing changes. */
  frames: Frame[];
}

/** Not the slice inside it, which goes on with " - resynced to". */
const DO_FRAME = /^Choreographer#doFrame(?: -?\d+|$)/;
const DRAW_FRAME = /^DrawFrames?(?: (-?\d+)|$)/;
/** The slices of Android's own EGL and Vulkan loaders, and of apps that mark the call themselves. */
const PRESENT = /^(?:eglSwapBuffers\w*|(?:vk)?QueuePresentKHR)$/;

export function renderersOf(threads: SlicedThread[], timeline: TimelineFrame[]): Renderer[] {
  const processes = new Map<number, { threads: SlicedThread[]; actual: TimelineFrame[] }>();
  const processOf = (pid: number): { threads: SlicedThread[]; actual: TimelineFrame[] } =>
    memoised(processes, pid, () => ({ threads: [], actual: [] }));
  for (const thread of threads) processOf(thread.id.pid).threads.push(thread);
  for (const frame of timeline) if (frame.isActual && frame.isBuffer) processOf(frame.pid).actual.push(frame);
  return [...processes]
    .flatMap(([pid, process]) => renderersIn(pid, process.threads, process.actual))
    .filter(({ frames }) => frames.length > 0);
}

function renderersIn(pid: number, threads: SlicedThread[], actual: TimelineFrame[]): Renderer[] {
  const [renderThread, draws] = busiest(threads, DRAW_FRAME);
  const [uiThread, callbacks] = busiest(threads, DO_FRAME);
  const others = threads.filter((thread) => thread !== renderThread);
  const [presenter, presents] = busiest(others, PRESENT);
  const loop = presents.slice(1).map(({ endNs }, at) => ({ startNs: presents[at]!.endNs, endNs, jank: 0 }));
  const frames = actual.length > 0 ? fromTimeline(actual, draws) : fromSlices(callbacks, draws);
  // A loop that has frames in the timeline draws them itself.
  const tid = (renderThread ? uiThread : (presenter ?? uiThread))?.id.tid ?? pid;
  return [
    { pid, tid, renderThread, isLoop: false, isTraced: Boolean(renderThread ?? presenter), frames },
    { pid, tid: presenter?.id.tid ?? pid, isLoop: true, isTraced: true, frames: loop.filter(hasLength) },
  ];
}

const hasLength = ({ startNs, endNs }: TimeRange): boolean => endNs > startNs;

function busiest(threads: SlicedThread[], pattern: RegExp): [SlicedThread | undefined, Slice[]] {
  let best: [SlicedThread | undefined, Slice[]] = [undefined, []];
  for (const thread of threads) {
    const slices = thread.named(pattern);
    if (slices.length > best[1].length) best = [thread, slices];
  }
  return best;
}

/** @param later Starts no earlier. */
const joined = (span: TimeRange | undefined, later: TimeRange): TimeRange => ({
  startNs: (span ?? later).startNs,
  endNs: Math.max(later.endNs, span?.endNs ?? -Infinity),
});

/** The windows that were drawn for one vsync are one frame. */
function fromTimeline(actual: TimelineFrame[], draws: Slice[]): Frame[] {
  const byToken = new Map<number, Frame>();
  for (const layer of actual) {
    const known = byToken.get(layer.token);
    byToken.set(layer.token, { ...joined(known, layer), jank: layer.jank | (known?.jank ?? 0) });
  }
  for (const draw of draws) {
    const frame = byToken.get(Number(DRAW_FRAME.exec(draw.name)![1]));
    if (frame) frame.drawing = joined(frame.drawing, draw);
  }
  // The timeline ends a dropped frame when it gave up on it, which is no work of the app's.
  for (const frame of byToken.values())
    if (frame.jank & DROPPED && frame.drawing) frame.endNs = Math.max(frame.startNs, frame.drawing.endNs);
  return [...byToken.values()];
}

/** The UI thread waits until RenderThread has taken its frame, so each draw begins within the callback that asked for it. */
function fromSlices(callbacks: Slice[], draws: Slice[]): Frame[] {
  const byCallback = new Map<TimeRange, TimeRange>();
  for (const draw of draws) {
    const latest =
      callbacks[firstIndex(0, callbacks.length, (at) => callbacks[at]!.startNs > draw.startNs) - 1];
    // RenderThread runs some animations by itself.
    const callback = latest && latest.endNs >= draw.startNs ? latest : draw;
    byCallback.set(callback, joined(byCallback.get(callback), draw));
  }
  return [...byCallback].map(([callback, drawing]) => ({ ...joined(callback, drawing), jank: 0, drawing }));
}
