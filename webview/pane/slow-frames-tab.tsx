import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ZoneRef } from '../../server/protocol/capture';
import type { Cause, ExplainedOutlier, OutlierGroup } from '../../server/protocol/outliers';
import { Facts } from '../components/facts';
import { Icon, IconButton } from '../components/icon';
import { formatCount, formatDuration, formatLocation, KIND_NAMES } from '../format';
import type { Timeline } from '../timeline/timeline';
import { useAnswer } from '../use-answer';
import type { TabProps } from './bottom-pane';

export function SlowFramesTab({ timeline }: TabProps): VNode {
  const groups = useAnswer(timeline, () => timeline.host.queries.ask('outliers', undefined), []);
  const [shown, setShown] = useState<{ group: OutlierGroup; index: number }>();

  function show(group: OutlierGroup, index: number): void {
    const { startNs, durationNs, causes, mainCause } = group.outliers[index]!;
    const cause = mainCause === null ? undefined : causes[mainCause];
    setShown({ group, index });
    timeline.mark([cause?.section, cause?.blockedBy?.section].filter((zone) => zone !== undefined));
    timeline.camera.fit({ startNs, endNs: startNs + durationNs });
  }

  function hide(): void {
    setShown(undefined);
    timeline.mark([]);
  }

  return (
    <div class="findings">
      {!groups && <p class="note muted">Comparing the frames…</p>}
      {groups?.length === 0 && (
        <p class="note">
          <Icon name="pass" /> No frame stands out from those around it.
        </p>
      )}
      {groups?.map((group) => {
        const index = shown?.group === group ? shown.index : undefined;
        return (
          <article key={group.outliers[0]!.frame} class="finding">
            <button
              class="headline"
              aria-expanded={index !== undefined}
              onClick={() => (index === undefined ? show(group, 0) : hide())}
            >
              <Icon name={index === undefined ? 'chevron-right' : 'chevron-down'} />
              <Icon name="watch" />
              <span>
                {group.outliers[index ?? 0]!.explanation}{' '}
                {group.count > 1 && (
                  <span class="muted check">{formatCount(group.count, 'frame')} with this cause</span>
                )}
              </span>
            </button>
            {index !== undefined && (
              <Explanation
                timeline={timeline}
                outliers={group.outliers}
                index={index}
                onShow={(next) => show(group, next)}
              />
            )}
          </article>
        );
      })}
    </div>
  );
}

interface ExplanationProps {
  timeline: Timeline;
  outliers: ExplainedOutlier[];
  index: number;
  onShow: (index: number) => void;
}

function Explanation({ timeline, outliers, index, onShow }: ExplanationProps): VNode {
  const { length } = outliers;
  const { frame, durationNs, typicalFrame, typicalNs, typicalStartNs, causes } = outliers[index]!;
  // As long as the slow frame, so that the two are seen on one scale.
  const typicalView = { startNs: typicalStartNs, endNs: typicalStartNs + durationNs };
  const frames = (
    <span class="stepper">
      {length > 1 && (
        <span class="steps">
          <IconButton
            icon="arrow-left"
            label="Previous Slow Frame"
            onClick={() => onShow((index + length - 1) % length)}
          />
          {index + 1} of {length}
          <IconButton
            icon="arrow-right"
            label="Next Slow Frame"
            onClick={() => onShow((index + 1) % length)}
          />
        </span>
      )}
      <button class="link" onClick={() => onShow(index)}>
        Frame {frame}, {formatDuration(durationNs)}
      </button>
      <button class="link" title="Show on the Same Scale" onClick={() => timeline.camera.fit(typicalView)}>
        Typical: frame {typicalFrame}, {formatDuration(typicalNs)}
      </button>
    </span>
  );
  const excesses = causes.map((cause, rank) => <Excess key={rank} timeline={timeline} cause={cause} />);
  return (
    <div class="explanation">
      <Facts
        facts={[
          ['Frame', frames],
          ['Extra time', excesses.length > 0 ? excesses : undefined],
        ]}
      />
    </div>
  );
}

function Excess({ timeline, cause }: { timeline: Timeline; cause: Cause }): VNode {
  const { zone, kind, excessNs, blockedBy } = cause;
  return (
    <span class="stepper">
      <span>
        +{formatDuration(excessNs)} <span class="muted">{KIND_NAMES[kind]}</span>
      </span>
      <ZoneLinks timeline={timeline} name={zone} place={cause} />
      {blockedBy && (
        <>
          <span class="muted">{blockedBy.evidence === 'overlap' ? 'perhaps blocked by' : 'blocked by'}</span>
          <ZoneLinks
            timeline={timeline}
            name={[blockedBy.zone, blockedBy.thread].filter(Boolean).join(' on ')}
            place={blockedBy}
          />
        </>
      )}
    </span>
  );
}

interface ZoneLinksProps {
  timeline: Timeline;
  name: string;
  place: { section?: ZoneRef; file?: string; line?: number };
}

/** To a zone on the timeline, and to its source. */
function ZoneLinks({ timeline, name, place }: ZoneLinksProps): VNode {
  const { section, file } = place;
  if (!section) return <span>{name}</span>;
  return (
    <>
      <button class="link" title="Show on the Timeline" onClick={() => timeline.reveal(section)}>
        {name}
      </button>
      <button class="link" title={file} onClick={() => timeline.selector.goToSource(section)}>
        <Icon name="go-to-file" /> {formatLocation(place) ?? 'Source'}
      </button>
    </>
  );
}
