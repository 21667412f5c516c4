import { scaleLinear } from 'd3';
import { formatExact, SECOND, unitOf } from '../format';
import { spanOf, type TimeScale } from './time-range';

const PIXELS_PER_TICK = 110;
const UNIT_RATIO = 1000;

export interface Axis {
  /** What all ticks have in common, as in "12.5 s +", so that their labels stay short at any zoom. */
  offset: string;
  ticks: { x: number; label: string }[];
}

export function axisOf(scale: TimeScale): Axis {
  const { startNs, endNs } = scale.range;
  const unit = unitOf(spanOf(scale.range));
  const nextUnitNs = unit.ns * UNIT_RATIO;
  const offsetNs = unit === SECOND ? 0 : Math.trunc(startNs / nextUnitNs) * nextUnitNs;
  const times = scaleLinear([startNs - offsetNs, endNs - offsetNs], [0, scale.width])
    .ticks(Math.max(scale.width / PIXELS_PER_TICK, 2))
    .filter(Number.isInteger);
  return {
    offset: offsetNs === 0 ? '' : `${formatExact(offsetNs)} +`,
    ticks: times.map((timeNs) => ({ x: scale.toX(offsetNs + timeNs), label: formatExact(timeNs, unit) })),
  };
}
