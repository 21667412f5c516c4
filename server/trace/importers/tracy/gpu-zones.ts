import { NONE, ZERO_NS } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { TrackBuilder } from '../../model/track-builder';
import { NO_TIME, STRING_INDEX, timeOrNaN, U8, U16, U32, U64 } from './fields';
import { getInt64 } from './payload';
import type { Reading } from './reading';
import { SINCE } from './version';

export const APIS = [
  undefined,
  'OpenGL',
  'Vulkan',
  'OpenCL',
  'Direct3D 12',
  'Direct3D 11',
  'Metal',
  'Custom',
  'CUDA',
  'Rocprof',
  'WebGPU',
];

/** Tenstorrent's fork gives its devices the first type that was free, which Tracy has since given to these. */
const TENSTORRENT_APIS = new Set<string | undefined>(['Metal', 'WebGPU']);
const TENSTORRENT_NAME = /^Device: \d+, /;
const TENSTORRENT_REMARK =
  "Tenstorrent's runtime posts its zones after they have run. " +
  "They line up with the CPU's only if the device's clock was synchronised with the host's.";

/** Contexts made through the C API have an owner too, but any thread may record on those. */
export const SINGLE_THREADED_APIS = new Set<string | undefined>(['OpenGL', 'Direct3D 11']);

/** Offsets in the records that begin and end a zone. From some version on, a query's id follows the end. */
enum Begin {
  cpuTime = 0,
  gpuTime = 8,
  location = 16,
  localThread = 21,
  size = 23,
}
enum End {
  cpuTime = 0,
  gpuTime = 8,
  size = 16,
}

/** A context becomes one track, however many threads recorded on it. Its CPU times may be no submissions. */
export function addGpuTrack(
  builder: TraceBuilder,
  name: string,
  api: number,
  index: number,
): { track: TrackBuilder; areSubmissions: boolean } {
  const isTenstorrent = TENSTORRENT_APIS.has(APIS[api]) && TENSTORRENT_NAME.test(name);
  const { remarks } = builder.notes;
  if (isTenstorrent && !remarks.includes(TENSTORRENT_REMARK)) remarks.push(TENSTORRENT_REMARK);
  const detail = isTenstorrent ? 'Tenstorrent' : APIS[api];
  const track = builder.addTrack({ name: name || `GPU context ${index}`, kind: 'gpu', detail });
  return { track, areSubmissions: !isTenstorrent };
}

export function readGpuZones(reading: Reading): void {
  const { payload, version, builder, strings, threads, locations } = reading;
  payload.place = 'its GPU zones';
  builder.notes.hasByteContextIds = true;
  builder.notes.allowsPostedZones = true;
  const hasAnnotations = version >= SINCE.gpuAnnotations;
  const siteOf = locations.sites('gpu');
  payload.skip(2 * U64); // totals

  payload.each((index) => {
    const owner = threads.byId(payload.key());
    payload.skip(U8); // calibrated
    const zoneCountHint = payload.hint(Begin.size + End.size);
    payload.skip(U32); // period, already applied
    const api = payload.u8();
    const name = strings.text(strings.readIndex());
    payload.skip(U64); // range of the counter, already applied
    if (hasAnnotations) payload.skipList(U64 + STRING_INDEX);

    const { track, areSubmissions } = addGpuTrack(builder, name, api, index);
    track.expect(zoneCountHint);
    payload.each(() => {
      const thread = threads.byId(payload.key());
      const recorder = thread === NONE && SINGLE_THREADED_APIS.has(APIS[api]) ? owner : thread;
      readTree(reading, track, siteOf, areSubmissions ? recorder : undefined);
    });

    if (!hasAnnotations) return;
    payload.each(() => {
      payload.skip(U16); // query
      builder.skip('GPU annotations', payload.skipList(2 * U64));
    });
  });
}

/**
 * As for CPU zones, but with a second chain of times and wider counts.
 * @param recorder Undefined where the CPU's times are no submissions.
 */
function readTree(
  { payload, version, threads }: Reading,
  track: TrackBuilder,
  siteOf: (location: number) => number,
  recorder: number | undefined,
): void {
  const { view } = payload;
  const endBytes = End.size + (version >= SINCE.gpuAnnotations ? U16 : 0);
  const unreadAbove: number[] = [];
  let unread = payload.count();
  let cpuTime = ZERO_NS;
  let gpuTime = ZERO_NS;
  while (unread > 0 || unreadAbove.length > 0) {
    if (unread > 0) {
      const at = payload.advance(Begin.size);
      cpuTime += getInt64(view, at + Begin.cpuTime);
      gpuTime += getInt64(view, at + Begin.gpuTime);
      const localThread = view.getUint16(at + Begin.localThread, true);
      track.begin(siteOf(view.getUint16(at + Begin.location, true)), timeOrNaN(gpuTime));
      if (recorder !== undefined)
        track.beginSubmit(cpuTime, localThread === 0 ? recorder : threads.byLocalIndex(localThread));
      unreadAbove.push(unread - 1);
      unread = payload.count();
    } else {
      const at = payload.advance(endBytes);
      cpuTime += getInt64(view, at + End.cpuTime);
      gpuTime += getInt64(view, at + End.gpuTime);
      if (recorder !== undefined) track.endSubmit(timeOrNaN(cpuTime));
      if (cpuTime === NO_TIME && gpuTime === NO_TIME) track.leaveOpen();
      else track.end(timeOrNaN(gpuTime));
      unread = unreadAbove.pop()!;
    }
  }
}
