import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import { NONE, type Zones } from '../model/trace';
import { zonesDuring } from './spans';

/** An unbroken part of a thread's time that no child zone covers. */
export interface Segment extends TimeRange {
  /** Whose self time it is. `NONE` outside any zone. */
  zone: number;
  /** The child that ends it, or `NONE`. */
  next: number;
}

/** Cuts a span of one thread into segments, in order, and keeps those of some length. A zone without children is not cut. */
export function segmentsOf(zones: Zones, span: TimeRange, leastNs: Nanoseconds = 0): Segment[] {
  const { start, end, parent } = zones;
  const segments: Segment[] = [];
  const open: number[] = [];
  let nowNs = span.startNs;

  function advance(untilNs: Nanoseconds, next: number): void {
    const zone = open.at(-1) ?? NONE;
    const isLeaf = zone !== NONE && parent[zone + 1] !== zone;
    const startNs = isLeaf ? start[zone]! : nowNs;
    const endNs = isLeaf ? end[zone]! : Math.min(untilNs, span.endNs);
    if (endNs - startNs > leastNs) segments.push({ startNs, endNs, zone, next });
    nowNs = Math.max(nowNs, endNs);
  }
  function closeUpTo(ancestor: number): void {
    for (; (open.at(-1) ?? NONE) > ancestor; open.pop()) advance(end[open.at(-1)!]!, NONE);
  }

  for (const zone of zonesDuring(zones, span)) {
    closeUpTo(parent[zone]!);
    advance(start[zone]!, zone);
    open.push(zone);
  }
  closeUpTo(NONE);
  advance(span.endNs, NONE);
  return segments;
}
