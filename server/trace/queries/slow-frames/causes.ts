import type { Nanoseconds, TimeRange } from '../../../protocol/capture';
import type { Cause } from '../../../protocol/outliers';
import type { FrameModel, ZoneCosts } from '../../frames/frame-model';
import { medianOf, sumOf } from '../../frames/medians';
import { siteOf } from '../../frames/spans';
import { sampledCodeIn } from './sampled-code';

const MOST_CAUSES = 5;
/** What explains this share of the excess is its main cause. */
export const MAIN_SHARE = 0.5;
/** A cause is named only if it explains this share of the excess. */
const LEAST_CAUSE_SHARE = 0.02;
/**
 * Samples are shown only if there are `count` of them and they account for `ofExcess` of the excess. A function needs
 * `share` of them.
 */
const LEAST_SAMPLED = { count: 5, ofExcess: 0.5, share: 0.1 };
const MOST_SAMPLED_FUNCTIONS = 3;

export const excessOf = (causes: Cause[]): Nanoseconds => sumOf(causes.map(({ excessNs }) => excessNs));

/** The zones with more self time than in the median of the `usual` frames. */
export function grownZones({ trace }: FrameModel, costs: ZoneCosts, usual: ZoneCosts[]): Cause[] {
  const grown: Cause[] = [];
  for (const [key, { selfNs, section }] of costs) {
    const excessNs = selfNs - medianOf(usual.map((each) => each.get(key)?.selfNs ?? 0));
    const { name, file, line } = trace.sites[siteOf(trace, section)]!;
    const { kind } = trace.tracks[section.track]!;
    if (excessNs > 0) grown.push({ zone: name, kind, excessNs, file, line, section });
  }
  return grown;
}

/** The causes that are worth naming, the largest first. */
export const leadingCauses = (causes: Cause[], excessNs: Nanoseconds): Cause[] =>
  causes
    .filter((cause) => cause.excessNs >= LEAST_CAUSE_SHARE * excessNs)
    .sort((a, b) => b.excessNs - a.excessNs)
    .slice(0, MOST_CAUSES);

/** The functions that ran in a cause's zone during a frame, where they can explain it. */
export function sampledIn(
  { trace }: FrameModel,
  { section, excessNs }: Cause,
  frame: TimeRange,
): Cause['sampled'] {
  const code = sampledCodeIn(trace, section, frame);
  if (!code || code.sampleCount < LEAST_SAMPLED.count || code.sampledNs < LEAST_SAMPLED.ofExcess * excessNs)
    return undefined;
  const leading = code.functions.filter(({ share }) => share >= LEAST_SAMPLED.share);
  return leading.length > 0 ? leading.slice(0, MOST_SAMPLED_FUNCTIONS) : undefined;
}

/** What grew on a thread that draws the frames, if that is why their own thread had nothing to do. */
export function stallOf(
  model: FrameModel,
  { typicalRows, excessNs }: { typicalRows: number[]; excessNs: Nanoseconds },
  ownGrowth: Cause[],
  slowCostsOn: (track: number) => ZoneCosts,
): Cause[] {
  const idleNs = excessNs - excessOf(ownGrowth);
  if (idleNs < MAIN_SHARE * excessNs) return [];
  for (const track of model.laterTracks) {
    const usual = typicalRows.map((each) => model.costsOn(track, each));
    const grown = grownZones(model, slowCostsOn(track), usual);
    if (excessOf(grown) >= MAIN_SHARE * idleNs)
      return grown.map((cause) => ({ ...cause, thread: model.trace.tracks[track]!.name }));
  }
  return [];
}
