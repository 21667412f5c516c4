import '../styles/sampled-functions.css';

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ZoneDetails } from '../../server/protocol/capture';
import { type SampledCode, type SampledFunction, sampledName } from '../../server/protocol/sampled-code';
import { Icon } from '../components/icon';
import { formatCount, formatDuration, formatLocation } from '../format';
import type { Timeline } from '../timeline/timeline';
import { useAnswer } from '../use-answer';

const LISTED_AT_FIRST = 5;

const percent = (share: number): string => (share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`);

/** What ran in the selected zone's self time, if the capture has sampled call stacks. */
export function SampledFunctions({
  timeline,
  zone,
}: {
  timeline: Timeline;
  zone: ZoneDetails;
}): VNode | null {
  const ref = { track: zone.track, zone: zone.zone };
  const code = useAnswer(timeline, () => timeline.host.queries.ask('sampledCode', ref), [
    ref.track,
    ref.zone,
  ]);
  if (!code) return null;
  return (
    <div class="sampled-functions">
      <FunctionList timeline={timeline} title="Sampled in self time" code={code.section} />
      {zone.statistics?.count !== 1 && (
        <FunctionList timeline={timeline} title="In all sections" code={code.all} />
      )}
    </div>
  );
}

interface FunctionListProps {
  timeline: Timeline;
  title: string;
  code: SampledCode;
}

function FunctionList({
  timeline,
  title,
  code: { sampleCount, sampledNs, functions },
}: FunctionListProps): VNode {
  const [isWhole, setWhole] = useState(false);
  const hiddenCount = functions.length - LISTED_AT_FIRST;
  return (
    <section aria-label={title}>
      <h3>
        {title}{' '}
        <span class="muted" title="A thread is sampled only while it runs, and not while it waits.">
          {formatCount(sampleCount, 'sample')}
          {sampledNs > 0 && `, about ${formatDuration(sampledNs)}`}
        </span>
      </h3>
      <ol>
        {(isWhole ? functions : functions.slice(0, LISTED_AT_FIRST)).map((sampled) => (
          <li key={sampled.place} style={{ '--share': `${100 * sampled.share}%` }}>
            <span class="share">{percent(sampled.share)}</span>
            <span class="function" title={sampledName(sampled)}>
              {sampledName(sampled)}
            </span>
            <SourceLink timeline={timeline} sampled={sampled} />
          </li>
        ))}
      </ol>
      {hiddenCount > 0 && (
        <button class="link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Fewer' : `${hiddenCount} more`}
        </button>
      )}
    </section>
  );
}

/** Lists the functions that were sampled in the zone that made a frame slow. */
export function SampledLinks({
  timeline,
  functions,
}: {
  timeline: Timeline;
  functions: SampledFunction[];
}): VNode {
  return (
    <p class="cause-links">
      <span class="muted">Functions sampled in it:</span>
      {functions.map((sampled) => (
        <span key={sampled.place} class="zone-links">
          <span>
            {percent(sampled.share)} {sampledName(sampled)}
          </span>
          <SourceLink timeline={timeline} sampled={sampled} />
        </span>
      ))}
    </p>
  );
}

function SourceLink({ timeline, sampled }: { timeline: Timeline; sampled: SampledFunction }): VNode | null {
  const location = formatLocation(sampled);
  if (!location) return null;
  return (
    <button
      class="link"
      title={sampled.file}
      aria-label={`Go to ${sampled.function} at ${location}`}
      onClick={() => timeline.host.post({ type: 'goToSampled', place: sampled.place })}
    >
      <Icon name="go-to-file" /> {location}
    </button>
  );
}
