import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LimitOfFrames } from '../server/protocol/outliers';
import { formatFrames } from './format';
import { ZoneLinks } from './slow-frames/zone-links';
import { useStore } from './store';
import './styles/limit-line.css';
import type { Timeline } from './timeline/timeline';

/** A drag changes the range at every move, and the timeline's own queries must not queue behind those. */
const REST_MS = 150;

/** What limits the frames of the chosen set, or those in the selected range. It never changes its height. */
export function LimitLine({ timeline }: { timeline: Timeline }): VNode {
  const ofSet = useStore(timeline.slowFrames).limit;
  const ofRange = useLimitOfRange(timeline);
  const limit = ofRange ?? ofSet;
  const frames = ofRange ? `Selected ${formatFrames(ofRange.frames)}` : 'All frames';
  const ofWhichSet = timeline.overview.frameSets.length > 1 ? ` (${timeline.frameSet?.name})` : '';
  const wait = limit?.wait;
  return (
    <section class="limit-line" aria-label="What limits the frames">
      <div class="sentence">
        <p
          role="status"
          tabIndex={0}
          title={limit ? `${frames}${ofWhichSet}. ${limit.explanation}` : undefined}
        >
          {limit ? (
            <>
              <span class={ofRange ? 'scope of-range' : 'scope'}>
                {frames}
                <span class="set">{ofWhichSet}</span>
              </span>{' '}
              {limit.explanation}
            </>
          ) : (
            <span class="muted">
              {limit === null ? 'This frame set has no finished frames.' : 'Finding what limits the frames…'}
            </span>
          )}
        </p>
      </div>
      {wait?.zone && <ZoneLinks timeline={timeline} name={wait.zone} place={wait} />}
    </section>
  );
}

/** Nothing without a range in which a frame begins. The last answer stays until the next is there. */
function useLimitOfRange(timeline: Timeline): LimitOfFrames | undefined {
  const { frameSet: set, measured: range, loaded } = timeline.state;
  const [answer, setAnswer] = useState<{ set: number; limit: LimitOfFrames | null }>();
  useEffect(() => {
    if (!range || !loaded) {
      setAnswer(undefined);
      return undefined;
    }
    let isWanted = true;
    const ask = async (): Promise<void> => {
      const limit = await timeline.host.queries.ask('limit', { set, range });
      if (isWanted) setAnswer({ set, limit });
    };
    const timer = setTimeout(() => timeline.attempt(ask()), REST_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [timeline, set, range, !loaded]);
  return range && answer?.set === set ? (answer.limit ?? undefined) : undefined;
}
