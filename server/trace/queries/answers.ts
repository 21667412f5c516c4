import type { PanelFinding } from '../../protocol/findings';
import type { CaptureQueries, QueryName, QueryParams, QueryResult } from '../../protocol/queries';
import type { Trace } from '../model/trace';
import { CallTreeAnswers } from './call-tree/call-tree-answers';
import { ComparisonAnswers } from './comparison/comparison-answers';
import { IdleAnswers } from './gpu-work/gpu-idle';
import { SampledCodeAnswers } from './slow-frames/sampled-code';
import { SlowFrameAnswers } from './slow-frames/slow-frame-answers';
import { SourceAnswers } from './source/source-answers';
import { StatisticsAnswers } from './statistics/statistics-answers';
import { IdentityAnswers } from './timeline/identity-answers';
import { TimelineAnswers } from './timeline/timeline-answers';

/** Hands each query about one trace to the part that answers it. */
export class Answers {
  readonly timeline: TimelineAnswers;
  private readonly parts: Partial<CaptureQueries>[];

  constructor(trace: Trace, findings: PanelFinding[] = []) {
    this.timeline = new TimelineAnswers(trace);
    const comparisons = new ComparisonAnswers(trace);
    this.parts = [
      this.timeline,
      new SlowFrameAnswers(trace),
      new StatisticsAnswers(trace),
      new SourceAnswers(trace, findings),
      new SampledCodeAnswers(trace),
      new IdentityAnswers(trace),
      comparisons,
      new CallTreeAnswers(trace, comparisons),
      new IdleAnswers(trace),
    ];
  }

  to<Name extends QueryName>(name: Name, params: QueryParams<Name>): QueryResult<Name> {
    const part = this.parts.find((candidate) => name in candidate) as CaptureQueries | undefined;
    if (!part) throw new RangeError(`There is no query named ${name}.`);
    // The compiler cannot follow a name's pairing with its parameters through the call.
    return part[name](params as never) as QueryResult<Name>;
  }
}
