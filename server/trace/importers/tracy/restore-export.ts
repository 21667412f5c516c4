/** Makes an export of ours, once it is read as any Tracy file is, into the trace that it was written from. */

import { ZoneFlag, type ZoneSite } from '../../../protocol/capture';
import { firstIndex } from '../../model/search';
import { NONE, Severity, type Track } from '../../model/trace';
import { siteKey } from '../../model/trace-builder';
import type { TrackBuilder } from '../../model/track-builder';
import type { Reading } from './reading';
import { EXPORTED_VERSION, type Index, Lacks, locationId, NOTES } from './supplement';
import { damaged, type SupplementReader } from './supplement-reader';

const UNREAD =
  'It is an export that Tracy has saved again, or one from a later GPU Zones, and is read as Tracy reads it. ' +
  'Excluded sections show as open or unresolved.';
const FLAGS = new Set<number>([0, ...Object.values(ZoneFlag)]);

export function restoreExport(reading: Reading, supplement: SupplementReader): void {
  const { builder, version } = reading;
  // When Tracy saves a file, it keeps the embedded ones but may put the lanes in another order.
  const index = version === EXPORTED_VERSION ? supplement.index() : undefined;
  if (!index) {
    builder.notes.remarks.push(UNREAD);
    return;
  }

  const { notes, messages } = builder;
  for (const note of NOTES) notes[note] = index.notes.includes(note);
  notes.remarks = index.remarks;
  const { startNs, byNs } = supplement.table('shifts');
  notes.shiftedFrames = Array.from(startNs, (each, row) => ({ startNs: each, byNs: byNs[row]! }));
  builder.recordedUntilNs = index.endNs;

  const strays = supplement.table('strays');
  const names = index.strayNames.map((name) => (name ? builder.addString(name) : 0));
  strays.time.forEach((time, row) => {
    const thread = reading.threads.byLocalIndex(strays.thread[row]!);
    builder.strayEnds.push({ time, thread, name: names[strays.name[row]!] ?? 0 });
  });

  const { severity, fromProfiler, length } = supplement.table('messages');
  if (length !== messages.length || severity.some((each) => each > Severity.fatal)) throw damaged();
  messages.columns.severity.set(severity);
  messages.columns.fromProfiler.set(fromProfiler);

  builder.frameSets.length = 0;
  index.frameSets.forEach(({ name, firstNumber }, set) => {
    const frames = supplement.table('frames', set);
    if (!frames.start.every((start, row) => frames.end[row]! >= start)) throw damaged();
    builder.frameSets.push({ name, firstNumber, frames });
  });
  restoreTracks(reading, index, supplement);
}

function restoreTracks(reading: Reading, index: Index, supplement: SupplementReader): void {
  const { builder } = reading;
  const read = builder.takeZones();
  const sites = restoreSites(reading, index, read.sites);
  const contexts = read.tracks.filter(({ kind }) => kind === 'gpu').reverse();
  const threads = read.tracks.filter(({ kind }) => kind === 'cpu').reverse();

  index.tracks.forEach(
    ({ heading: { name, kind, detail, process, group, isInOrderStream }, lanes, hasSubmits }, number) => {
      // The lanes of a context have been read as one track.
      const parts = kind === 'gpu' ? [contexts.pop()] : lanes.map(() => threads.pop());
      if (!parts.every((part) => part !== undefined)) throw damaged();
      const thread = kind === 'cpu' ? parts[0]?.thread : undefined;
      const track = builder.addTrack({ name, kind, detail, process, group, isInOrderStream, thread });
      const { zone, thread: endThread } = supplement.table('crossings', number);
      refill(track, parts, {
        sites,
        rows: supplement.table('rows', number),
        suspects: supplement.table('suspects', number),
        endThreads: new Map(
          Array.from(zone, (each, row) => [each, reading.threads.byLocalIndex(endThread[row]!)]),
        ),
        laneThreads: hasSubmits
          ? new Set(lanes.map((lane) => reading.threads.byLocalIndex(lane)))
          : undefined,
      });
    },
  );
  if (contexts.length + threads.length > 0) throw damaged();
}

/** Gives the true site for each that was read. */
function restoreSites({ builder, locations }: Reading, index: Index, read: ZoneSite[]): number[] {
  const byKey = new Map(
    index.sites.map(({ kind, role, name }, site) => {
      const location = locations.byId(locationId(site));
      const key = siteKey({ ...location, kind: kind === 'gpu' ? kind : 'cpu' });
      return [key, builder.site({ ...location, name: name ?? location.name, kind, role })];
    }),
  );
  return read.map((site) => byKey.get(siteKey(site)) ?? builder.site(site));
}

interface Corrections {
  sites: number[];
  rows: { moved: Int32Array; flags: Uint8Array; lacks: Uint8Array };
  suspects: Track['suspects'];
  endThreads: Map<number, number>;
  /** Made-up threads, which stand for none. Undefined if the track has no submissions. */
  laneThreads?: Set<number>;
}

/** Adds the zones of `parts` in the order of their recording. A position counts through all parts. */
function refill(track: TrackBuilder, parts: Track[], corrections: Corrections): void {
  const { sites, rows, suspects, endThreads, laneThreads } = corrections;
  const firstPositions = [0];
  for (const { zones } of parts) firstPositions.push(firstPositions.at(-1)! + zones.length);
  const count = firstPositions.at(-1)!;
  const open: { position: number; hasStart: boolean; end: number; flag: number; submitEnd: number }[] = [];
  const leave = (): void => {
    const { hasStart, end, flag, submitEnd } = open.pop()!;
    if (laneThreads) track.endSubmit(submitEnd);
    if (flag === 0) track.end(end);
    // An unresolved zone keeps its end if it is the start that never came.
    else if (flag === ZoneFlag.unresolved && !hasStart) track.end(end);
    else track.endFlagged(end, flag);
  };

  track.expect(count);
  for (let zone = 0, suspect = 0; zone < count; zone++) {
    const position = zone + (rows.moved[zone] ?? 0);
    const flag = rows.flags[zone] ?? 0;
    if (position < 0 || position >= count || !FLAGS.has(flag)) throw damaged();
    if (flag !== 0 && suspects.zone[suspect] !== zone) throw damaged();
    const part = firstIndex(0, parts.length, (each) => firstPositions[each + 1]! > position);
    const { zones, submits } = parts[part]!;
    const row = position - firstPositions[part]!;

    const parent = zones.parent[row] === NONE ? NONE : firstPositions[part]! + zones.parent[row]!;
    while (open.length > 0 && open.at(-1)!.position !== parent) leave();
    if (open.length === 0 && parent !== NONE) throw damaged();

    const [times, at] = flag === 0 ? [zones, row] : [suspects, suspect++];
    if (flag === ZoneFlag.clamped && !(times.start[at]! >= 0)) throw damaged();
    track.begin(sites[zones.site[row]!]!, times.start[at]!, zones.detail[row]);
    if (endThreads.has(zone)) track.noteEndThread(endThreads.get(zone)!);
    const lacks = rows.lacks[zone] ?? 0;
    if (laneThreads) {
      const thread = submits?.thread[row] ?? NONE;
      const time = lacks === Lacks.submit ? NaN : (submits?.start[row] ?? NaN);
      track.beginSubmit(time, laneThreads.has(thread) ? NONE : thread);
    }
    const submitEnd = lacks ? NaN : (submits?.end[row] ?? NaN);
    open.push({ position, hasStart: !Number.isNaN(times.start[at]), end: times.end[at]!, flag, submitEnd });
  }
  while (open.length > 0) leave();
}
