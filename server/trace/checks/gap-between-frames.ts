/** Reports long gaps between the sections of a frame zone. A stall there is in no frame, and so is no slow one. */

import { leadingFrameSet } from '../frames/frame-sets';
import { longGaps } from '../frames/gaps';
import { type Check, MOST_EXAMPLES } from './check';
import { counted, duration } from './wording';

export const gapBetweenFrames: Check = {
  id: 'gap-between-frames',

  run(trace) {
    const set = leadingFrameSet(trace);
    const long = set ? longGaps(set) : [];
    const [longest] = long;
    if (!set || !longest) return [];
    return [
      {
        severity: 'info',
        message: `A gap of ${duration(longest.durationNs)} follows frame ${set.firstNumber + longest.row}${long.length > 1 ? `, the longest of ${counted(long.length, 'long gap')}` : ''}.`,
        cause:
          'The zone that is a frame covers only a part of the loop, and the rest has stalled. Or the program had nothing to draw.',
        effect: 'That time is in no frame, so frame times and slow frames leave it out.',
        advice:
          'If the program draws all the time, put the zone around the whole loop, with its present and its events.',
        count: long.length,
        zones: [],
        examples: long
          .slice(0, MOST_EXAMPLES)
          .map(({ row }) => ({ frame: set.firstNumber + row, startNs: set.frames.end[row]! })),
      },
    ];
  },
};
