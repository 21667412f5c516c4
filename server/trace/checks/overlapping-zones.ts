/** Reports GPU zones that overlap without nesting, so that their durations do not add up. */

import type { Nanoseconds } from '../../protocol/capture';
import { isGpuWork } from '../model/gpu-work';
import { NONE, type Zones } from '../model/trace';
import { timeOrder } from '../model/tree';
import type { Check } from './check';
import { gpuTracks } from './measures';
import { faultOf, listed, sections } from './wording';

/** Files round times to whole microseconds, or to the 250 ns that a double keeps of microseconds since 1970. */
const COARSE_STEPS_NS = [1000, 250];

export const overlappingZones: Check = {
  id: 'overlapping-zones',

  run(trace, { blame }) {
    const overlapping = blame.faultyZones();
    for (const [index, track] of gpuTracks(trace)) {
      if (track.isWellNested) continue;
      const found: number[] = [];
      forEachOverlap(track.zones, (zone, other) => {
        const areWork = isGpuWork(trace, track, zone) && isGpuWork(trace, track, other);
        if (areWork && !blame.has(index, other)) found.push(zone);
      });
      for (const zone of found) overlapping.add(index, zone);
    }
    return faultOf(overlapping, {
      severity: 'info',
      message: `On ${listed(overlapping.trackNames)}, zones overlap without nesting: ${sections(overlapping)}.`,
      cause:
        'The GPU begins a pass before the last has drained, or runs independent work together. That is normal.',
      effect:
        'Each duration includes time shared with another zone, so their sum can exceed the frame. Self time counts it once.',
      advice:
        'No action is needed. To measure a pass alone, put a barrier before and after it for one capture.',
    });
  },
};

/** A start and a duration are rounded apart, so zones that only touch can overlap by the file's smallest step. */
function resolutionOf({ start, flags }: Zones): Nanoseconds {
  const first = start[flags.indexOf(0)]!;
  const isStep = (stepNs: number): boolean =>
    start.every((time, zone) => flags[zone] !== 0 || (time - first) % stepNs === 0);
  return COARSE_STEPS_NS.find(isStep) ?? 1;
}

/** Visits each zone that starts before an earlier sibling has ended, or that reaches outside its parent. */
function forEachOverlap(zones: Zones, visit: (zone: number, other: number) => void): void {
  const { start, end, parent, flags, length } = zones;
  const order = timeOrder(zones);
  const roundingNs = resolutionOf(zones);
  // At `parent + 1`: the row after that of the child that so far ends last, or 0.
  const lastEnding = new Uint32Array(length + 1);
  for (let step = 0; step < length; step++) {
    const zone = order ? order[step]! : step;
    if (flags[zone] !== 0) continue;
    const above = parent[zone]!;
    const sibling = lastEnding[above + 1]! - 1;
    if (sibling !== NONE && end[sibling]! - start[zone]! > roundingNs) visit(zone, sibling);
    else if (
      above !== NONE &&
      flags[above] === 0 &&
      Math.max(start[above]! - start[zone]!, end[zone]! - end[above]!) > roundingNs
    ) {
      visit(zone, above);
    }
    if (sibling === NONE || end[zone]! > end[sibling]!) lastEnding[above + 1] = zone + 1;
  }
}
