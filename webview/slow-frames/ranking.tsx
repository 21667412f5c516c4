import { max } from 'd3';
import type { VNode } from 'preact';
import type { FrameReport } from '../../server/protocol/outliers';
import { IconButton } from '../components/icon';
import { formatDuration, KIND_NAMES } from '../format';
import type { Timeline } from '../timeline/timeline';
import { BlockerLinks } from './zone-links';

interface RankingProps {
  timeline: Timeline;
  title: string;
  report: Pick<FrameReport, 'causes' | 'mainCause' | 'unzonedExcessNs'>;
}

/** The zones by how much more self time they had than in typical frames. */
export function Ranking({ timeline, title, report }: RankingProps): VNode {
  const { causes, mainCause, unzonedExcessNs } = report;
  const largestNs = Math.max(
    max(causes, ({ excessNs }) => excessNs)!,
    unzonedExcessNs,
  );
  const barOf = (excessNs: number): Record<string, string> => ({
    '--share': `${(100 * excessNs) / largestNs}%`,
  });
  const rows = causes.map((cause, rank) => {
    const { zone, kind, excessNs, section } = cause;
    return (
      <li class={rank === mainCause ? 'main' : undefined}>
        <button
          class="excess"
          title={zone}
          style={barOf(excessNs)}
          onClick={() => timeline.selector.zoomTo(section)}
        >
          <span>+{formatDuration(excessNs)}</span> <span class="muted">{KIND_NAMES[kind]}</span>{' '}
          <span>{zone}</span>
        </button>
        <IconButton
          icon="go-to-file"
          label={`Go to Source of ${zone}`}
          onClick={() => timeline.selector.goToSource(section)}
        />
        {rank !== mainCause && cause.blockedBy && (
          <p class="cause-links">
            <BlockerLinks timeline={timeline} cause={cause} />
          </p>
        )}
      </li>
    );
  });
  const unzonedRank = causes.findIndex(({ excessNs }) => excessNs < unzonedExcessNs);
  if (unzonedRank >= 0) {
    rows.splice(
      unzonedRank,
      0,
      <li>
        <p class="excess" style={barOf(unzonedExcessNs)}>
          <span>+{formatDuration(unzonedExcessNs)}</span> <span class="muted">{KIND_NAMES.cpu}</span>{' '}
          <i>outside any zone</i>
        </p>
      </li>,
    );
  }
  return (
    <section class="ranking">
      <h2>{title}</h2>
      <ol>{rows}</ol>
    </section>
  );
}
