import type { ZoneChange } from '../../../protocol/comparison';
import type { Trace } from '../../model/trace';
import { compareMeasurements } from './comparison';
import { type Measurements, zoneKey } from './measurements';

/** What changed in the zones of `trace`, which `next` measures, by the `zoneKey` that they have there. */
export function changesByKey(
  base: Measurements,
  next: Measurements,
  trace: Trace,
  stable: (name: string) => string,
): Map<string, ZoneChange> {
  const places = new Map<string, Set<string>>();
  const waits = new Set<string>();
  for (const { kind, name, file, line, role } of trace.sites) {
    const key = zoneKey({ kind, name: stable(name) });
    places.set(key, (places.get(key) ?? new Set<string>()).add(`${file ?? ''}:${line ?? ''}`));
    if (role === 'wait') waits.add(key);
  }

  const changes = new Map<string, ZoneChange>();
  for (const zone of compareMeasurements(base, next).zones) {
    if (zone.verdict === 'same' || zone.verdict === 'removed') continue;
    // Totals call every zone a CPU zone.
    const key = next.zones.has(zoneKey(zone)) ? zoneKey(zone) : zoneKey({ ...zone, kind: 'cpu' });
    const mayBeWait = next.zones.get(key)?.mayBeWait ?? false;
    changes.set(key, { ...zone, places: places.get(key)?.size ?? 1, isWait: waits.has(key), mayBeWait });
  }
  return changes;
}
