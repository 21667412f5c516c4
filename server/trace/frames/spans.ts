/** Looking up one thread's zones by time. A thread records its zones in order of start. */

import { type Nanoseconds, type TimeRange, type ZoneRef, ZoneFlag } from '../../protocol/capture';
import type { FrameSpan } from '../../protocol/outliers';
import { firstIndex } from '../model/search';
import { NONE, type FrameSet, type Trace, type Zones } from '../model/trace';
import { nearestTrusted } from '../model/tree';

export const lengthOf = ({ startNs, endNs }: TimeRange): Nanoseconds => endNs - startNs;

export const middleOf = ({ startNs, endNs }: TimeRange): Nanoseconds => (startNs + endNs) / 2;

export const overlapOf = (a: TimeRange, b: TimeRange): Nanoseconds =>
  Math.max(0, Math.min(a.endNs, b.endNs) - Math.max(a.startNs, b.startNs));

/** The time of one row of a table of zones, frames or submissions. */
export function spanAt({ start, end }: { start: Float64Array; end: Float64Array }, row: number): TimeRange {
  return { startNs: start[row]!, endNs: end[row]! };
}

export function frameSpanAt({ frames, firstNumber }: FrameSet, row: number): FrameSpan {
  return { number: firstNumber + row, ...spanAt(frames, row) };
}

export const spanOf = ({ tracks }: Trace, { track, zone }: ZoneRef): TimeRange =>
  spanAt(tracks[track]!.zones, zone);

export const siteOf = ({ tracks }: Trace, { track, zone }: ZoneRef): number =>
  tracks[track]!.zones.site[zone]!;

export const firstZoneFrom = ({ start, length }: Zones, timeNs: Nanoseconds): number =>
  firstIndex(0, length, (zone) => start[zone]! >= timeNs);

/**
 * Only leaked zones nest deeper than this. Following them all would cost each frame time for all the frames before
 * it.
 */
const MOST_AROUND = 64;

/**
 * The trustworthy zones that began before a time and end after it, the innermost first. Of very many, it
 * stops at one that lasts to `untilNs`: up to then, those outside it have no self time.
 */
export function zonesAround(zones: Zones, timeNs: Nanoseconds, untilNs = timeNs): number[] {
  const { end, parent } = zones;
  const around: number[] = [];
  let zone = nearestTrusted(zones, firstZoneFrom(zones, timeNs) - 1);
  for (; zone !== NONE; zone = nearestTrusted(zones, parent[zone]!)) {
    if (end[zone]! > timeNs) around.push(zone);
    if (around.length >= MOST_AROUND && end[zone]! >= untilNs) break;
  }
  return around;
}

/** The trustworthy zones that overlap a span, each after its parent. */
export function zonesDuring(zones: Zones, { startNs, endNs }: TimeRange): number[] {
  const { start, flags, length } = zones;
  const during = zonesAround(zones, startNs, endNs).reverse();
  for (let zone = firstZoneFrom(zones, startNs); zone < length && start[zone]! < endNs; zone++) {
    if (flags[zone] === 0) during.push(zone);
  }
  return during;
}

/** The time in which a track has events. An open zone is drawn to the capture's end, but has none there. */
export function extentOf({ start, end, flags, length }: Zones): TimeRange {
  let startNs = start[0] ?? 0;
  let endNs = startNs;
  // GPU zones need be in no order.
  for (let zone = 0; zone < length; zone++) {
    startNs = Math.min(startNs, start[zone]!);
    endNs = Math.max(endNs, flags[zone] === ZoneFlag.open ? start[zone]! : end[zone]!);
  }
  return { startNs, endNs };
}
