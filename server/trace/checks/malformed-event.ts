/** Reports the syntax errors that the importer recovered from. */

import type { Check } from './check';
import { counted } from './wording';

export const malformedEvent: Check = {
  id: 'malformed-event',

  run({ notes: { damage } }) {
    if (!damage) return [];
    const { places, lostEvents, first } = damage;
    const where = places === 1 ? `at ${first}` : `in ${counted(places, 'place')}, first at ${first}`;
    const isLossy = lostEvents > 0;
    return [
      {
        severity: isLossy ? 'warning' : 'info',
        message: `The file's syntax is broken ${where}. ${isLossy ? `That cost ${counted(lostEvents, 'event')}` : 'No event was lost'}.`,
        cause:
          'The writer did not escape a quote or a backslash, wrote a word without quotes, or wrote numbers in its locale.',
        effect: isLossy
          ? 'Counts and totals lack what could not be read. All other events are kept.'
          : 'A lone comma in a time is read as a decimal point. Arguments that cannot be read are dropped.',
        advice:
          'Other viewers may refuse this file. Update the profiler, or escape its texts and record with LC_ALL=C.',
        count: places,
        zones: [],
        examples: [],
      },
    ];
  },
};
