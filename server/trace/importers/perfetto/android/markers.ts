/** The lines that ATrace writes to the kernel, such as `B|1636|draw`, `E|1636` and `C|1636|triangles|9000`. */

import type { Nanoseconds } from '../../../../protocol/capture';
import { inOrderOf, type TableBuilder } from '../../../model/table';
import type { TraceBuilder } from '../../../model/trace-builder';

/** What a line says. Most lines come again and again, and are parsed once. */
export type Marker = { pid: number } & (
  | { type: 'begin' | 'instant'; name: string }
  | { type: 'end' }
  | { type: 'counter'; name: string; value: number }
  /** `id` pairs the two within a process. Only slices that name their track can nest. */
  | { type: 'asyncBegin'; id: string; track: string; name: string; canNest: boolean }
  | { type: 'asyncEnd'; id: string }
);

const LINES = { time: Float64Array, tid: Int32Array, marker: Uint32Array };
const PID = /^\d{1,10}$/;
const COOKIE = /^-?\d+$/;
const MOST_REMEMBERED_LINES = 100_000;

export class Markers {
  private readonly lines: TableBuilder<typeof LINES>;
  private readonly markers: Marker[] = [];
  private readonly indexes = new Map<string, number>();

  constructor(private readonly builder: TraceBuilder) {
    this.lines = builder.table(LINES);
  }

  add(time: Nanoseconds, tid: number, line: string): void {
    let index = this.indexes.get(line);
    if (index === undefined) {
      const marker = parse(line);
      if (!marker) {
        this.builder.skip('ftrace lines that are no ATrace markers');
        return;
      }
      this.builder.budget.chargeObject(line);
      if (this.indexes.size === MOST_REMEMBERED_LINES) this.indexes.clear();
      this.indexes.set(line, (index = this.markers.push(marker) - 1));
    }
    const row = this.lines.addRow();
    const { columns } = this.lines;
    columns.time[row] = time;
    columns.tid[row] = tid;
    columns.marker[row] = index;
  }

  /** In order of time. */
  forEach(visit: (marker: Marker, time: Nanoseconds, tid: number) => void): void {
    const { time, tid, marker } = this.lines.finish();
    for (const row of inOrderOf(time)) visit(this.markers[marker[row]!]!, time[row]!, tid[row]!);
  }
}

function parse(line: string): Marker | undefined {
  const [phase = '', owner = '', ...fields] = line.split('\0')[0]!.trimEnd().split('|');
  const pid = PID.test(owner) ? Number(owner) : undefined;
  // In older versions of Android, and in Flutter, an end is the letter alone.
  if (phase === 'E') return { type: 'end', pid: pid ?? 0 };
  if (pid === undefined) return undefined;
  const [first = '', second = ''] = fields;
  // A name may hold the separator, so the cookie is taken from the end.
  const cookie = fields.length > 1 && COOKIE.test(fields.at(-1)!) ? fields.at(-1) : undefined;
  const beforeCookie = (from: number): string => fields.slice(from, -1).join('|');
  switch (phase) {
    case 'B':
      return { type: 'begin', pid, name: fields.join('|') };
    case 'I':
      return { type: 'instant', pid, name: fields.join('|') };
    case 'N':
      return { type: 'instant', pid, name: `${first}: ${fields.slice(1).join('|')}` };
    case 'C':
      return first && second ? { type: 'counter', pid, name: first, value: Number(second) } : undefined;
  }
  if (cookie === undefined) return undefined;
  const name = beforeCookie(0);
  const [byName, byTrack] = [`S ${pid} ${cookie} ${name}`, `G ${pid} ${cookie} ${first}`];
  switch (phase) {
    case 'S':
      return { type: 'asyncBegin', pid, id: byName, track: name, name, canNest: false };
    case 'F':
      return { type: 'asyncEnd', pid, id: byName };
    case 'G':
      return { type: 'asyncBegin', pid, id: byTrack, track: first, name: beforeCookie(1), canNest: true };
    case 'H':
      return { type: 'asyncEnd', pid, id: byTrack };
    default:
      return undefined;
  }
}
