/** Reports starts that the file has rounded to a coarser step than its zones are long, so that they nest wrongly. */

import type { Nanoseconds } from '../../protocol/capture';
import { NONE, type Zones } from '../model/trace';
import type { Check } from './check';
import { duration, faultOf, sections } from './wording';

/** Six digits of microseconds give these steps once the clock is past ten seconds. */
const STEPS_NS = [1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5];
/** The last zones are looked at, since the step grows with the time. */
const SAMPLED_ZONES = 2000;
const FEWEST_COLLISIONS = 10;

export const roundedStarts: Check = {
  id: 'rounded-starts',

  run(trace, { blame }) {
    const colliding = blame.faultyZones();
    let coarsestNs = 0;
    for (const [index, { zones, kind }] of trace.tracks.entries()) {
      // Operations may well start together, and a browser rounds the times of a page's events.
      if (kind === 'async') continue;
      const sampled = lastTrusted(zones);
      const collisions = sampled.filter((zone) => startsWithItself(zones, zone));
      const stepNs = collisions.length >= FEWEST_COLLISIONS ? stepOf(zones, sampled) : undefined;
      if (stepNs === undefined) continue;
      coarsestNs = Math.max(coarsestNs, stepNs);
      for (const zone of collisions) colliding.add(index, zone);
    }
    trace.notes.areStartsRounded = colliding.count > 0;
    return faultOf(colliding, {
      severity: 'warning',
      message: `The file rounds the starts of zones to ${duration(coarsestNs)}. At least ${sections(colliding)} seem to run inside themselves.`,
      cause:
        'The writer prints its times with too few digits, as a C++ stream does with a double by default.',
      effect: 'Counts and durations are right. Order, nesting, self times and frames are wrong.',
      advice: 'Write the times as integers, or with std::fixed, and record again.',
    });
  },
};

function lastTrusted({ flags, length }: Zones): number[] {
  const count = Math.min(length, SAMPLED_ZONES);
  return Array.from({ length: count }, (_, at) => length - count + at).filter((zone) => flags[zone] === 0);
}

function startsWithItself({ start, site, parent }: Zones, zone: number): boolean {
  for (let above = parent[zone]!; above !== NONE && start[above] === start[zone]; above = parent[above]!)
    if (site[above] === site[zone]) return true;
  return false;
}

/** A coarse clock rounds the durations too, and its zones still nest. */
function stepOf({ start, end }: Zones, sampled: number[]): Nanoseconds | undefined {
  const sinceFirst = sampled.map((zone) => start[zone]! - start[sampled[0]!]!);
  if (sinceFirst.every((ns) => ns === 0)) return undefined;
  const stepNs = STEPS_NS.find((step) => sinceFirst.every((ns) => ns % step === 0));
  const finer = sampled.filter((zone) => stepNs && (end[zone]! - start[zone]!) % stepNs !== 0);
  return 2 * finer.length > sampled.length ? stepNs : undefined;
}
