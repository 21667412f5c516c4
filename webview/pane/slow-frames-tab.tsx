import type { VNode } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { CauseList } from '../slow-frames/cause-list';
import { FrameExplanation, StretchExplanation } from '../slow-frames/explanation';
import { FrameHistogram } from '../slow-frames/frame-histogram';
import { useStore } from '../store';
import type { TabProps } from '../view-props';
import '../styles/slow-frames.css';

export function SlowFramesTab({ timeline, theme, showTab }: TabProps): VNode {
  const { slowFrames } = timeline;
  const state = useStore(slowFrames);
  const { times, report, stretches, shownStretch } = state;
  useLayoutEffect(() => slowFrames.preview(), [times, stretches]);

  // The pane renders at every step of a pan, which changes nothing here.
  return useMemo(() => {
    if (times === undefined) return <p class="muted">Comparing the frames…</p>;
    if (times === null)
      return <p class="muted">This frame set has no finished frames. Choose another in the toolbar.</p>;
    return (
      <div class="slow-frames" key={timeline.state.frameSet}>
        <FrameHistogram timeline={timeline} histogram={times.histogram} />
        <CauseList timeline={timeline} />
        {report && <FrameExplanation timeline={timeline} theme={theme} report={report} />}
        {shownStretch && (
          <StretchExplanation
            timeline={timeline}
            stretch={shownStretch}
            onCompare={() => {
              slowFrames.compare(shownStretch);
              showTab('Compare');
            }}
          />
        )}
      </div>
    );
  }, [state, theme]);
}
