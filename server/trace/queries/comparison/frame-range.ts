/** Cuts a trace down to some of its frames. */

import type { FrameRange, TimeRange } from '../../../protocol/capture';
import { leadingFrameSet } from '../../frames/frame-sets';
import { frameTimes } from '../../frames/membership';
import { CaptureError } from '../../model/capture-error';
import { type Lock, LockAction, NONE, type FrameSet, type Trace, type Track } from '../../model/trace';
import { extent } from '../../model/trace-builder';

/** The time that the range's rendered frames take. Throws if it has none. */
export function spanOfFrames(trace: Trace, { first, last }: FrameRange): TimeRange {
  const set = leadingFrameSet(trace);
  if (!set) throw new CaptureError('no frames are marked, so none can be chosen; --frame-zone can name them');
  const { firstNumber, frames } = set;
  const isChosen = (partial: number, row: number): boolean =>
    partial === 0 && firstNumber + row >= first && firstNumber + row <= last;
  const firstRow = frames.partial.findIndex(isChosen);
  if (firstRow === NONE) {
    const known = [frames.partial.indexOf(0), frames.partial.lastIndexOf(0)].map((row) => firstNumber + row);
    throw new CaptureError(`no frame is in that range; the capture has frames ${known.join('..')}`);
  }
  return { startNs: frames.start[firstRow]!, endNs: frames.end[frames.partial.findLastIndex(isChosen)]! };
}

/** Keeps the frames of the range, and the sections that belong to them, whole. */
export function withinFrames(trace: Trace, range: FrameRange): Trace {
  const { startNs, endNs } = spanOfFrames(trace, range);
  const isWithin = (time: number): boolean => time >= startNs && time < endNs;
  const tracks = trace.tracks.map((track) => cutTrack(track, rowsWhere(frameTimes(track), isWithin)));
  // The frame after the last may begin before that has ended.
  const isChosen = (set: FrameSet, row: number): boolean =>
    set !== leadingFrameSet(trace) || set.firstNumber + row <= range.last;
  const frameSets = trace.frameSets.map((set) =>
    cutFrames(
      set,
      rowsWhere(set.frames.start, isWithin).filter((row) => isChosen(set, row)),
    ),
  );

  const newSites = new Map<number, number>();
  for (const { site } of tracks.map(({ zones }) => zones))
    site.forEach(
      (old, zone) => (site[zone] = newSites.get(old) ?? newSites.set(old, newSites.size).size - 1),
    );
  const sites = [...newSites.keys()].map((old) => trace.sites[old]!);
  return { ...trace, tracks, frameSets, sites, ...extent(tracks, frameSets) };
}

/** Keeps the messages, plot points and lock events of the time that the trace's zones and frames span. */
export function channelsWithin(trace: Trace): Trace {
  const { startNs, endNs, messages, plots, locks } = trace;
  const cut = <Rows extends { time: Float64Array; length: number }>(table: Rows): Rows =>
    pick(
      table,
      rowsWhere(table.time, (time) => time >= startNs && time <= endNs),
    );
  return {
    ...trace,
    messages: cut(messages),
    plots: plots.map((plot) => ({ ...plot, points: cut(plot.points) })),
    locks: locks.map((lock) => ({ ...lock, events: cutLockEvents(lock.events, trace) })),
  };
}

/** Cuts only where nobody holds the lock or waits for it, so that each release has its obtain. */
function cutLockEvents(events: Lock['events'], { startNs, endNs }: TimeRange): Lock['events'] {
  const { time, action, length } = events;
  let [from, to, holders, waiters] = [0, 0, 0, 0];
  for (; to < length && (holders + waiters > 0 || time[to]! <= endNs); to++) {
    // Readers have the same three actions. A lock that was only tried is obtained without a wait.
    const step = action[to]! % LockAction.waitShared;
    if (step === LockAction.wait) waiters++;
    else if (step === LockAction.obtain) [holders, waiters] = [holders + 1, Math.max(0, waiters - 1)];
    else holders = Math.max(0, holders - 1);
    if (holders + waiters === 0 && time[to]! < startNs) from = to + 1;
  }
  return pick(
    events,
    new Uint32Array(to - from).map((_, row) => from + row),
  );
}

function cutFrames(set: FrameSet, rows: Uint32Array): FrameSet {
  return {
    ...set,
    firstNumber: set.firstNumber + (rows[0] ?? 0),
    frames: pick(set.frames, rows),
    handovers: set.handovers && pick(set.handovers, rows),
  };
}

function cutTrack(track: Track, rows: Uint32Array): Track {
  const newRows = new Int32Array(track.zones.length).fill(NONE);
  rows.forEach((zone, row) => (newRows[zone] = row));
  const isKept = (zone: number): boolean => newRows[zone] !== NONE;

  /** Each zone's new row, or that of its nearest ancestor that is kept. */
  const keptAncestors = newRows.slice();
  track.zones.parent.forEach((parent, zone) => {
    if (!isKept(zone) && parent !== NONE) keptAncestors[zone] = keptAncestors[parent]!;
  });
  const zones = pick(track.zones, rows);
  zones.parent = zones.parent.map((parent) => (parent === NONE ? NONE : keptAncestors[parent]!));

  const suspects = pick(track.suspects, rowsWhere(track.suspects.zone, isKept));
  suspects.zone = suspects.zone.map((zone) => newRows[zone]!);
  const endThreads = [...track.endThreads].filter(([zone]) => isKept(zone));
  return {
    ...track,
    startNs: zones.start.reduce((first, time) => Math.min(first, time), Infinity),
    endNs: zones.end.reduce((last, time) => Math.max(last, time), -Infinity),
    zones,
    submits: track.submits && pick(track.submits, rows),
    frameTimes: track.frameTimes && Float64Array.from(rows, (zone) => track.frameTimes![zone]!),
    suspects,
    endThreads: new Map(endThreads.map(([zone, thread]) => [newRows[zone]!, thread])),
  };
}

function rowsWhere(column: Float64Array | Uint32Array, holds: (value: number) => boolean): Uint32Array {
  return new Uint32Array(column.length).map((_, row) => row).filter((row) => holds(column[row]!));
}

/** A copy of these rows of a table. */
function pick<Table extends { length: number }>(table: Table, rows: Uint32Array): Table {
  const columns = Object.entries(table as Record<string, Float64Array | number>).map(([name, column]) => [
    name,
    typeof column === 'number'
      ? rows.length
      : column.slice(0, rows.length).map((_, at) => column[rows[at]!]!),
  ]);
  return Object.fromEntries(columns) as Table;
}
