/** Reports the zones whose ends the importer could not pair with certainty. */

import { ZoneFlag } from '../../protocol/capture';
import type { Check } from './check';
import { faultOf, listed, sections } from './wording';

export const ambiguousEnd: Check = {
  id: 'ambiguous-end',

  run({ tracks }, { blame }) {
    const unpaired = blame.faultyZones();
    for (const track of tracks.keys()) {
      for (const zone of blame.unexplained(track, ZoneFlag.unpaired)) unpaired.add(track, zone);
    }
    return faultOf(unpaired, {
      severity: 'warning',
      message: `The ends of ${sections(unpaired)} on ${listed(unpaired.trackNames)} cannot be paired with certainty.`,
      cause:
        'An end does not name its zone, and more than one pairing fits: a timestamp nearby is missing, a zone ' +
        'nearby never ended, or passes of different threads overlap or begin at one instant.',
      effect: 'They are marked, drawn from where they began, and left out of the statistics.',
      advice:
        'End each zone on every path, in the command list that began it, and collect every context once a frame.',
    });
  },
};
