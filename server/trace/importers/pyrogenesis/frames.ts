/** The game's frames, and which CPU work each GPU region comes from. */

import { memoised } from '../../../collections';
import { FRAMES } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { frameNumber, type Recording, type Region } from './recording';

/** A frame lasts until the next one starts, so the last is partial. */
export function addFrames({ frames: marks, lastNs }: Recording, builder: TraceBuilder): void {
  // A frame that is drawn twice, as behind the loading screen, starts twice on the GPU.
  const distinct = marks.filter(
    (mark, at) => frameNumber(mark) === undefined || frameNumber(mark) !== frameNumber(marks[at - 1]),
  );
  const starts = Float64Array.from(distinct, ({ start }) => start).sort();
  const frames = builder.table(FRAMES);
  starts.forEach((start, at) =>
    frames.push({ start, end: starts[at + 1] ?? lastNs, partial: Number(at === starts.length - 1) }),
  );
  builder.frameSets.push({
    name: 'Frames',
    firstNumber: frameNumber(marks[0]) ?? 0,
    frames: frames.finish(),
  });
}

/** Newer versions name the thread so, and place each frame's first GPU timestamp at the CPU's frame start. */
export const isPinnedToCpuFrames = (gpu: Recording): boolean => gpu.name === 'gpu';

/**
 * For each GPU region, the CPU region that recorded it. One marker makes both, so it is the next of the same name
 * in the frame of the same number. Failing that, or where the delay between them is not real, it is that frame.
 */
export function recordedBy(gpu: Recording, main: Recording): (Region | undefined)[] {
  const cpuFrames = new Map(main.frames.map((frame, index) => [frameNumber(frame), index]));
  cpuFrames.delete(undefined);
  const cpuRegions = new Map<string, Region[]>();
  for (const region of isPinnedToCpuFrames(gpu) ? [] : main.regions.toReversed()) {
    const key = `${region.frame} ${region.name}`;
    memoised(cpuRegions, key, () => []).push(region);
  }
  return gpu.regions.map(({ name, frame }) => {
    const cpuFrame = cpuFrames.get(frameNumber(gpu.frames[frame]));
    if (cpuFrame === undefined) return undefined;
    return cpuRegions.get(`${cpuFrame} ${name}`)?.pop() ?? main.frames[cpuFrame]!.root;
  });
}
