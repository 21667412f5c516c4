import { type Index, Lacks, NOTES, pathOf, TABLES, VERSION } from '../../trace/importers/tracy/supplement';
import type { Columns } from '../../trace/model/table';
import type { Trace, Track } from '../../trace/model/trace';
import type { Threads } from './threads';
import type { Lane } from './zones';

/** An embedded file, in pieces. */
export type Embedded = [path: string, content: ArrayBufferView[]];

const INCOMPLETE =
  'It was exported from a capture that was cut short or damaged, so sections may be missing.';

/** @param names By site, as written. */
export function supplementOf(trace: Trace, lanes: Lane[][], names: string[], threads: Threads): Embedded[] {
  const { notes, sites, tracks, frameSets, messages, strayEnds, strings } = trace;
  const strayNames = new Map([...new Set(strayEnds.name)].map((name, at) => [name, at]));
  const index: Index = {
    version: VERSION,
    endNs: Math.round(trace.endNs),
    notes: NOTES.filter((note) => notes[note]),
    remarks: [...notes.remarks, ...(notes.cutShort || notes.damage?.lostEvents ? [INCOMPLETE] : [])],
    sites: sites.map(({ name, kind, role }, site) => ({ kind, role, ...(name !== names[site] && { name }) })),
    tracks: tracks.map(({ name, kind, detail, process, group, isInOrderStream, submits }, track) => ({
      heading: { name, kind, detail, process, group, isInOrderStream },
      lanes: lanes[track]!.map(({ thread }) => thread),
      hasSubmits: kind === 'gpu' && submits !== undefined,
    })),
    frameSets: frameSets.map(({ name, firstNumber }) => ({ name, firstNumber })),
    strayNames: [...strayNames.keys()].map((name) => strings[name]!),
  };
  const files: Embedded[] = [
    [pathOf('index'), [Buffer.from(JSON.stringify(index))]],
    table('messages', 0, messages),
    table('strays', 0, {
      time: strayEnds.time,
      thread: Uint32Array.from(strayEnds.thread, (thread) => threads.indexOf(thread)),
      name: strayEnds.name.map((name) => strayNames.get(name)!),
    }),
    table('shifts', 0, {
      startNs: Float64Array.from(notes.shiftedFrames, ({ startNs }) => startNs),
      byNs: Float64Array.from(notes.shiftedFrames, ({ byNs }) => byNs),
    }),
    ...frameSets.map(({ frames }, set) => table('frames', set, frames)),
    ...tracks.flatMap((track, at) => [
      table('rows', at, rowsOf(track, lanes[at]!)),
      table('suspects', at, track.suspects),
      table('crossings', at, {
        zone: Uint32Array.from(track.endThreads.keys()),
        thread: Uint32Array.from(track.endThreads.values(), (thread) => threads.indexOf(thread)),
      }),
    ]),
  ];
  return files.filter(([, pieces]) => pieces.some(({ byteLength }) => byteLength > 0));
}

function table<Name extends keyof typeof TABLES>(
  name: Name,
  number: number,
  columns: Columns<(typeof TABLES)[Name]>,
): Embedded {
  const byName = columns as Record<string, ArrayBufferView>;
  return [pathOf(name, number), Object.keys(TABLES[name]).map((column) => byName[column]!)];
}

function rowsOf({ zones, submits }: Track, lanes: Lane[]): Columns<typeof TABLES.rows> {
  const moved = new Int32Array(zones.length);
  let position = 0;
  for (const { rows } of lanes) for (const zone of rows) moved[zone] = position++ - zone;
  const lacks = new Uint8Array(zones.length);
  submits?.start.forEach((start, zone) => {
    if (Number.isNaN(start)) lacks[zone] = Lacks.submit;
    else if (Number.isNaN(submits.end[zone])) lacks[zone] = Lacks.submitEnd;
  });
  // Without a table, the rows are as the file has them.
  const length = [moved, zones.flags, lacks].some((column) => column.some(Boolean)) ? zones.length : 0;
  return {
    moved: moved.subarray(0, length),
    flags: zones.flags.subarray(0, length),
    lacks: lacks.subarray(0, length),
  };
}
