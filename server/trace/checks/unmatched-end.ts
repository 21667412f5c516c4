/** Reports ends that closed no zone. It tells surplus ends from those whose zones began before recording did. */

import { memoised } from '../../collections';
import type { Nanoseconds } from '../../protocol/capture';
import type { FindingExample } from '../../protocol/findings';
import { NONE, type Trace, type Track } from '../model/trace';
import { frameNumberAt } from '../frames/frame-sets';
import { MOST_EXAMPLES, type Check, type Fault } from './check';
import { coverageOf, frameCounter } from './measures';
import { counted, listed } from './wording';

/**
 * An unpaired end that comes in this many frames is a fault. A zone that was open when recording began ends only
 * once.
 */
const LEAST_FRAMES = 4;
/** In this first share of a track, an unpaired end may belong to a recursive zone that began before the capture. */
const EDGE_SHARE = 0.1;

interface Stray {
  time: Nanoseconds;
  name: string;
  thread: number;
}

export const unmatchedEnd: Check = {
  id: 'unmatched-end',

  run(trace) {
    const [surplus, atEdge]: [Stray[], Stray[]] = [[], []];
    for (const [thread, strays] of straysByThread(trace)) {
      const track = trace.tracks.find((each) => each.thread === thread);
      const isSurplus = thread === NONE ? () => false : surplusTest(trace, track, strays);
      for (const stray of strays) (isSurplus(stray) ? surplus : atEdge).push(stray);
    }
    return [
      ...faultOfStrays(trace, surplus, {
        severity: 'warning',
        message: `${ends(surplus)} closed no zone.`,
        cause: 'A path ends a zone twice, or skips the begin and still reaches the end.',
        effect:
          'The time of a zone without a begin is missing. A surplus end may also have closed the zone around it early.',
        advice:
          'Put the begin and the end under one condition, best with a scope guard. `gpu-zones check` finds the path.',
      }),
      ...faultOfStrays(trace, atEdge, {
        severity: 'info',
        message: `The capture has no begin for ${ends(atEdge)}.`,
        cause: 'Most likely the zones began before recording did, or a ring buffer has dropped their begins.',
        effect: 'They are neither drawn nor counted.',
        advice:
          'No action is needed, unless you want those zones: then start recording earlier, or enlarge the buffer.',
      }),
    ];
  },
};

function straysByThread({ strayEnds, strings }: Trace): Map<number, Stray[]> {
  const byThread = new Map<number, Stray[]>();
  strayEnds.thread.forEach((thread, row) => {
    const stray = { time: strayEnds.time[row]!, name: strings[strayEnds.name[row]!]!, thread };
    memoised(byThread, thread, () => []).push(stray);
  });
  return byThread;
}

/** Tells an end too many from that of a zone which began before the capture. */
function surplusTest(trace: Trace, track: Track | undefined, strays: Stray[]): (stray: Stray) => boolean {
  const frameAt = frameCounter(trace);
  const framesByName = new Map<string, Set<number>>();
  for (const { name, time } of strays) {
    memoised(framesByName, name, () => new Set<number>()).add(frameAt?.(time) ?? 0);
  }
  const recurs = ({ name }: Stray): boolean => framesByName.get(name)!.size >= LEAST_FRAMES;
  if (!track) return recurs;

  const coveredUntil = coverageOf(track);
  const firstEnds = firstEndsByName(trace, track);
  const edgeNs = track.startNs + EDGE_SHARE * (track.endNs - track.startNs);
  const hasRunWhole = ({ name, time }: Stray): boolean =>
    time > edgeNs && time >= (firstEnds.get(name) ?? Infinity);
  return (stray) => recurs(stray) || coveredUntil(stray.time) !== undefined || hasRunWhole(stray);
}

function firstEndsByName({ sites }: Trace, { zones }: Track): Map<string, Nanoseconds> {
  const bySite = new Map<number, Nanoseconds>();
  zones.site.forEach((site, zone) => {
    if (zones.flags[zone] === 0 && !bySite.has(site)) bySite.set(site, zones.end[zone]!);
  });
  return new Map([...bySite].map(([site, end]) => [sites[site]!.name, end]));
}

function ends(strays: Stray[]): string {
  const names = listed(strays.map(({ name }) => name).filter(Boolean));
  return counted(strays.length, 'end') + (names && ` of ${names}`);
}

function faultOfStrays(trace: Trace, strays: Stray[], words: Omit<Fault, 'count' | 'zones'>): Fault[] {
  const examples = strays.slice(0, MOST_EXAMPLES).map(({ name, time, thread }): FindingExample => {
    const { file, line } = trace.sites.find((site) => site.name === name) ?? {};
    const track = trace.threads[thread]?.name;
    return { zone: name || undefined, track, frame: frameNumberAt(trace, time), startNs: time, file, line };
  });
  return strays.length === 0 ? [] : [{ ...words, count: strays.length, zones: [], examples }];
}
