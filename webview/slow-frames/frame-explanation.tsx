import type { VNode } from 'preact';
import type { FrameReport } from '../../server/protocol/outliers';
import { IconButton } from '../components/icon';
import { SampledLinks } from '../pane/sampled-functions';
import type { Timeline } from '../timeline/timeline';
import type { ViewProps } from '../view-props';
import { CopyButton } from './copy-button';
import { FrameSketches } from './frame-sketches';
import { Ranking } from './ranking';
import { BlockerLinks, WaitLinks, ZoneLinks } from './zone-links';

interface ReportProps {
  timeline: Timeline;
  report: FrameReport;
}

/** The sentence, the way to what it names, and the evidence. */
export function FrameExplanation({ timeline, theme, report }: ViewProps & ReportProps): VNode {
  const { slowFrames } = timeline;
  const { frame, explanation, causes, mainCause, wait } = report;
  const cause = mainCause === null ? undefined : causes[mainCause];
  return (
    <article class="frame-explanation">
      <header>
        <button class="sentence" title="Show on the Timeline" onClick={() => slowFrames.show(frame)}>
          {explanation}
        </button>
        {slowFrames.state.slow.size > 0 && (
          <span class="frame-steps muted">
            <IconButton
              icon="arrow-left"
              label="Previous Slow Frame (Shift+N)"
              onClick={() => slowFrames.step(-1, frame)}
            />
            {slowFrames.positionOf(frame)}
            <IconButton
              icon="arrow-right"
              label="Next Slow Frame (N)"
              onClick={() => slowFrames.step(1, frame)}
            />
          </span>
        )}
        <CopyButton timeline={timeline} />
      </header>
      {cause && (
        <p class="cause-links">
          <ZoneLinks timeline={timeline} name={cause.zone} place={cause} />
          <BlockerLinks timeline={timeline} cause={cause} />
        </p>
      )}
      {cause?.sampled && <SampledLinks timeline={timeline} functions={cause.sampled} />}
      {wait && <WaitLinks timeline={timeline} wait={wait} />}
      <div class="evidence">
        <FrameSketches timeline={timeline} theme={theme} report={report} />
        {causes.length > 0 && <Ranking timeline={timeline} title="Self time over typical" report={report} />}
      </div>
    </article>
  );
}
