import type { TimeWindow } from '../../../protocol/capture';
import type { Curve } from '../../../protocol/channels';
import { inOrderOf } from '../../model/table';
import type { MemoryPool, Plot } from '../../model/trace';
import { bucketsOf, type Channel, lazily } from './channel';
import { Extremes } from './extremes';

type Points = Pick<Plot['points'], 'time' | 'value'>;

export function plotChannel({ name, unit, color, stepped, points }: Plot): Channel {
  const index = lazily(() => new CurveIndex(finite(points), { unit, color, stepped }));
  return { info: { kind: 'plot', name }, sample: (window) => index().sample(window) };
}

export function memoryChannel(pool: MemoryPool): Channel {
  const index = lazily(() => new CurveIndex(bytesInUse(pool), { unit: 'bytes', color: 0, stepped: true }));
  return { info: { kind: 'memory', name: pool.name }, sample: (window) => index().sample(window) };
}

class CurveIndex {
  private readonly lows: Extremes;
  private readonly highs: Extremes;

  constructor(
    private readonly points: Points,
    private readonly style: Pick<Curve, 'unit' | 'color' | 'stepped'>,
  ) {
    this.lows = new Extremes(points.value, Math.min);
    this.highs = new Extremes(points.value, Math.max);
  }

  sample(window: TimeWindow): Curve {
    const { lows, highs } = this;
    const { time, value } = this.points;
    const { length } = time;
    const { first, stop, runs } = bucketsOf(length, (point) => time[point]!, window);
    if (first > 0) runs.unshift([first - 1, first]);
    if (stop < length) runs.push([stop, stop + 1]);
    return {
      type: 'curve',
      ...this.style,
      min: length > 0 ? lows.of(0, length) : 0,
      max: length > 0 ? highs.of(0, length) : 0,
      time: Float64Array.from(runs, ([from]) => time[from]!),
      first: Float64Array.from(runs, ([from]) => value[from]!),
      last: Float64Array.from(runs, ([, to]) => value[to - 1]!),
      low: Float64Array.from(runs, ([from, to]) => lows.of(from, to)),
      high: Float64Array.from(runs, ([from, to]) => highs.of(from, to)),
    };
  }
}

/** A program that divides by zero plots values that have no place on a scale. */
function finite(points: Points): Points {
  const { time, value } = points;
  if (value.every(Number.isFinite)) return points;
  return {
    time: time.filter((_, point) => Number.isFinite(value[point])),
    value: value.filter(Number.isFinite),
  };
}

/** All that happens at one moment makes one point, so that a discarded pool drops in a single step. */
function bytesInUse({ allocations: { time: allocated, freed, size, length } }: MemoryPool): Points {
  const moments = new Float64Array(2 * length);
  moments.set(allocated);
  moments.set(
    freed.map((moment) => (Number.isNaN(moment) ? Infinity : moment)),
    length,
  );

  const time = new Float64Array(moments.length);
  const value = new Float64Array(moments.length);
  let count = 0;
  let bytes = 0;
  for (const event of inOrderOf(moments)) {
    const moment = moments[event]!;
    if (moment === Infinity) break;
    bytes += event < length ? size[event]! : -size[event - length]!;
    if (time[count - 1] !== moment) time[count++] = moment;
    value[count - 1] = bytes;
  }
  return { time: time.subarray(0, count), value: value.subarray(0, count) };
}
