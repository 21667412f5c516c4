import { ZoneFlag, type Nanoseconds } from '../../protocol/capture';
import type { Budget } from './limits';
import { TableBuilder } from './table';
import { NONE, SUSPECTS, type Track, type Zones } from './trace';

/**
 * Gives each flagged zone a place to be drawn, and returns the times that it had.
 *
 * A start that can be believed stays. Otherwise the zone stands where the CPU recorded it, but behind the
 * work recorded before it, which the GPU may still have been running. An open zone lasts to the end of
 * the capture; any other as long as its recording took, or as its children need. A clamped zone
 * stays as it is.
 */
export function placeSuspects(
  zones: Zones,
  submits: Track['submits'],
  captureEndNs: Nanoseconds,
  budget: Budget,
): Track['suspects'] {
  const { start, end, parent, flags } = zones;
  const suspects = new TableBuilder(SUSPECTS, budget);

  /** Walks up from `last` to `ancestor`, and returns the time from which the next child of that has room. */
  function leaveSubtrees(last: number, ancestor: number): Nanoseconds {
    let roomFrom = ancestor === NONE ? 0 : start[ancestor]!;
    for (let zone = last; zone !== ancestor; zone = parent[zone]!) {
      const above = parent[zone]!;
      if (above !== NONE && flags[above] !== 0) end[above] = Math.max(end[above]!, end[zone]!);
      roomFrom = flags[zone] === ZoneFlag.open ? start[zone]! : end[zone]!;
    }
    return roomFrom;
  }

  for (let zone = 0; zone < zones.length; zone++) {
    const roomFrom = leaveSubtrees(zone - 1, parent[zone]!);
    if (flags[zone] === 0) continue;
    suspects.push({ zone, start: start[zone]!, end: end[zone]! });
    if (flags[zone] === ZoneFlag.clamped) continue;

    const submitStart = usable(submits?.start[zone]) ?? 0;
    const submitNs = usable((submits?.end[zone] ?? NaN) - submitStart) ?? 0;
    const from = usable(start[zone]) ?? Math.max(submitStart, roomFrom);
    start[zone] = from;
    end[zone] = flags[zone] === ZoneFlag.open ? Math.max(from, captureEndNs) : from + submitNs;
  }
  leaveSubtrees(zones.length - 1, NONE);
  return suspects.finish();
}

const usable = (time = NaN): Nanoseconds | undefined => (time >= 0 ? time : undefined);
