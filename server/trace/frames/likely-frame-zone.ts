/** Guesses which zone is the frame in a capture that marks none. The guess is only offered to the user. */

import type { Nanoseconds } from '../../protocol/capture';
import { FEWEST_ROUNDS } from '../model/frame-zones';
import type { Trace, Track } from '../model/trace';
import { deviationOf, differences, medianOf } from './medians';

/** The word must be in a function's own name, and not only in its class's. */
const SOUNDS_LIKE_LOOP = /(?:frame|loop|tick|update|render(?!er)|draw|step|iteration)(?!\w*::)/i;
/** A loop's rounds come at a rate that a renderer may have, and vary by at most this share. */
const STEADY = { fromNs: 1e6, toNs: 200e6, deviation: 0.15 };
const LEAST_SHARE = { named: 0.25, other: 0.9 };
const SAMPLED_SECTIONS = 200;

interface Candidate {
  site: number;
  totalNs: Nanoseconds;
  /** Of its first sections. */
  starts: Nanoseconds[];
}

/** One that is named so must be steady, or take a quarter of the time. Any other must be steady, and fill the capture. */
export function likelyFrameZone({ tracks, sites, startNs, endNs }: Trace): string | undefined {
  const isLikely = (each: Candidate): boolean => {
    const share = each.totalNs / (endNs - startNs);
    return SOUNDS_LIKE_LOOP.test(sites[each.site]!.name)
      ? share > LEAST_SHARE.named || isSteady(each)
      : share > LEAST_SHARE.other && isSteady(each);
  };
  const [best] = tracks
    .filter(({ kind }) => kind === 'cpu')
    .flatMap(candidatesOn)
    .filter((each) => each.starts.length >= FEWEST_ROUNDS && isLikely(each))
    .sort((a, b) => b.totalNs - a.totalNs);
  return best && sites[best.site]!.name;
}

function candidatesOn({ zones: { start, end, site, flags, length } }: Track): Candidate[] {
  const bySite: Candidate[] = [];
  for (let zone = 0; zone < length; zone++) {
    if (flags[zone] !== 0) continue;
    const candidate = (bySite[site[zone]!] ??= { site: site[zone]!, totalNs: 0, starts: [] });
    candidate.totalNs += end[zone]! - start[zone]!;
    if (candidate.starts.length < SAMPLED_SECTIONS) candidate.starts.push(start[zone]!);
  }
  return Object.values(bySite);
}

function isSteady({ starts }: Candidate): boolean {
  const periods = differences(starts, 1);
  const usualNs = medianOf(periods);
  return (
    usualNs >= STEADY.fromNs && usualNs <= STEADY.toNs && deviationOf(periods) <= STEADY.deviation * usualNs
  );
}
