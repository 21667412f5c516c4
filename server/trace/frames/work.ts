/** How much of a zone's time is work, in every frame. */

import type { Nanoseconds } from '../../protocol/capture';
import type { Limit } from '../../protocol/limit';
import { isGpuWork } from '../model/gpu-work';
import { firstIndex } from '../model/search';
import { NONE } from '../model/trace';
import { type FrameModel, timeIn } from './frame-model';
import { segmentsOf } from './segments';
import { lengthOf, overlapOf } from './spans';
import { evenly, medianOf, sumOf } from './medians';

const SAMPLED_FRAMES = 48;
/** A thread whose zones cover more of the frame than this has its idle time inside one of them. */
const FULL_SHARE = 0.95;

/** For the sections of one track. A GPU zone that only wraps others leaves its work to them. */
export function workOn(model: FrameModel, index: number): (zone: number) => Nanoseconds {
  const { trace, gpu } = model;
  const track = trace.tracks[index]!;
  const { start, end, site } = track.zones;
  const durationOf = (zone: number): Nanoseconds => end[zone]! - start[zone]!;
  if (track.kind === 'gpu')
    return (zone) => (isGpuWork(trace, track, zone) && !gpu.isWrapper(site[zone]!) ? durationOf(zone) : 0);
  if (track.kind !== 'cpu' || !model.waitsOf(index).areCommon) return durationOf;
  const waitedBy = waitingClock(model, index);
  return (zone) => durationOf(zone) - (waitedBy(end[zone]!) - waitedBy(start[zone]!));
}

/** Gives how long a thread has waited in all by a time. */
function waitingClock(model: FrameModel, track: number): (timeNs: Nanoseconds) => Nanoseconds {
  const [starts, ends, totals]: [number[], number[], number[]] = [[], [], [0]];
  for (const row of model.rows)
    for (const { startNs, endNs } of model.waitsOf(track).in(row)) {
      // One that spans two frames comes twice.
      if (startNs < (ends.at(-1) ?? -Infinity)) continue;
      starts.push(startNs);
      ends.push(endNs);
      totals.push(totals.at(-1)! + endNs - startNs);
    }
  return (timeNs) => {
    const wait = firstIndex(0, ends.length, (each) => ends[each]! > timeNs);
    return totals[wait]! + Math.max(0, timeNs - (starts[wait] ?? Infinity));
  };
}

/** Whether the zones of a track that are not known to wait can be taken for work. */
export function showsItsWaits(model: FrameModel, track: number, { verdict }: Limit): boolean {
  if (model.trace.tracks[track]!.kind !== 'cpu' || model.waitsOf(track).areKnown) return true;
  if (track === model.ownTrack && verdict === 'cpu') return true;
  return zonedWorkOf(model, track) < FULL_SHARE * model.sample.typicalNs;
}

/** In an ordinary frame, added up over all threads and over all queues. */
export function totalWorkOf(model: FrameModel): Record<'cpu' | 'gpu', Nanoseconds> {
  const { trace, ownTrack, sample, gpu } = model;
  const rows = evenly(sample.ordinary, SAMPLED_FRAMES);
  const onThreads = trace.tracks.map(({ kind }, track) => {
    if (track === ownTrack) return medianOf(rows.map((row) => model.cpuOf(row).busyNs));
    return kind === 'cpu' ? zonedWorkOf(model, track) : 0;
  });
  return { cpu: sumOf(onThreads), gpu: medianOf(rows.map((row) => sumOf(gpu.of(row).work.map(lengthOf)))) };
}

/** How long one thread works inside zones in an ordinary frame. */
export function zonedWorkOf(model: FrameModel, track: number): Nanoseconds {
  const { sample, trace } = model;
  return medianOf(
    evenly(sample.ordinary, SAMPLED_FRAMES).map((row) => {
      const period = sample.periodOf(row);
      const waits = model.waitsOf(track).in(row);
      const zoned = segmentsOf(trace.tracks[track]!.zones, period).filter(({ zone }) => zone !== NONE);
      const inside = zoned.map(({ startNs, endNs }) => ({
        startNs: Math.max(startNs, period.startNs),
        endNs: Math.min(endNs, period.endNs),
      }));
      return sumOf(inside.map((span) => overlapOf(span, period) - timeIn(waits, span)));
    }),
  );
}
