import type { Nanoseconds } from '../../../protocol/capture';
import type { Cause } from '../../../protocol/outliers';
import type { FrameModel, ZoneCosts } from '../../frames/frame-model';
import { siteOf } from '../../frames/spans';
import { medianOf, sumOf } from '../../frames/medians';

const MOST_CAUSES = 5;
/** Of the time that is to be explained. */
const LEAST_CAUSE_SHARE = 0.02;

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

/** Those worth naming, the largest first. */
export const leadingCauses = (causes: Cause[], excessNs: Nanoseconds): Cause[] =>
  causes
    .filter((cause) => cause.excessNs >= LEAST_CAUSE_SHARE * excessNs)
    .sort((a, b) => b.excessNs - a.excessNs)
    .slice(0, MOST_CAUSES);
