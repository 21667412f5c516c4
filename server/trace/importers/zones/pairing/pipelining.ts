import type { Nanoseconds } from '../../../../protocol/capture';
import { NONE } from '../../../model/trace';
import type { Pairs } from './halves';

/** Where zones overlap without nesting, as when the GPU begins a pass before the last has drained. */
export interface Pipelining {
  sites: Set<number>;
  /** An end that follows a begin within this time may be that of an earlier zone. */
  reachNs: Nanoseconds;
}

/** The next overlap may be somewhat longer than the longest seen. */
const MARGIN = 1.25;

export function pipeliningOf(
  pairs: Pairs,
  gpuOrder: Uint32Array,
  isWitness: (begin: number) => boolean = () => true,
): Pipelining {
  const { site, gpu } = pairs.halves;
  const sites = new Set<number>();
  let reachNs = 0;
  const running: number[] = [];
  const endOf = (begin: number): Nanoseconds => gpu[pairs.partner[begin]!]!;
  for (const row of gpuOrder) {
    if (site[row] === NONE || !(pairs.durationOf(row) > 0) || !isWitness(row)) continue;
    while (running.length > 0 && endOf(running.at(-1)!) < endOf(row)) {
      const earlier = running.pop()!;
      if (endOf(earlier) <= gpu[row]! || gpu[earlier] === gpu[row]) continue;
      sites.add(site[earlier]!).add(site[row]!);
      reachNs = Math.max(reachNs, MARGIN * (endOf(earlier) - gpu[row]!));
    }
    running.push(row);
  }
  return { sites, reachNs };
}
