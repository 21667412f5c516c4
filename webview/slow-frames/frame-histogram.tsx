import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { FrameTimes } from '../../server/protocol/outliers';
import { HistogramChart, type HistogramMarker } from '../components/histogram';
import { formatNumber } from '../format';
import { spanOf } from '../timeline/time-range';
import type { Timeline } from '../timeline/timeline';
import { useAnswer } from '../use-answer';
import { formatTarget, isPaced, longestOnTarget, PACED_JITTER, parseTarget, timeOf } from './target';

/** How the frame times are spread, and how many miss the target. */
export function FrameHistogram({
  timeline,
  histogram,
}: { timeline: Timeline } & Pick<FrameTimes, 'histogram'>): VNode {
  const { slowFrames, host, state } = timeline;
  const { target } = slowFrames;
  const { shown } = slowFrames.state;
  const noteId = useId();
  const [draft, setDraft] = useState<string>();
  const [isRefused, setRefused] = useState(false);
  const limitNs = target && longestOnTarget(target, histogram.medianNs);
  const missed = useAnswer(
    timeline,
    () => (limitNs ? host.queries.ask('framesOver', { set: state.frameSet, limitNs }) : undefined),
    [limitNs],
  );
  const markers: HistogramMarker[] = target ? [{ kind: 'target', ns: timeOf(target) }] : [];
  if (shown) markers.push({ kind: 'current', ns: spanOf(shown) });

  function commit(text: string): void {
    const typed = parseTarget(text, target?.unit ?? 'Hz');
    const isReadable = typed !== undefined || text.trim() === '';
    setRefused(!isReadable);
    if (!isReadable) return;
    setDraft(undefined);
    slowFrames.setTarget(typed);
  }

  const margin = target && isPaced(target, histogram.medianNs) ? ` by over ${100 * PACED_JITTER}%` : '';
  const misses =
    target &&
    missed !== undefined &&
    `${formatNumber(missed)} of ${formatNumber(histogram.count)} miss it${margin}`;
  return (
    <section class="frame-histogram">
      <div class="frame-target">
        <label title="Type a rate or a time. Without one, the target is the pacing that was measured, if any.">
          Target{' '}
          <input
            value={draft ?? (target ? formatTarget(target) : '')}
            placeholder="none"
            aria-invalid={isRefused}
            aria-describedby={noteId}
            onInput={(event) => setDraft(event.currentTarget.value)}
            onChange={(event) => commit(event.currentTarget.value)}
          />
        </label>
        <span id={noteId} role="status" class={isRefused ? 'refused' : undefined}>
          {isRefused ? 'Try 60 Hz or 8.3 ms' : misses}
        </span>
      </div>
      <HistogramChart
        label="Histogram of frame times"
        noun="frame"
        histogram={histogram}
        markers={markers}
        onPick={({ longest }) => slowFrames.show(longest)}
      />
    </section>
  );
}
