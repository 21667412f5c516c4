/** Reports tracks that lie far from all the others, where no submission links the two as `clock-skew` needs. */

import { sumOf } from '../frames/medians';
import { extentOf } from '../frames/spans';
import type { Track } from '../model/trace';
import type { Check } from './check';
import { SECOND } from './measures';
import { duration, faultOf, listed } from './wording';

/** Tracks are apart if nothing happens between them for this long, and for so many times as long as all else takes. */
const APART = { ns: 3600 * SECOND, times: 100 };

const zonesOn = (tracks: Track[]): number => sumOf(tracks.map(({ zones }) => zones.length));

export const otherClock: Check = {
  id: 'other-clock',

  run(trace, { blame }) {
    const tracks = trace.tracks
      .filter(({ zones, kind, submits }) => zones.length > 0 && !(kind === 'gpu' && submits))
      .map((track) => (track.suspects.length > 0 ? { ...track, ...extentOf(track.zones) } : track))
      .sort((a, b) => a.startNs - b.startNs);
    let [gapNs, firstAfter, endNs] = [0, 0, tracks[0]?.endNs ?? 0];
    for (const [index, track] of tracks.entries()) {
      if (track.startNs - endNs > gapNs) [gapNs, firstAfter] = [track.startNs - endNs, index];
      endNs = Math.max(endNs, track.endNs);
    }
    if (gapNs < APART.ns || gapNs < APART.times * (endNs - tracks[0]!.startNs - gapNs)) return [];

    const [early, late] = [tracks.slice(0, firstAfter), tracks.slice(firstAfter)];
    const strays = zonesOn(early) <= zonesOn(late) ? early : late;
    const faultyZones = blame.faultyZones();
    for (const track of strays) {
      const index = trace.tracks.findIndex(({ zones }) => zones === track.zones);
      for (let zone = 0; zone < track.zones.length; zone++)
        if (!blame.has(index, zone)) faultyZones.add(index, zone);
    }
    return faultOf(faultyZones, {
      severity: 'warning',
      message: `The zones of ${listed(strays.map(({ name }) => name))} lie ${duration(gapNs)} ${strays === early ? 'before' : 'after'} all the others.`,
      cause: 'They were most likely timed by another clock.',
      effect: "Durations are correct. Their places, their frames and the capture's length are not.",
      advice: "Take all of a capture's times from one clock.",
    });
  },
};
