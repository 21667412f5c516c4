/**
 * Reports GPU zones whose timestamps never arrived. It tells lost ones from those still in flight when recording
 * stopped.
 */

import { ZoneFlag, type Nanoseconds } from '../../protocol/capture';
import type { Trace } from '../model/trace';
import { frameTimeOf } from '../frames/membership';
import { leadingFrameSet } from '../frames/frame-sets';
import type { Check } from './check';
import { MILLISECOND } from './measures';
import { faultOf, listed, sections } from './wording';

/** Results are read back a few frames late, and then wait to be sent. */
const FRAMES_IN_FLIGHT = 4;
const IN_TRANSIT_NS = 250 * MILLISECOND;
const MOST_TRANSIT_SHARE = 0.1;

export const unresolvedTimestamp: Check = {
  id: 'unresolved-timestamp',

  run(trace, { blame }) {
    const [lost, pending] = [blame.faultyZones(), blame.faultyZones()];
    const tailNs = tailStart(trace);
    trace.tracks.forEach((track, index) => {
      const zones = blame.unexplained(index, ZoneFlag.unresolved);
      const faultyZones = zones.some((zone) => frameTimeOf(track, zone) < tailNs) ? lost : pending;
      for (const zone of zones) faultyZones.add(index, zone);
    });
    const effect = 'They are drawn where the CPU recorded them, and left out of the statistics.';
    return [
      ...faultOf(lost, {
        severity: 'warning',
        message: `The GPU times of ${sections(lost)} on ${listed(lost.trackNames)} never arrived.`,
        cause:
          'The context is not collected in every frame, the command list was never submitted, or the query pool overflowed.',
        effect: `${effect} Totals for the GPU are too low.`,
        advice:
          'Collect every context once a frame, as with TracyVkCollect, and submit the list that does it.',
      }),
      ...faultOf(pending, {
        severity: 'info',
        message: `The capture ends before the GPU times of ${sections(pending)} arrived.`,
        cause: 'Timestamps are read back a few frames late, so those of the last frames are missing.',
        effect,
        advice:
          'No action is needed. To keep them, wait for the GPU and collect once more before the program ends.',
      }),
    ];
  },
};

/** From here on, work may not have been read back when recording stopped. */
function tailStart(trace: Trace): Nanoseconds {
  const frames = leadingFrameSet(trace)?.frames;
  const lastFrame = frames?.partial.lastIndexOf(0) ?? 0;
  const endNs = frames?.end[lastFrame] ?? trace.endNs;
  const inTransitFrom = endNs - Math.min(IN_TRANSIT_NS, MOST_TRANSIT_SHARE * (endNs - trace.startNs));
  return Math.min(inTransitFrom, frames?.start[Math.max(0, lastFrame + 1 - FRAMES_IN_FLIGHT)] ?? Infinity);
}
