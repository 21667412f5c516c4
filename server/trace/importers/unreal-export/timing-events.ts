/** `TimingInsights.ExportTimingEvents`, with any choice of columns that gives names and times. */

import { CaptureError } from '../../model/capture-error';
import type { TableBuilder } from '../../model/table';
import { NONE } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { CaptureInput } from '../input';
import { Companions, type Timer } from './companions';
import type { Header } from './header';
import { type Cells, Column } from './row';
import { isSummaryTitle, SUMMARY_ROWS } from './summary-rows';
import { readRows } from './table';
import { fillTrack, framesOf, ROWS } from './timeline';

/** `GPU`, `GPU1` and `GPU2` up to UE 5.5; then one for each queue, such as `GPU0-Graphics0`. */
const GPU_THREAD = /^GPU(\d*|\d+-.+)$/i;
/** The main set first. */
const FRAME_THREADS = ['Game Frames', 'Rendering Frames'];
/** From here on, nine significant digits no longer reach below a microsecond. */
const COARSE_FROM_NS = 100e9;
const SUM_TOLERANCE = 1e-6;

const TITLES = [
  'ThreadId',
  'ThreadName',
  'TimerId',
  'TimerName',
  'StartTime',
  'EndTime',
  'Duration',
  'Depth',
] as const;
type Columns = Record<(typeof TITLES)[number], Column>;

interface Timeline {
  id?: number;
  name: string;
  rows: TableBuilder<typeof ROWS>;
}

export async function readTimingEvents(
  input: CaptureInput,
  header: Header,
  builder: TraceBuilder,
): Promise<void> {
  const columns = Object.fromEntries(TITLES.map((title) => [title, new Column(header, title)])) as Columns;
  requireColumns(columns);
  const companions = await Companions.beside(input.file.path, builder);
  await companions.readTimers(!columns.TimerName.exists);
  if (!columns.ThreadName.exists) await companions.readThreads();

  const events = new TimingEvents(columns, companions, builder);
  const cutAt = await readRows(input, header, (cells) => events.add(cells));
  builder.notes.cutShort ??= cutAt;
  events.finish();
}

function requireColumns({ TimerId, TimerName, StartTime, EndTime, Duration }: Columns): void {
  const lacks = (what: string): CaptureError =>
    new CaptureError(`this Unreal Insights export of timing events needs ${what}. Export it again with them`);
  if (!TimerId.exists && !TimerName.exists) throw lacks('the columns TimerId or TimerName');
  if ([StartTime, EndTime, Duration].filter(({ exists }) => exists).length < 2)
    throw lacks('two of the columns StartTime, EndTime and Duration');
}

class TimingEvents {
  private readonly timelines = new Map<number | string, Timeline>();
  private readonly timers: Timer[] = [];
  private readonly timerIndexes = new Map<number | string, number>();
  private readonly unnamedTimers = new Set<Timer>();
  private unnamedThreadCount = 0;
  private readonly sums = { rows: 0, start: 0, end: 0 };

  constructor(
    private readonly columns: Columns,
    private readonly companions: Companions,
    private readonly builder: TraceBuilder,
  ) {}

  add(cells: Cells): void {
    const { ThreadId, ThreadName, TimerId, TimerName, StartTime, EndTime, Duration, Depth } = this.columns;
    // Insights fills every cell, and a spreadsheet's sum does not.
    const mayBeSum = cells[0]!.trim() !== '' && isSummaryTitle(cells[0]!);
    if (mayBeSum && Object.values(this.columns).some((column) => column.isBlank(cells))) {
      this.builder.skip(SUMMARY_ROWS);
      return;
    }
    // Start and end come first: they are rounded alike, so zones that touch in the capture still do.
    const start = StartTime.exists ? StartTime.time(cells) : EndTime.time(cells) - Duration.time(cells);
    const end = EndTime.exists ? EndTime.time(cells) : start + Duration.time(cells);
    const depth = Depth.exists ? Depth.whole(cells) : NONE;
    const threadId = ThreadId.exists ? ThreadId.whole(cells) : undefined;
    const timerId = TimerId.exists ? TimerId.whole(cells) : undefined;
    const [threadName, timerName] = [ThreadName.text(cells).trim(), TimerName.text(cells)];

    const { sums } = this;
    const isNear = (time: number, sum: number): boolean => Math.abs(time - sum) <= SUM_TOLERANCE * sum;
    if (mayBeSum && sums.rows > 1 && isNear(start, sums.start) && isNear(end, sums.end)) {
      this.builder.skip(SUMMARY_ROWS);
      return;
    }
    sums.rows++;
    sums.start += start || 0;
    sums.end += end || 0;

    const timer = this.timerIndex(timerId, timerName);
    this.timeline(threadId, threadName).rows.push({ timer, start, end, depth });
    this.builder.recordedUntilNs = Math.max(this.builder.recordedUntilNs, start || 0, end || 0);
  }

  finish(): void {
    const { builder } = this;
    const timelines = new Set(this.timelines.values());
    if (timelines.size === 0)
      throw new CaptureError('this Unreal Insights export has a header, but no events');
    for (const name of FRAME_THREADS) {
      const timeline = [...timelines].find((each) => each.name.toLowerCase() === name.toLowerCase());
      if (!timeline) continue;
      builder.frameSets.push({ name, firstNumber: 0, frames: framesOf(timeline.rows.finish(), builder) });
      timelines.delete(timeline);
    }
    const usedTimers = new Set([...timelines].flatMap((timeline) => this.addTrack(timeline)));

    const unnamedTimerCount = [...usedTimers].filter((timer) => this.unnamedTimers.has(timer)).length;
    this.remarkOnUnnamed(unnamedTimerCount, 'timers', 'ExportTimers');
    this.remarkOnUnnamed(this.unnamedThreadCount, 'threads', 'ExportThreads');
    if (builder.recordedUntilNs >= COARSE_FROM_NS)
      builder.notes.remarks.push(
        'Insights exports times to nine digits: steps of 1 µs after 100 s, and of 10 µs after 1,000 s.',
      );
  }

  /** Returns the timers that it uses. */
  private addTrack({ id, name, rows }: Timeline): Timer[] {
    const { builder, timers } = this;
    const table = rows.finish();
    const used = [...new Set(table.timer)];
    const kind = GPU_THREAD.test(name) || used.every((timer) => timers[timer]!.isGpu) ? 'gpu' : 'cpu';
    const thread = kind === 'cpu' ? builder.addThread({ id: String(id ?? name), name }) : undefined;
    const siteOf = ({ name, file, line }: Timer): number =>
      builder.site({ name, kind, file, line, color: 0 });
    const sites = new Map(used.map((timer) => [timer, siteOf(timers[timer]!)]));
    const detail = kind === 'cpu' ? id?.toString() : undefined;
    fillTrack(builder.addTrack({ name, kind, thread, detail }), table, (timer) => sites.get(timer)!);
    return used.map((timer) => timers[timer]!);
  }

  private timeline(id: number | undefined, ownName: string): Timeline {
    let timeline = this.timelines.get(id ?? ownName);
    if (!timeline) {
      const name = ownName || (id === undefined ? 'All threads' : this.companions.threadNames.get(id));
      if (name === undefined) this.unnamedThreadCount++;
      timeline = { id, name: name || `Thread ${id!}`, rows: this.builder.table(ROWS) };
      this.timelines.set(id ?? ownName, timeline);
    }
    return timeline;
  }

  private timerIndex(id: number | undefined, ownName: string): number {
    const key = ownName === '' && id !== undefined ? id : `${id ?? ''} ${ownName}`;
    let index = this.timerIndexes.get(key);
    if (index === undefined) {
      this.builder.budget.chargeObject(ownName);
      this.timerIndexes.set(key, (index = this.timers.push(this.timer(id, ownName)) - 1));
    }
    return index;
  }

  private timer(id: number | undefined, ownName: string): Timer {
    const listed = id === undefined ? undefined : this.companions.timers.get(id);
    if (listed && (ownName === '' || ownName === listed.name)) return listed;
    const timer = { name: ownName || `Timer ${id ?? 'without a name'}`, isGpu: false };
    if (ownName === '') this.unnamedTimers.add(timer);
    return timer;
  }

  private remarkOnUnnamed(count: number, kind: string, command: string): void {
    if (count === 0) return;
    this.builder.notes.remarks.push(
      `No name was found for ${count} of the ${kind}. Run TimingInsights.${command} on the same session, and ` +
        `save it beside this file under a matching name, as run.${kind}.csv goes with run.events.csv.`,
    );
  }
}
