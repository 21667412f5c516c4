/** Hands the renderers' frames to the trace, once its threads and its origin are known. */

import type { Nanoseconds } from '../../../../protocol/capture';
import { grouped } from '../../../model/grouped';
import { FRAMES, type FrameSet, HANDOVERS, NONE } from '../../../model/trace';
import type { Reading } from '../reading';
import { APP_DEADLINE_MISSED, jankReasons } from './frame-timeline';
import type { Frame, Renderer } from './frames';

/** SurfaceFlinger writes zero or the largest integer for a time that it does not have. */
const LONGEST_FRAME_NS = 600e9;

export function frameSetOf(
  renderer: Renderer,
  name: string,
  origin: Nanoseconds,
  reading: Reading,
): FrameSet {
  const { builder, tracks } = reading;
  const { pid, tid, renderThread } = renderer;
  const threadOf = (id: number): number => tracks.knownThread({ pid, tid: id })?.heading.thread ?? NONE;
  const [frames, handovers] = [builder.table(FRAMES), builder.table(HANDOVERS)];
  const missedDeadlines = new Set<number>();
  const thread = renderThread ? threadOf(renderThread.id.tid) : NONE;
  for (const { startNs, endNs, jank, drawing } of renderer.frames) {
    const [start, end] = [startNs - origin, endNs - origin];
    if (start < 0 || start > builder.recordedUntilNs || end - start > LONGEST_FRAME_NS) continue;
    frames.push({ start, end, partial: 0 });
    const within = (time = NaN): Nanoseconds => Math.min(Math.max(time - origin, start), end);
    handovers.push({
      thread: drawing ? thread : NONE,
      start: within(drawing?.startNs),
      end: within(drawing?.endNs),
    });
    if (jank & APP_DEADLINE_MISSED) missedDeadlines.add(frames.length);
  }
  return {
    name,
    firstNumber: 1,
    frames: frames.finish(),
    thread: threadOf(tid),
    handovers: renderThread && handovers.finish(),
    isUntraced: !renderer.isTraced,
    missedDeadlines: renderer.frames.some(({ jank }) => jank !== 0) ? missedDeadlines : undefined,
  };
}

/** For the main set: whose frames they are, and how they fared. */
export function frameRemark({ isLoop, isTraced, frames }: Renderer, name: string): string {
  const sentences = [
    `Frames are those of ${name}${isLoop ? ', from one present to the next' : ''}.`,
    jankSentence(frames),
    !isTraced && 'To see how they were drawn, record the ATrace categories gfx and view.',
  ];
  return sentences.filter(Boolean).join(' ');
}

function jankSentence(frames: Frame[]): string | undefined {
  const janky = frames.map(({ jank }) => jankReasons(jank)).filter(({ length }) => length > 0);
  if (janky.length === 0) return undefined;
  const counts = new Map<string, number>();
  for (const reason of janky.flat()) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const reasons = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([reason, count]) => `${reason} (${grouped(count)})`);
  return `Android marks ${grouped(janky.length)} of ${grouped(frames.length)} as janky: ${reasons.join(', ')}.`;
}
