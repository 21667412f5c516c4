/** A trace as Chrome JSON, one event to a line. Each track is a thread, numbered from 1. */

import { ZoneFlag, type Nanoseconds } from '../protocol/capture';
import { EXPORTED } from '../trace/importers/chrome/producers';
import { NONE, type FrameSet, type Trace, type Track } from '../trace/model/trace';
import { sectionNotes } from '../trace/queries/section-notes';

const PROCESS = 1;
/** The format's `dur` for a zone that never ended. */
const UNFINISHED_NS = -1000;
/** For a section that has no duration. Its argument `excluded` says why. */
const UNTRUSTED_NS = -1;

interface Event {
  ph: string;
  name?: string;
  cat?: string;
  tid?: number;
  /** Microseconds. */
  ts?: number;
  dur?: number;
  [other: string]: unknown;
}

/** The shortest decimal that JSON has for this is exact to the nanosecond, for the first 11 days. */
const microseconds = (ns: Nanoseconds): number => Math.round(ns) / 1000;

export function* chromeLines(trace: Trace): Iterable<string> {
  yield '{"displayTimeUnit":"ns","traceEvents":[';
  yield JSON.stringify({ ph: 'M', name: 'process_name', pid: PROCESS, args: { name: trace.program ?? '' } });
  for (const event of events(trace)) yield `,${JSON.stringify({ pid: PROCESS, ...event })}`;
  yield ']}';
}

function* events(trace: Trace): Iterable<Event> {
  for (const [index, track] of trace.tracks.entries()) {
    const tid = index + 1;
    if (track.kind === 'async') yield* asyncEvents(trace, track, tid);
    else {
      yield threadName(tid, track.name);
      yield* zoneEvents(trace, track, tid);
    }
  }
  yield* submitEvents(trace);
  for (const set of trace.frameSets) yield* frameEvents(set);
}

const threadName = (tid: number, name: string): Event => ({
  ph: 'M',
  name: 'thread_name',
  tid,
  args: { name },
});

function eventOf(ph: string, trace: Trace, { zones, kind }: Track, zone: number, tid: number): Event {
  const site = trace.sites[zones.site[zone]!]!;
  const place = site.file && { src_file: site.file, src_line: site.line, src_func: site.function };
  const args = { ...place, ...sectionNotes(trace, zones, zone) };
  return {
    ph,
    name: site.name,
    cat: EXPORTED[site.role ?? kind],
    tid,
    ts: microseconds(zones.start[zone]!),
    args,
  };
}

function* zoneEvents(trace: Trace, track: Track, tid: number): Iterable<Event> {
  const { start, end, flags, length } = track.zones;
  for (let zone = 0; zone < length; zone++) {
    const event = eventOf('X', trace, track, zone, tid);
    // A clamped zone's times are false, but they are what the capture recorded.
    if (flags[zone] === 0 || flags[zone] === ZoneFlag.clamped)
      event.dur = microseconds(end[zone]! - start[zone]!);
    else event.dur = microseconds(flags[zone] === ZoneFlag.open ? UNFINISHED_NS : UNTRUSTED_NS);
    yield event;
  }
}

/** A zone shares the id of its outermost ancestor, which is how the format nests them. */
function* asyncEvents(trace: Trace, track: Track, tid: number): Iterable<Event> {
  const { end, parent, flags, length } = track.zones;
  const path: { zone: number; begin: Event }[] = [];
  function* leaveUpTo(ancestor: number): Iterable<Event> {
    while (path.length > 0 && path.at(-1)!.zone !== ancestor) {
      const { zone, begin } = path.pop()!;
      if (flags[zone] === 0) yield { ...begin, ph: 'e', ts: microseconds(end[zone]!), args: undefined };
    }
  }
  for (let zone = 0; zone < length; zone++) {
    yield* leaveUpTo(parent[zone]!);
    const begin = { ...eventOf('b', trace, track, zone, tid), id: `${tid}.${path[0]?.zone ?? zone}` };
    path.push({ zone, begin });
    yield begin;
  }
  yield* leaveUpTo(NONE);
}

/** A flow to each GPU zone from where it was submitted, which decides its frame. */
function* submitEvents({ tracks, threads }: Trace): Iterable<Event> {
  const tids = new Map(tracks.map(({ thread }, index) => [thread, index + 1]));
  let id = 0;
  for (const [index, { kind, submits, zones }] of tracks.entries()) {
    if (kind !== 'gpu' || !submits) continue;
    for (let zone = 0; zone < zones.length; zone++) {
      if (Number.isNaN(submits.start[zone])) continue;
      const thread = submits.thread[zone]!;
      if (!tids.has(thread)) {
        tids.set(thread, tracks.length + 1 + tids.size);
        yield threadName(tids.get(thread)!, threads[thread]?.name ?? '');
      }
      const flow = { name: 'submit', cat: EXPORTED.gpu, id: ++id };
      yield { ph: 's', ...flow, tid: tids.get(thread), ts: microseconds(submits.start[zone]!) };
      yield { ph: 'f', ...flow, tid: index + 1, ts: microseconds(zones.start[zone]!), bp: 'e' };
    }
  }
}

/** Start-up and shutdown are left out: they can be hours long. */
function* frameEvents({ name, firstNumber, frames }: FrameSet): Iterable<Event> {
  const { start, end, partial } = frames;
  const last = partial.lastIndexOf(0);
  for (let row = Math.max(0, partial.indexOf(0)); row <= last; row++) {
    const cat = partial[row] ? EXPORTED.partialFrame : EXPORTED.frame;
    const [ts, dur] = [microseconds(start[row]!), microseconds(end[row]! - start[row]! || 0)];
    yield { ph: 'i', s: 'p', name, cat, id: firstNumber + row, ts, dur };
  }
}
