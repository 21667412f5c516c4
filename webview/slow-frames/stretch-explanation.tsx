import type { VNode } from 'preact';
import type { ListedStretch } from '../../server/protocol/outliers';
import { Icon } from '../components/icon';
import { formatFrames } from '../format';
import type { Timeline } from '../timeline/timeline';
import { CopyButton } from './copy-button';
import { Ranking } from './ranking';
import { WaitLinks, ZoneLinks } from './zone-links';

interface StretchProps {
  timeline: Timeline;
  stretch: ListedStretch;
  onCompare: () => void;
}

/** The sentence, the way to what it names, and to the comparison that bears it out. */
export function StretchExplanation({ timeline, stretch, onCompare }: StretchProps): VNode {
  const { explanation, causes, unzonedExcessNs, limit, baseline } = stretch;
  const [cause] = causes;
  return (
    <article class="frame-explanation">
      <header>
        <button
          class="sentence"
          title="Show on the Timeline"
          onClick={() => timeline.slowFrames.showStretch(stretch)}
        >
          {explanation}
        </button>
        <CopyButton timeline={timeline} />
      </header>
      <p class="cause-links">
        {cause && <ZoneLinks timeline={timeline} name={cause.zone} place={cause} />}
        {baseline && (
          <button class="link" onClick={onCompare}>
            <Icon name="diff" /> Compare with {formatFrames(baseline)}
          </button>
        )}
      </p>
      {limit.wait && <WaitLinks timeline={timeline} wait={limit.wait} isPerFrame />}
      <div class="evidence">
        {cause && (
          <Ranking
            timeline={timeline}
            title="Self time over typical, per frame"
            report={{ causes, unzonedExcessNs, mainCause: null }}
          />
        )}
      </div>
    </article>
  );
}
