import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { TableBuilder } from '../../model/table';
import { type Plot, PLOT_POINTS } from '../../model/trace';
import type { Address } from '../../record/event-reader';
import { UNITS, SYSTEM_LOAD_NAME } from '../tracy/plots';
import type { Part } from './handlers';
import type { Reading } from './reading';
import { joined, sortRows } from './rows';

const RGB_BITS = 0xffffff;
/** Microjoules in a nanosecond. */
const WATTS = 1000;

interface Series {
  look?: Pick<Plot, 'unit' | 'color' | 'stepped'>;
  points: TableBuilder<typeof PLOT_POINTS>;
}

export function plots({ builder, events, clock, names }: Reading): Part {
  /** By the address of the name. The system's load has none. */
  const all = new Map<Address | typeof SYSTEM_LOAD_NAME, Series>();
  /** When each power meter was last read. */
  const metered = new Map<Address, Nanoseconds>();

  function seriesOf(key: Address | typeof SYSTEM_LOAD_NAME, unit?: Plot['unit']): Series {
    if (!all.has(key))
      all.set(key, { look: unit && { unit, color: 0, stepped: false }, points: builder.table(PLOT_POINTS) });
    return all.get(key)!;
  }

  function addPoint(value: number): void {
    const time = clock.next(clock.thread, 8);
    if (Number.isFinite(value)) seriesOf(events.address(0)).points.push({ time, value });
    else builder.skip('plot points that are no number');
  }

  return {
    handlers: {
      PlotDataInt: () => addPoint(events.i64(16)),
      PlotDataFloat: () => addPoint(events.f32(16)),
      PlotDataDouble: () => addPoint(events.f64(16)),
      PlotConfig() {
        seriesOf(events.address(0)).look = {
          unit: UNITS[events.u8(8)] ?? 'number',
          stepped: events.u8(9) !== 0,
          color: events.u32(11) & RGB_BITS,
        };
      },
      SysTimeReport() {
        const [time, value] = [clock.at(0), events.f32(8)];
        if (Number.isFinite(value)) seriesOf(SYSTEM_LOAD_NAME, 'percent').points.push({ time, value });
      },
      SysPowerReport() {
        const [time, nameAt] = [clock.at(0), events.address(16)];
        const value = (WATTS * events.i64(8)) / (time - (metered.get(nameAt) ?? NaN));
        const { points } = seriesOf(nameAt, 'watts');
        if (Number.isFinite(value)) points.push({ time, value });
        metered.set(nameAt, time);
      },
    },

    finish() {
      // One name can lie at several addresses.
      const named = new Map<string, Series[]>();
      for (const [key, series] of all) {
        const name =
          typeof key === 'string' ? key : names.get(metered.has(key) ? 'StringData' : 'PlotName', key);
        memoised(named, name, () => []).push(series);
      }
      for (const [name, parts] of named) {
        const points = sortRows(joined(parts.map((part) => part.points)), 'time');
        const look = parts.find((part) => part.look)?.look;
        builder.plots.push({ name, unit: 'number', color: 0, stepped: false, ...look, points });
      }
    },
  };
}
