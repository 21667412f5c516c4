import type { Nanoseconds, TimeRange } from '../../../protocol/capture';
import { NONE, ZERO_NS, type Zones } from '../../model/trace';

/** From the earliest start to the latest end. GPU zones need be in no order, so all are looked at. */
export function extentOf({ start, end, length }: Zones): TimeRange {
  let startNs = start[0] ?? 0;
  let endNs = startNs;
  for (let zone = 0; zone < length; zone++) {
    startNs = Math.min(startNs, start[zone]!);
    endNs = Math.max(endNs, end[zone]!);
  }
  return { startNs, endNs };
}

/** The total time of the outermost zones that can be trusted. */
export function busyTimeOf({ start, end, parent, flags, length }: Zones): Nanoseconds {
  let busyNs = ZERO_NS;
  for (let zone = 0; zone < length; zone++) {
    const isOutermost = parent[zone] === NONE || flags[parent[zone]!] !== 0;
    if (isOutermost && flags[zone] === 0) busyNs += end[zone]! - start[zone]!;
  }
  return busyNs;
}
