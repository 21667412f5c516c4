/** An excluded zone is written where it is drawn, but without an end, which keeps it out of Tracy's statistics. */

import { memoised } from '../../collections';
import { ZoneFlag } from '../../protocol/capture';
import { CALL_STACK, NO_TIME, toRgb, U64 } from '../../trace/importers/tracy/fields';
import { APIS, SINGLE_THREADED_APIS } from '../../trace/importers/tracy/gpu-zones';
import { locationId } from '../../trace/importers/tracy/supplement';
import { NONE, type Trace, type Track, type Zones } from '../../trace/model/trace';
import { lanesOf } from './lanes';
import type { Chunks, Output } from './output';
import type { Strings } from './strings';
import type { Threads } from './threads';

/** Old viewers look an API's name up without a check, and know none after this one. */
const NEWEST_API = APIS.indexOf('Direct3D 11');

export interface Lane {
  track: Track;
  rows: Uint32Array;
  /** Index into the file's threads. */
  thread: number;
}

export class ZoneWriter {
  /** By track. */
  readonly lanes: Lane[][];
  /** By detail: its row among the extras, which hold a CPU section's own text, name and colour. */
  private readonly extraRows: Uint32Array;
  /** Three numbers for each. Row 0 is none. */
  private readonly extras = [0, 0, 0];

  constructor(
    private readonly trace: Trace,
    private readonly strings: Strings,
    private readonly threads: Threads,
  ) {
    const busy = new Set<number>();
    this.lanes = trace.tracks.map((track) =>
      lanesOf(track).map((rows, lane) => {
        const { kind, name, thread = NONE } = track;
        // A thread of Tracy's has one timeline.
        const isOwn = kind === 'cpu' && thread !== NONE && !busy.has(thread);
        if (isOwn) busy.add(thread);
        const index = isOwn ? threads.indexOf(thread) : threads.add(lane ? `${name} (${lane + 1})` : name);
        return { track, rows, thread: index };
      }),
    );
    this.extraRows = new Uint32Array(trace.details.length);
    for (const track of trace.tracks) {
      if (track.kind === 'gpu') this.addNames(track);
      else this.addExtras(track);
      for (const thread of track.endThreads.values()) threads.indexOf(thread);
    }
    for (const thread of trace.strayEnds.thread) threads.indexOf(thread);
  }

  /** @param messagesOf Tracy lists each thread's messages after its zones. */
  *writeCpu(out: Output, messagesOf: (thread: number) => ArrayLike<number>): Chunks {
    const { extras, threads } = this;
    yield* out.list(extras.length / 3, (row) => {
      out.zeros(CALL_STACK);
      for (const field of extras.slice(3 * row, 3 * row + 3)) out.u24(field);
    });
    writeTotals(
      out,
      this.trace.tracks.filter(({ kind }) => kind !== 'gpu'),
    );

    const lanes = this.lanes.flat();
    const cpuLanes = lanes.filter(({ track }) => track.kind !== 'gpu');
    const inLanes = new Set(lanes.map(({ thread }) => thread));
    const others = Array.from({ length: threads.count }, (_, thread) => thread)
      .filter((thread) => thread !== 0 && !inLanes.has(thread))
      .map((thread) => ({ thread, track: undefined, rows: new Uint32Array(0) }));
    out.i64(cpuLanes.length + others.length);
    for (const { thread, track, rows } of [...cpuLanes, ...others]) {
      out.id(threads.idOf(thread));
      out.i64(rows.length);
      out.i64(0); // samples in the kernel
      out.u8(Number(track?.detail === 'fiber'));
      if (track) yield* this.writeCpuTree(out, track.zones, rows);
      else out.u32(0);
      yield* out.each(messagesOf(thread), (handle) => out.i64(handle));
      out.zeros(2 * U64); // no samples
    }
  }

  *writeGpu(out: Output): Chunks {
    const { threads, strings } = this;
    const tracks = this.trace.tracks.filter(({ kind }) => kind === 'gpu');
    writeTotals(out, tracks);
    out.i64(tracks.length);
    for (const [index, { kind, name, detail, zones, submits }] of this.trace.tracks.entries()) {
      if (kind !== 'gpu') continue;
      const api = APIS.indexOf(detail);
      const owner = SINGLE_THREADED_APIS.has(detail) ? submits?.thread[0] : undefined;
      out.id(threads.idOf(threads.indexOf(owner ?? NONE)));
      out.u8(0); // not calibrated
      out.i64(zones.length);
      out.f32(1); // nanoseconds in a tick
      out.u8(api > 0 && api <= NEWEST_API ? api : 0);
      out.u24(strings.add(name));
      out.i64(0); // the counter never wrapped
      out.i64(this.lanes[index]!.length);
      for (const lane of this.lanes[index]!) {
        out.id(threads.idOf(lane.thread));
        yield* this.writeGpuTree(out, lane);
      }
    }
  }

  private writeCpuTree(out: Output, zones: Zones, rows: Uint32Array): Chunks {
    const { start, end, site, detail, flags } = zones;
    const time = out.chain();
    return walk(out, zones, rows, {
      count: (count) => out.u32(count),
      begin: (zone) => {
        out.u16(locationId(site[zone]!));
        time(start[zone]!);
        out.u32(this.extraRows[detail[zone]!]!);
      },
      end: (zone) => time(flags[zone] === 0 ? end[zone]! : NO_TIME),
    });
  }

  /** A zone whose submission is unknown is written as submitted when it starts, by its lane. */
  private writeGpuTree(out: Output, { track: { zones, submits }, rows, thread }: Lane): Chunks {
    const { start, end, site, flags } = zones;
    const [cpuTime, gpuTime] = [out.chain(), out.chain()];
    const submitted = (zone: number): number => orElse(submits?.start[zone], start[zone]!);
    return walk(out, zones, rows, {
      count: (count) => out.i64(count),
      begin: (zone) => {
        cpuTime(submitted(zone));
        gpuTime(start[zone]!);
        out.u16(locationId(site[zone]!));
        out.u24(0); // call stack
        out.u16(this.threads.indexOf(submits?.thread[zone] ?? NONE) || thread);
      },
      end: (zone) => {
        cpuTime(orElse(submits?.end[zone], flags[zone] === ZoneFlag.open ? NO_TIME : submitted(zone)));
        gpuTime(flags[zone] === 0 ? end[zone]! : NO_TIME);
      },
    });
  }

  /** Strings and threads stand before the zones in the file, so all must be known by then. */
  private addNames({ name, submits }: Track): void {
    this.strings.add(name);
    for (const thread of submits?.thread ?? []) this.threads.indexOf(thread);
  }

  private addExtras({ zones }: Track): void {
    const { details, strings } = this.trace;
    for (const detail of zones.detail) {
      if (detail === 0 || this.extraRows[detail] !== 0) continue;
      const text = this.strings.addTextOf(detail);
      const name = this.strings.add(strings[details.name[detail]!]);
      const color = toRgb(details.color[detail]!);
      if (text || name || color) this.extraRows[detail] = this.extras.push(text, name, color) / 3 - 1;
    }
  }
}

const orElse = (time: number | undefined, fallback: number): number =>
  time === undefined || Number.isNaN(time) ? fallback : time;

/** Tracy makes room for exactly this many lists of children. */
function writeTotals(out: Output, tracks: Track[]): void {
  let [zoneCount, parentCount] = [0, 0];
  for (const { parent, length } of tracks.map(({ zones }) => zones)) {
    zoneCount += length;
    for (let zone = 1; zone < length; zone++) if (parent[zone] === zone - 1) parentCount++;
  }
  out.i64(zoneCount);
  out.i64(parentCount);
}

type Fields = Record<'count' | 'begin' | 'end', (value: number) => void>;

const childCountsByZones = new WeakMap<Zones, Uint32Array>();

/** Writes a list of zones. Each is its begin, the list of its children, and its end. */
function* walk(out: Output, zones: Zones, rows: Uint32Array, write: Fields): Chunks {
  const { parent } = zones;
  const childCounts = memoised(childCountsByZones, zones, () => countChildren(zones));
  write.count(rows.reduce((roots, zone) => roots + Number(parent[zone] === NONE), 0));
  let innermost = NONE;
  for (let step = 0; step < rows.length; step++) {
    const zone = rows[step]!;
    for (; innermost !== parent[zone]; innermost = parent[innermost]!) write.end(innermost);
    write.begin((innermost = zone));
    write.count(childCounts[zone]!);
    if (out.isFull) yield out.take();
  }
  for (; innermost !== NONE; innermost = parent[innermost]!) write.end(innermost);
}

function countChildren({ parent, length }: Zones): Uint32Array {
  const counts = new Uint32Array(length);
  for (const above of parent) if (above !== NONE) counts[above]!++;
  return counts;
}
