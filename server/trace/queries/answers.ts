import type { CaptureQueries, QueryName, QueryParams, QueryResult } from '../../protocol/capture';
import type { PanelFinding } from '../../protocol/findings';
import type { Trace } from '../model/trace';
import { CallTreeAnswers } from './call-tree/call-tree-answers';
import { ComparisonAnswers } from './compare/comparison-answers';
import { IdleAnswers } from './gpu-idle';
import { IdentityAnswers } from './identity-answers';
import { SlowFrameAnswers } from './outliers/slow-frame-answers';
import { SampledCodeAnswers } from './sampled-code';
import { SourceAnswers } from './source-answers';
import { StatisticsAnswers } from './totals/statistics-answers';
import { TraceQueries } from './trace-queries';

/** Hands each query about one trace to the part that answers it. */
export class Answers {
  readonly timeline: TraceQueries;
  private readonly parts: Partial<CaptureQueries>[];

  constructor(trace: Trace, findings: PanelFinding[] = []) {
    this.timeline = new TraceQueries(trace);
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
