/** Reports a capture with more GPU contexts than a one-byte id can tell apart. */

import type { Check } from './check';
import { counted } from './wording';

/** One of the byte's 256 values means "no context". */
const MOST_CONTEXTS = 255;

export const contextExhaustion: Check = {
  id: 'context-exhaustion',

  run({ tracks, notes }, { blame }) {
    // GPU tracks come first, in the order in which they were made.
    const contexts = tracks.filter(({ kind }) => kind === 'gpu');
    const surplus = contexts.slice(MOST_CONTEXTS);
    if (surplus.length === 0) return [];

    const firstZones = blame.faultyZones();
    surplus.forEach(({ zones }, index) => zones.length > 0 && firstZones.add(MOST_CONTEXTS + index, 0));
    const made = `The capture has ${counted(contexts.length, 'GPU context')}`;
    return [
      {
        severity: notes.hasByteContextIds ? 'warning' : 'info',
        message: notes.hasByteContextIds
          ? `${made}, and its profiler has ids for ${MOST_CONTEXTS}.`
          : `${made} or queues.`,
        cause: 'A context is made for each frame, command list or job. Destroying one does not free its id.',
        effect: notes.hasByteContextIds
          ? 'Ids are used again, so zones and timestamps can land in the wrong context. With assertions on, the program aborts.'
          : 'None in this file. A profiler whose context ids are one byte, such as Tracy, would mix them up.',
        advice: 'Make one context for each queue at start-up, and keep it.',
        count: surplus.length,
        zones: firstZones.zones,
        examples: firstZones.count > 0 ? undefined : [{ track: surplus[0]!.name }],
      },
    ];
  },
};
