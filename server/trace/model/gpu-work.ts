/** What the device did, and which call asked for it. */

import type { ZoneRef } from '../../protocol/capture';
import { firstIndex } from './search';
import { NONE, type Trace, type Track } from './trace';

/** Whether a zone's time is time in which the device worked. An annotation's and a wait's is not. */
export const isGpuWork = ({ sites }: Trace, { kind, zones }: Track, zone: number): boolean =>
  kind === 'gpu' && sites[zones.site[zone]!]!.role === undefined;

/** The innermost CPU zone in which a GPU zone was launched or recorded, if the capture links the two. */
export function launchOf({ tracks }: Trace, { track, zone }: ZoneRef): ZoneRef | undefined {
  const { submits } = tracks[track]!;
  const thread = submits?.thread[zone] ?? NONE;
  const launcher = tracks.findIndex((each) => each.kind === 'cpu' && each.thread === thread);
  if (!submits || launcher === NONE) return undefined;

  const time = submits.start[zone]!;
  const { start, end, parent, flags, length } = tracks[launcher]!.zones;
  let call = firstIndex(0, length, (row) => start[row]! > time) - 1;
  while (call !== NONE && !(flags[call] === 0 && end[call]! >= time)) call = parent[call]!;
  return call === NONE ? undefined : { track: launcher, zone: call };
}
