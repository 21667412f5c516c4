import { FRAMES, ZERO_NS, type FrameSet } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { I48, STRING_INDEX, U16, U32 } from './fields';
import type { Header } from './header';
import type { Key, Payload } from './payload';
import type { Strings } from './strings';
import { SINCE, type Version } from './version';

const MAIN_SET = 0;
/** The profiler's own start, and the time up to the first mark. */
const START_UP_FRAMES = 2;

/** A set's name is a key into strings that come later in the file. */
export interface UnnamedFrameSet extends Omit<FrameSet, 'name'> {
  nameKey: Key;
}

export function readFrameSets(payload: Payload, builder: TraceBuilder, header: Header): UnnamedFrameSet[] {
  payload.place = 'its frames';
  return payload.list(() => {
    const nameKey = payload.key();
    const continuous = payload.u8() !== 0;
    const frames = readFrames(payload, builder, continuous, header.lastTime);
    if (nameKey !== MAIN_SET) return { nameKey, firstNumber: 1, frames };
    return { nameKey, ...mainFrameSet(frames, header.onDemand, header.frameOffset) };
  });
}

/** @param frameOffset The frames that went by before an on-demand connection. */
export function mainFrameSet(
  frames: FrameSet['frames'],
  isOnDemand: boolean,
  frameOffset: number,
): Omit<FrameSet, 'name'> {
  // An on-demand capture has one more entry, for the moment of connection.
  frames.partial.fill(1, 0, START_UP_FRAMES + (isOnDemand ? 1 : 0));
  return { firstNumber: Math.max(0, frameOffset - 1), frames };
}

function readFrames(
  payload: Payload,
  builder: TraceBuilder,
  continuous: boolean,
  lastTime: number,
): FrameSet['frames'] {
  const table = builder.table(FRAMES);
  let time = ZERO_NS;
  payload.each(() => {
    const frame = table.addRow();
    table.columns.start[frame] = time += payload.i64();
    table.columns.end[frame] = continuous ? NaN : (time += payload.i64());
    payload.skip(U32); // image
  });

  return closeFrames(table.finish(), continuous, lastTime);
}

/** In a continuous set a frame ends where the next starts. One that never ended lasts to `lastTime`. */
export function closeFrames(
  frames: FrameSet['frames'],
  continuous: boolean,
  lastTime: number,
): FrameSet['frames'] {
  if (continuous) frames.end.set(frames.start.subarray(1));
  frames.start.forEach((start, frame) => {
    if (frames.end[frame]! >= start) return;
    frames.end[frame] = Math.max(start, lastTime);
    frames.partial[frame] = 1;
  });
  return frames;
}

export function addFrameSets(builder: TraceBuilder, sets: UnnamedFrameSet[], strings: Strings): void {
  for (const { nameKey, ...set } of sets) {
    if (nameKey === MAIN_SET) builder.frameSets.unshift({ name: 'Frames', ...set });
    else builder.frameSets.push({ name: strings.literal(nameKey) || 'Unnamed frames', ...set });
  }
}

/** Returns how many there are. */
export function skipSections(payload: Payload, fileVersion: Version): number {
  payload.place = 'its sections';
  const sectionBytes = 2 * I48 + STRING_INDEX;
  let count = 0;
  if (fileVersion >= SINCE.sectionCategories) {
    payload.each(() => {
      payload.skip(U16);
      count += payload.skipList(sectionBytes);
    });
    payload.skipList(U16 + STRING_INDEX); // names of the categories
  } else if (fileVersion >= SINCE.sections) {
    count = payload.skipList(sectionBytes);
  }
  return count;
}
