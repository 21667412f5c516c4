/** Reports GPU zones that were closed by each other's ends, and offers to pair them again. */

import { revise } from '../model/revise';
import type { Check } from './check';
import { gpuTracks } from './measures';
import { findMispairedGroups, pairAgain } from './pair-again';
import { faultOf, listed, sections } from './wording';

export const mispairedZones: Check = {
  id: 'mispaired-zones',

  run(trace, { isRepairOn, blame }) {
    const affected = gpuTracks(trace)
      .map(([index, track]) => ({ index, track, groups: findMispairedGroups(trace, track) }))
      .filter(({ groups }) => groups.length > 0);
    if (affected.length === 0) return [];

    const formerRows = new Map<number, Uint32Array>();
    if (isRepairOn) {
      revise(trace, () => {
        for (const { index, track, groups } of affected) formerRows.set(index, pairAgain(track, groups));
      });
    }
    const mispaired = blame.faultyZones();
    for (const { index, track, groups } of affected) {
      const wrong = new Set(groups.flatMap(({ trueEnds }) => [...trueEnds.keys()]));
      const rows = formerRows.get(index);
      for (let zone = 0; zone < track.zones.length; zone++) {
        if (wrong.has(rows?.[zone] ?? zone)) mispaired.add(index, zone);
      }
    }

    const isEvident = affected.some(({ groups }) => groups.some((group) => group.isEvident));
    return faultOf(mispaired, {
      severity: isEvident ? 'warning' : 'info',
      message:
        `${sections(mispaired)} on ${listed(mispaired.trackNames)} ${isEvident ? 'seem to' : 'may'} have been ` +
        "closed by each other's ends.",
      cause:
        'A zone begins in one command list and ends in another, and threads recorded the lists in another ' +
        'order than the GPU ran them. The profiler gave each end to the zone that was recorded last.',
      effect: isRepairOn
        ? 'Their durations and nesting are those of the repair, and not what the file says.'
        : `Their durations and nesting ${isEvident ? 'are' : 'may be'} wrong, though each timestamp is right. ` +
          'They count in the statistics, except for any that ends before it begins.',
      advice:
        'Begin and end each zone in one command list, or record the lists in the order of submission. ' +
        'Work that really overlaps on the GPU can look the same: leave the repair off for that.',
      repair: 'Pair the ends again in GPU time order, and nest the zones to match',
    });
  },
};
