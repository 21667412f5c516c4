import { bisectRight, least } from 'd3';
import type { TimeRange, Viewport, ViewportRow, ZoneRef, ZoneSite } from '../../server/protocol/capture';
import type { Layout } from './layout';
import { distance, type TimeScale } from './time-range';

/** A zone a pixel wide must still be easy to hit. */
export const HIT_RADIUS = 3;

/** One entry of a loaded row. */
export interface DrawnZone extends ZoneRef, TimeRange {
  row: number;
  siteId: number;
  site: ZoneSite;
  label: string;
  count: number;
  flags: number;
}

/** Of sorted times: the index of the last one up to `timeNs` and that of the next, as far as they exist. */
export function indicesAround(times: ArrayLike<number>, timeNs: number): number[] {
  const after = bisectRight(times, timeNs);
  return [after - 1, after].filter((index) => index >= 0 && index < times.length);
}

/** The entry that holds `timeNs`, or else the closest one. */
export function nearestZone(viewport: Viewport, row: ViewportRow, timeNs: number): DrawnZone | undefined {
  const zones = indicesAround(row.start, timeNs).map((index) => drawnZone(viewport, row, index));
  return least(zones, (zone) => distance(zone, timeNs));
}

/** `y` counts from the top of the scrolled content. */
export function zoneAt(
  viewport: Viewport,
  layout: Layout,
  scale: TimeScale,
  x: number,
  y: number,
): DrawnZone | undefined {
  // In a pool's lane, several tracks may share a row.
  const wanted = new Map(layout.rowsBetween(y, y).map(({ track, firstRow }) => [track, firstRow]));
  const timeNs = scale.toTime(x);
  const hitIn = (rows: ViewportRow[] = []): DrawnZone | undefined => {
    const zones = rows
      .filter(({ track, row }) => wanted.get(track) === row)
      .flatMap((row) => nearestZone(viewport, row, timeNs) ?? []);
    const zone = least(zones, (each) => distance(each, timeNs));
    return zone && distance(zone, timeNs) <= HIT_RADIUS * scale.nsPerPixel ? zone : undefined;
  };
  // Matches are drawn over the rest.
  return hitIn(viewport.matches) ?? hitIn(viewport.rows);
}

function drawnZone(viewport: Viewport, row: ViewportRow, index: number): DrawnZone {
  const siteId = row.site[index]!;
  const site = viewport.sites[siteId]!;
  return {
    track: row.track,
    row: row.row,
    zone: row.zone[index]!,
    startNs: row.start[index]!,
    endNs: row.end[index]!,
    siteId,
    site,
    label: row.overrides[index]?.name ?? site.name,
    count: row.count[index]!,
    flags: row.flags[index]!,
  };
}
