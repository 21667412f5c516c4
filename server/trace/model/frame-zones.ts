/** Frames for a capture that marks them with a zone. */

import { ZoneFlag, type ZoneKind } from '../../protocol/capture';
import { firstIndex } from './search';
import { NONE, type FrameSet, type Trace, type Track } from './trace';

type Frames = FrameSet['frames'];

/** A frame is one turn of the program's loop, so a CPU zone marks it best. */
const KIND_PREFERENCE: ZoneKind[] = ['cpu', 'gpu', 'async'];

/** The number in `frame 12`, `Frame_12`, `Step#12` or `frame (12)`, or the `#` that stands for any. */
const TRAILING_NUMBER = /[ _#:=-]{0,3}[([]?(?:(\d{1,15})|#)[)\]]?$/;

export const FEWEST_ROUNDS = 10;

/** tracing-chrome puts a colon and a space after a name, even where no fields follow. */
const stemOf = (name: string): string => name.trimEnd().replace(/:$/, '').replace(TRAILING_NUMBER, '');

/** Frames from the outermost zone of the loop, if it is named `frame`, in any case and with or without a number. */
export function defaultFrames(trace: Trace): FrameSet | undefined {
  return framesOf(trace, 'Frames', (name) => stemOf(name).toLowerCase() === 'frame', true);
}

/** Frames from the zone with this name, at any depth. A number at its end may differ from frame to frame. */
export function framesOfZone(trace: Trace, name: string): FrameSet | undefined {
  const stem = stemOf(name);
  const exact = framesOf(trace, name, (each) => each === name, false);
  // A name that comes again and again is a zone of its own, and its number is no frame's.
  if (exact && exact.frames.length > 1) return exact;
  return framesOf(trace, stem || name, (each) => stemOf(each) === stem, false);
}

function framesOf(
  trace: Trace,
  name: string,
  matches: (name: string) => boolean,
  isTopLevelOnly: boolean,
): FrameSet | undefined {
  const isFrame = trace.sites.map((site) => matches(site.name));
  if (!isFrame.includes(true)) return undefined;
  const [best] = trace.tracks
    .map((track) => ({ track, rows: frameRows(track, isFrame, isTopLevelOnly) }))
    .filter(({ track, rows }) => rows.some((zone) => track.zones.flags[zone] === 0))
    .filter(
      ({ track, rows }) => !isTopLevelOnly || rows.length >= FEWEST_ROUNDS || isOutermost(track, rows[0]!),
    )
    .sort(
      (a, b) =>
        KIND_PREFERENCE.indexOf(a.track.kind) - KIND_PREFERENCE.indexOf(b.track.kind) ||
        b.rows.length - a.rows.length,
    );
  if (!best) return undefined;

  const { rows, track } = best;
  const { start, end, site, flags } = track.zones;
  const [, firstNumber = 1] = TRAILING_NUMBER.exec(trace.sites[site[rows[0]!]!]!.name) ?? [];
  const frames = {
    start: Float64Array.from(rows, (zone) => start[zone]!),
    end: Float64Array.from(rows, (zone) => end[zone]!),
    partial: Uint8Array.from(rows, (zone) => Number(flags[zone] !== 0)),
    length: rows.length,
  };
  const isPart = track.kind === 'cpu' && !isTopLevelOnly && isPartOfFrame(trace, frames);
  const launches = isTopLevelOnly ? undefined : framesOfLaunches(track, rows);
  return {
    name,
    firstNumber: Number(firstNumber),
    isFromZone: true,
    finalNumber: Number(firstNumber) + rows.length - 1,
    frames: launches ?? (isPart ? fromStartToStart(frames) : frames),
  };
}

/** A kernel runs long after the step that launched it, so its frames go from one launch to the next. */
function framesOfLaunches({ isInOrderStream, submits }: Track, rows: number[]): Frames | undefined {
  if (!isInOrderStream || !submits) return undefined;
  const launched = new Set(rows.map((zone) => submits.start[zone]!).filter(Number.isFinite));
  const start = Float64Array.from(launched).sort();
  const { length } = start;
  return length < 2
    ? undefined
    : fromStartToStart({ start, end: start, partial: new Uint8Array(length), length });
}

/** Whether most GPU work is submitted between these zones, as where they are only the last stage of a step. */
function isPartOfFrame({ tracks }: Trace, frames: Frames): boolean {
  let [insideNs, betweenNs] = [0, 0];
  for (const { zones, submits } of tracks.filter(({ kind }) => kind === 'gpu'))
    submits?.start.forEach((time, zone) => {
      const row = firstIndex(0, frames.length, (each) => frames.start[each]! > time) - 1;
      if (row === NONE || row === frames.length - 1 || zones.flags[zone] !== 0) return;
      if (time < frames.end[row]!) insideNs += zones.end[zone]! - zones.start[zone]!;
      else betweenNs += zones.end[zone]! - zones.start[zone]!;
    });
  return betweenNs > insideNs;
}

function fromStartToStart(frames: Frames): Frames {
  const end = frames.end.map((time, row) => frames.start[row + 1] ?? time);
  return { ...frames, end, partial: frames.partial.with(-1, 1) };
}

const isOutermost = ({ zones: { parent, flags } }: Track, zone: number): boolean =>
  parent[zone] === NONE || flags[parent[zone]!] === ZoneFlag.open;

/** Whether a zone is likely to be around the whole loop, as one in `main` is. */
const spansRun = ({ zones, startNs, endNs }: Track, zone: number): boolean =>
  zones.end[zone]! - zones.start[zone]! > (endNs - startNs) / 2;

/** In order of time. A zone that was left open hides no frames, though they are nested in it. */
function frameRows(track: Track, isFrame: boolean[], isTopLevelOnly: boolean): number[] {
  const { zones } = track;
  const { start, site, parent, flags } = zones;
  const rows: number[] = [];
  let hiddenBelow = NONE;
  for (let zone = 0; zone < zones.length; zone++) {
    if (hiddenBelow !== NONE && parent[zone]! >= hiddenBelow) continue;
    const matches = isFrame[site[zone]!]!;
    if (matches) rows.push(zone);
    hiddenBelow =
      (matches || (isTopLevelOnly && !spansRun(track, zone))) && flags[zone] !== ZoneFlag.open ? zone : NONE;
  }
  return rows.sort((a, b) => start[a]! - start[b]! || a - b);
}
