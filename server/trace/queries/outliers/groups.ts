import type { ExplainedOutlier, Outlier, OutlierGroup } from '../../../protocol/outliers';
import type { FrameSet, Trace } from '../../model/trace';
import { findOutliers } from '.';
import { explanation, groupByCause } from './wording';

// They bound the answer that travels to the page. What is left out is the least costly.
const MOST_GROUPS = 50;
const MOST_IN_GROUP = 20;

/** The slow frames as the panel lists them: the costliest cause first. */
export function outlierGroups(trace: Trace, set: FrameSet): OutlierGroup[] {
  const explained = (outlier: Outlier): ExplainedOutlier => ({
    ...outlier,
    explanation: explanation(outlier),
    typicalStartNs: set.frames.start[outlier.typicalFrame - set.firstNumber]!,
  });
  return groupByCause(findOutliers(trace, set))
    .slice(0, MOST_GROUPS)
    .map((group) => ({ count: group.length, outliers: group.slice(0, MOST_IN_GROUP).map(explained) }));
}
