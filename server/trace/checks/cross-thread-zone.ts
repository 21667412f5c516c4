/** Reports zones that began on one thread and ended on another. */

import { NONE } from '../model/trace';
import type { Check } from './check';
import { faultOf, listed, sections } from './wording';

export const crossThreadZone: Check = {
  id: 'cross-thread-zone',

  run({ tracks, threads, notes }, { blame }) {
    const crossing = blame.faultyZones();
    const [beginNames, endNames] = [new Set<string>(), new Set<string>()];
    tracks.forEach(({ name, submits, endThreads }, track) => {
      for (const [zone, thread] of endThreads) {
        crossing.add(track, zone);
        beginNames.add(threads[submits?.thread[zone] ?? NONE]?.name ?? name);
        if (threads[thread]) endNames.add(threads[thread].name);
      }
    });
    return faultOf(crossing, {
      severity: 'warning',
      message:
        `${sections(crossing)} began on one thread and ended on another: ` +
        `from ${listed([...beginNames])} to ${listed([...endNames]) || 'one that the capture does not name'}.`,
      cause:
        'The begin and the end are in different command lists or jobs, or a task was suspended between them ' +
        'and resumed elsewhere.',
      effect:
        `They are paired ${notes.arePairsSettled ? 'as the GPU ran them' : 'by name'} and drawn whole on the track where they began, ` +
        'so their times hold here. ' +
        'A viewer that pairs by thread drops them or closes the wrong zone.',
      advice: 'End each zone on the thread and in the command list that began it, or give each list its own.',
    });
  },
};
