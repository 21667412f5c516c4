import { type Nanoseconds, ZoneFlag } from '../../../protocol/capture';
import { NONE } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { TrackBuilder } from '../../model/track-builder';
import type { EndThreads } from './end-threads';
import type { Pairing } from './pairing';
import { Uncertainty } from './pairing/gpu-events';
import { treeOf } from './pairing/nesting';

/** @param areSubmissions Whether the CPU's times say when the work was recorded. */
export function fillGpuTrack(
  track: TrackBuilder,
  pairing: Pairing,
  endThreads: EndThreads,
  areSubmissions: boolean,
): void {
  const { pairs, leaks } = pairing;
  const { site, thread, cpu, gpu } = pairs.gpuEvents;
  const { begins, parent } = treeOf(pairing);

  const isTrusted = (begin: number): boolean =>
    pairs.uncertainty[begin] === Uncertainty.none && pairs.durationOf(begin) >= 0;
  function leave(begin: number): void {
    const end = pairs.partner[begin]!;
    // The GPU gets the zone only once its begin and its end are recorded, in whichever order.
    if (areSubmissions && (end !== NONE || leaks.has(begin)))
      track.endSubmit(end === NONE ? cpu[begin]! : Math.max(cpu[begin]!, cpu[end]!));
    if (end === NONE && pairing.mayLackTimestamp(begin)) track.end(NaN);
    else if (end === NONE) track.leaveOpen();
    else if (pairs.uncertainty[begin] !== Uncertainty.none && pairs.durationOf(begin) >= 0)
      track.endFlagged(NaN, ZoneFlag.unpaired);
    else track.end(gpu[end]!);
  }

  track.expect(begins.length);
  let innermost = NONE;
  for (const begin of begins) {
    for (; innermost !== parent[begin]; innermost = parent[innermost]!) leave(innermost);
    innermost = begin;
    track.begin(site[begin]!, gpu[begin]!);
    if (areSubmissions) track.beginSubmit(cpu[begin]!, thread[begin]!);
    const other = isTrusted(begin) ? endThreads.otherThread(begin, pairs.partner[begin]!) : undefined;
    if (other !== undefined) track.noteEndThread(other);
  }
  for (; innermost !== NONE; innermost = parent[innermost]!) leave(innermost);
}

/** Zones that began before an on-demand connection have ended by this time after it. */
const CONNECTING_NS = 250e6;

export function addStrayEnds(
  builder: TraceBuilder,
  pairing: Pairing,
  connectedNs: Nanoseconds = -Infinity,
): void {
  const { partner, gpuEvents } = pairing.pairs;
  const { site, thread, cpu, length } = gpuEvents;
  let lastThread = NONE;
  for (let row = 0; row < length; row++) {
    if (thread[row] !== NONE) lastThread = thread[row]!;
    if (site[row] !== NONE || partner[row] !== NONE || pairing.mayLackTimestamp(row)) continue;
    // An early end belongs to a zone that began before the connection. Without a thread, it is not reported as a fault.
    const isEarly = cpu[row]! < connectedNs + CONNECTING_NS;
    builder.strayEnds.push({ time: cpu[row]!, thread: isEarly ? NONE : lastThread, name: 0 });
  }
}
