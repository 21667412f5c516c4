import type { Nanoseconds, TimeRange } from '../../server/protocol/capture';
import type { ChannelSample } from '../../server/protocol/channels';
import { type ChannelHit, spanOfRow } from './channels';
import type { ChannelLane } from './layout';
import { momentAt, overlaps } from './time-range';

/** A point, message or span of a channel's lane, at which the arrow keys stop. */
export interface ChannelStop {
  hit: ChannelHit;
  timeNs: Nanoseconds;
  row: number;
}

type Place = Pick<ChannelStop, 'timeNs' | 'row'>;

const compare = (a: Place, b: Place): number => a.timeNs - b.timeNs || a.row - b.row;

/** The stop before or after `from`, across a lock's rows. Without one in view, it sets out from the view's edge. */
export function stopBeside(
  lane: ChannelLane,
  sample: ChannelSample,
  view: TimeRange,
  from: ChannelStop | undefined,
  step: -1 | 1,
): ChannelStop | undefined {
  const continues = from && overlaps(view, momentAt(from.timeNs));
  const place = continues ? from : { timeNs: step > 0 ? view.startNs : view.endNs, row: -step * Infinity };
  return stopsOf(lane, sample)
    .filter((stop) => step * compare(stop, place) > 0)
    .sort(compare)
    .at(step > 0 ? 0 : -1);
}

function stopsOf(lane: ChannelLane, sample: ChannelSample): ChannelStop[] {
  switch (sample.type) {
    case 'curve':
      return Array.from(sample.time, (timeNs, index) => ({
        hit: { lane, type: 'point', curve: sample, index },
        timeNs,
        row: 0,
      }));
    case 'ticks':
      return sample.ticks.map((tick) => ({ hit: { lane, type: 'tick', tick }, timeNs: tick.timeNs, row: 0 }));
    case 'spans':
      return sample.rows.flatMap((spans, row) =>
        Array.from(spans.start, (timeNs, index) => ({
          hit: { lane, type: 'span', span: spanOfRow(spans, index) },
          timeNs,
          row,
        })),
      );
  }
}
