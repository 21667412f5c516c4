import { PLOT_POINTS, type Plot } from '../../model/trace';
import { toRgb, U8, U64 } from './fields';
import type { Reading } from './reading';
import { SINCE } from './version';

export const UNITS: Plot['unit'][] = ['number', 'bytes', 'percent', 'watts'];
const SYSTEM_LOAD = 2;
export const SYSTEM_LOAD_NAME = 'CPU usage';
const RGB_BITS = 0xffffff;

export function readPlots({ payload, version, builder, strings }: Reading): void {
  payload.place = 'its plots';
  payload.each(() => {
    const kind = payload.u8();
    const unit = UNITS[payload.u8()] ?? 'number';
    const stepped = payload.u8() !== 0;
    payload.skip(U8); // filled
    const storedColor = payload.u32();
    const color = version >= SINCE.swappedPlotColors ? toRgb(storedColor) : storedColor & RGB_BITS;
    const name = strings.literal(payload.key()) || (kind === SYSTEM_LOAD ? SYSTEM_LOAD_NAME : 'Unnamed plot');
    payload.skip(3 * U64); // minimum, maximum and sum

    const points = builder.table(PLOT_POINTS);
    let time = 0;
    payload.each(() => points.push({ time: (time += payload.i64()), value: payload.f64() }));
    builder.plots.push({ name, unit, color, stepped, points: inTimeOrder(points.finish()) });
  });
}

/** Files before 0.13.3 hold the points in the order of their arrival. */
function inTimeOrder(points: Plot['points']): Plot['points'] {
  const { time, value, length } = points;
  if (time.every((next, row) => row === 0 || time[row - 1]! <= next)) return points;
  const order = Uint32Array.from(time.keys()).sort((a, b) => time[a]! - time[b]! || a - b);
  return {
    time: Float64Array.from(order, (row) => time[row]!),
    value: Float64Array.from(order, (row) => value[row]!),
    length,
  };
}
