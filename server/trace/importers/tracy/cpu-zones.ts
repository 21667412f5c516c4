import { NONE, ZERO_NS } from '../../model/trace';
import type { TrackBuilder } from '../../model/track-builder';
import { CALL_STACK, NO_TIME, toRgb, U64 } from './fields';
import type { MessageRows } from './messages';
import { getInt64, type Payload } from './payload';
import type { Reading } from './reading';
import type { Samples } from './samples';
import { cpuTrackHeading } from './threads';
import { SINCE } from './version';

/** Offsets in the record that begins a zone. It is read in one step, as most of a large file is these. */
enum Begin {
  location = 0,
  start = 2,
  extra = 10,
  childCount = 14,
  size = 18,
}

/** The rows of the trace's details that hold the file's "extras". Extra 0 is none. */
interface Extras {
  firstRow: number;
  count: number;
}

export function readCpuZones(reading: Reading, messageRows: MessageRows, samples: Samples): void {
  const { payload, version, builder, threads, locations } = reading;
  payload.place = 'its CPU zones';
  const extras = readExtras(reading);
  const siteOf = locations.sites('cpu');
  payload.skip(2 * U64); // totals

  payload.each(() => {
    const id = payload.key();
    const thread = threads.byId(id);
    const zoneCountHint = payload.hint(Begin.size + U64);
    payload.skip(U64); // count of kernel samples
    const isFiber = payload.u8() !== 0;
    const groupHint = version >= SINCE.threadGroups ? payload.u32() | 0 : 0;

    const rootCount = payload.u32();
    if (rootCount > 0) {
      const named = { id: String(id), name: threads.name(id) };
      const track = builder.addTrack(cpuTrackHeading(named, thread, isFiber, groupHint));
      track.expect(zoneCountHint);
      readTree(payload, track, rootCount, siteOf, extras);
    }

    payload.each(() => {
      const row = messageRows.get(payload.key());
      if (row !== undefined) builder.messages.columns.thread[row] = thread;
    });
    samples.readThread(rootCount > 0 ? thread : NONE);
  });
}

function readExtras({ payload, builder, strings }: Reading): Extras {
  const firstRow = builder.details.length;
  payload.each(() => {
    payload.skip(CALL_STACK);
    builder.details.push({
      text: strings.readIndex(),
      name: strings.readIndex(),
      color: toRgb(payload.u24()),
    });
  });
  return { firstRow, count: builder.details.length - firstRow };
}

/** A zone's end comes after its children. Nesting has no bound, so this keeps a stack of its own. */
function readTree(
  payload: Payload,
  track: TrackBuilder,
  rootCount: number,
  siteOf: (location: number) => number,
  extras: Extras,
): void {
  const { view } = payload;
  const unreadAbove: number[] = [];
  let unread = rootCount;
  let time = ZERO_NS;
  while (unread > 0 || unreadAbove.length > 0) {
    if (unread > 0) {
      const at = payload.advance(Begin.size);
      const site = siteOf(view.getUint16(at + Begin.location, true));
      time += getInt64(view, at + Begin.start);
      const extra = view.getUint32(at + Begin.extra, true);
      if (extra !== 0 && extra >= extras.count) throw payload.fault('a zone whose text is missing');
      track.begin(site, time, extra === 0 ? 0 : extras.firstRow + extra);
      unread--;
      const childCount = view.getUint32(at + Begin.childCount, true);
      if (childCount > 0) {
        unreadAbove.push(unread);
        unread = childCount;
        continue;
      }
    } else {
      unread = unreadAbove.pop()!;
    }
    time += payload.i64();
    if (time === NO_TIME) track.leaveOpen();
    else track.end(time);
  }
}
