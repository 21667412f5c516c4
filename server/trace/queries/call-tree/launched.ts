import { NONE, type Trace } from '../../model/trace';
import { forEachLaunchingCall } from '../gpu-work/launches';
import { ALL_TIME } from '../statistics/sections';
import { ROOT, type Selection, type Stacks } from './stacks';

/**
 * For each stack, the GPU work that calls inside it launched. Nothing if the capture links none to these tracks.
 * @param rowsByTrack For each section of the CPU's tracks, its stack.
 */
export function launchedByStack(
  trace: Trace,
  { range, frames }: Selection,
  { parent, length }: Stacks,
  rowsByTrack: Map<number, Uint32Array>,
): Float64Array | undefined {
  const totals = new Float64Array(length);
  forEachLaunchingCall(trace, range ?? frames ?? ALL_TIME, [...rowsByTrack.keys()], (track, call, workNs) => {
    const rows = rowsByTrack.get(track)!;
    while (call !== NONE && rows[call] === ROOT) call = trace.tracks[track]!.zones.parent[call]!;
    if (call !== NONE) totals[rows[call]!]! += workNs;
  });
  for (let row = length - 1; row > ROOT; row--) totals[parent[row]!]! += totals[row]!;
  return totals[ROOT]! > 0 ? totals : undefined;
}
