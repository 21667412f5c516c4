import { bisector, bisectRight, least } from 'd3';
import type { Nanoseconds, TimeRange } from '../../server/protocol/capture';
import type { Activity, ChannelSample, Curve, SpanRow, Ticks } from '../../server/protocol/channels';
import { HIT_RADIUS, indicesAround } from './hit-test';
import { type ChannelLane, ROW_HEIGHT, spanRowTop } from './layout';
import { distance, type TimeScale } from './time-range';

export interface Span extends TimeRange {
  thread: string;
  activity: Activity;
  other?: string;
  count: number;
}

/** What the pointer is on, in the lane of a channel. */
export type ChannelHit = { lane: ChannelLane } & (
  | { type: 'point'; curve: Curve; index: number }
  | { type: 'tick'; tick: Ticks['ticks'][number] }
  | { type: 'span'; span: Span }
);

const byTime = bisector((tick: { timeNs: Nanoseconds }) => tick.timeNs);

export function spanOfRow(row: SpanRow, index: number): Span {
  return {
    thread: row.thread,
    startNs: row.start[index]!,
    endNs: row.end[index]!,
    activity: row.activity[index] as Activity,
    other: row.others[index],
    count: row.count[index]!,
  };
}

/** `y` counts from the top of the scrolled content. */
export function channelHitAt(
  lane: ChannelLane,
  sample: ChannelSample,
  scale: TimeScale,
  x: number,
  y: number,
): ChannelHit | undefined {
  const timeNs = scale.toTime(x);
  const reachNs = HIT_RADIUS * scale.nsPerPixel;
  switch (sample.type) {
    case 'curve': {
      const index = pointAt(sample, timeNs, reachNs);
      return index === undefined ? undefined : { lane, type: 'point', curve: sample, index };
    }
    case 'ticks': {
      const { ticks } = sample;
      const near = ticks.slice(byTime.left(ticks, timeNs - reachNs), byTime.right(ticks, timeNs + reachNs));
      const tick = least(
        near,
        (a, b) => b.severity - a.severity || Math.abs(a.timeNs - timeNs) - Math.abs(b.timeNs - timeNs),
      );
      return tick && { lane, type: 'tick', tick };
    }
    case 'spans': {
      const row = sample.rows[Math.floor((y - spanRowTop(lane, 0)) / ROW_HEIGHT)];
      const span = row && spanAt(row, timeNs, reachNs);
      return span && { lane, type: 'span', span };
    }
  }
}

/** The nearest point; on a stepped curve, unless one is within reach, the one whose value still holds. */
function pointAt({ time, stepped }: Curve, timeNs: Nanoseconds, reachNs: Nanoseconds): number | undefined {
  const after = bisectRight(time, timeNs);
  const distanceTo = (index: number): number => Math.abs(time[index]! - timeNs);
  const nearest = least(indicesAround(time, timeNs), distanceTo);
  if (nearest === undefined || distanceTo(nearest) <= reachNs) return nearest;
  if (after === 0) return undefined;
  return stepped ? after - 1 : nearest;
}

function spanAt(row: SpanRow, timeNs: Nanoseconds, reachNs: Nanoseconds): Span | undefined {
  const spans = indicesAround(row.start, timeNs).map((i) => spanOfRow(row, i));
  const span = least(spans, (each) => distance(each, timeNs));
  return span && distance(span, timeNs) <= reachNs ? span : undefined;
}
