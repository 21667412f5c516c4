/** Reports a file that ends before its format says that it should. */

import type { Check } from './check';

export const truncatedCapture: Check = {
  id: 'truncated-capture',

  run({ notes, endNs }) {
    if (notes.cutShort === undefined) return [];
    return [
      {
        severity: 'warning',
        message: `The file ends early, ${notes.cutShort}. What came before is kept.`,
        cause:
          'The program or the profiler stopped while writing, the disk was full, or a copy did not finish.',
        effect: 'Counts and totals cover only the part that is there, and whole tracks may be missing.',
        advice: 'Copy the file again, or record again and let the profiler finish saving.',
        count: 1,
        zones: [],
        examples: [{ startNs: endNs }],
      },
    ];
  },
};
