import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { EventLog } from '../../model/event-log';
import type { TableBuilder } from '../../model/table';
import type { Plot, PLOT_POINTS } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { ByteSet } from './byte-set';
import type { ChromeEvent } from './event';
import { Ids } from './ids';
import { JsonCursor } from './json-cursor';
import type { Process } from './process';
import { EXPORTED } from './producers';
import { processName } from './threads';

interface Series {
  plot: Omit<Plot, 'points'>;
  points: TableBuilder<typeof PLOT_POINTS>;
  process: Process;
  id: string;
}

const UNITS: Plot['unit'][] = ['bytes', 'percent', 'watts'];

function styleOf(name: string, category: string): Pick<Plot, 'unit' | 'stepped'> {
  const [first, ...others] = category.split(',');
  if (first !== EXPORTED.plot) return { unit: /bytes$/i.test(name) ? 'bytes' : 'number', stepped: true };
  return {
    unit: UNITS.find((unit) => others.includes(unit)) ?? 'number',
    stepped: others.includes('stepped'),
  };
}

/** Each argument of a counter event is a point of a plot of its own. */
export class Counters {
  private readonly series = new Map<string, Series>();
  /** These find a series again without making a string of anything. */
  private readonly counters: Ids;
  private readonly keys: ByteSet;
  private readonly seriesByKey: (Series | undefined)[] = [];
  private cursor = new JsonCursor();

  constructor(
    private readonly event: ChromeEvent,
    private readonly log: EventLog,
    private readonly builder: TraceBuilder,
  ) {
    this.counters = new Ids(event, builder.budget);
    this.keys = new ByteSet(builder.budget);
  }

  /** Takes the current event. */
  add(time: Nanoseconds, process: Process): void {
    const { event } = this;
    if (event.args.isEmpty) return;
    if (this.cursor.bytes !== event.bytes) this.cursor = new JsonCursor(event.bytes);
    const { cursor } = this;
    const counter = this.counters.ofCounter();
    cursor.at = event.args.start;
    for (let more = cursor.firstKey(); more; more = cursor.nextKey()) {
      const { start, end } = cursor;
      if (!cursor.valueUnlessNull()) continue;
      const value = cursor.end === cursor.start ? NaN : Number(cursor.text());
      if (Number.isFinite(value)) {
        const key = this.keys.numberOf(event.view, start, end, counter);
        const { points } = (this.seriesByKey[key] ??= this.seriesOf(cursor.text(start, end), process));
        const row = points.addRow();
        points.columns.time[row] = time;
        points.columns.value[row] = value;
      } else this.builder.skip('counter values that are not numbers');
    }
  }

  /** Tells apart the plots that have one name. */
  finish(): void {
    const namesakes = new Map<string, Series[]>();
    for (const series of this.series.values()) memoised(namesakes, series.plot.name, () => []).push(series);
    for (const group of namesakes.values()) {
      if (group.length === 1) continue;
      for (const { plot, process, id } of group) plot.name += ` (${`${processName(process)} ${id}`.trim()})`;
    }
  }

  private seriesOf(key: string, process: Process): Series {
    const { pid, name: word, idText: id } = this.event;
    const identity = [pid, word, id, key].join('\0');
    let series = this.series.get(identity);
    if (!series) {
      const counter = this.event.textOf(word);
      const name =
        key === 'value' || key === counter || key === '' ? counter || key : `${counter} ${key}`.trim();
      const plot = { name, color: 0, ...styleOf(name, this.event.textOf(this.event.category)) };
      this.series.set(identity, (series = { plot, points: this.log.addCounter(plot), process, id }));
    }
    return series;
  }
}
