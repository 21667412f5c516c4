import { least, maxIndex } from 'd3';
import type { VNode } from 'preact';
import type { SeriesBar, ZoneSeries } from '../../server/protocol/statistics';
import { Tooltip } from '../components/tooltip';
import { useBarPicker } from '../components/use-bar-picker';
import { formatCount, formatDuration, formatTimestamp } from '../format';

/** How far from a bar, as a share of the width, the pointer still means it. */
const PICK_RADIUS = 0.04;
/** Within this share, a much taller bar is picked in place of the nearest, since a spike is too thin to hit. */
const SNAP_RADIUS = 0.012;
const SPIKE_FACTOR = 2;

interface SeriesChartProps {
  series: ZoneSeries;
  /** The number of the selected section's frame. */
  currentFrame?: number;
  /** By a click, or by Enter. */
  onPick: (bar: SeriesBar) => void;
}

/** One zone's time along the capture. It has a histogram's style and keys, and its heights by the square root. */
export function SeriesChart({ series, currentFrame, onPick }: SeriesChartProps): VNode {
  const { by, bars, slots } = series;
  const worst = maxIndex(bars, ({ ns }) => ns);
  const tallestNs = bars[worst]!.ns;
  const title = by === 'frame' ? 'Frame by frame' : 'Over time';
  const { active, hovered, listAttributes, barAttributes } = useBarPicker({
    label: title,
    bars,
    first: worst,
    indexAt: (share) => barNear(series, share),
    onPick,
  });

  const placeOf = (at: number): string => (by === 'frame' ? `Frame ${at}` : `At ${formatTimestamp(at)}`);
  const describe = ({ at, ns, sections }: SeriesBar): string =>
    `${placeOf(at)}: ${formatDuration(ns)}${sections > 1 ? ` in ${formatCount(sections, 'section')}` : ''}`;

  return (
    <figure class="histogram series">
      <figcaption>
        <span class="muted">{title}</span>
        <span>
          {placeOf(bars[active]!.at)}: {formatDuration(bars[active]!.ns)}
          {active === worst && <span class="muted"> (worst)</span>}
        </span>
      </figcaption>
      <div {...listAttributes}>
        {bars.map((bar, index) => (
          <div
            {...barAttributes(index)}
            aria-label={describe(bar)}
            aria-current={by === 'frame' && bar.at === currentFrame}
            style={{
              left: `${(100 * bar.slot) / slots}%`,
              right: `${100 - (100 * (bar.slot + 1)) / slots}%`,
              height: `${100 * Math.sqrt(bar.ns / (tallestNs || 1))}%`,
            }}
          />
        ))}
      </div>
      <div class="ends muted" aria-hidden="true">
        <span>{placeOf(series.first)}</span>
        {series.last > series.first && <span>{placeOf(series.last)}</span>}
      </div>
      {hovered && (
        <Tooltip x={hovered.x} y={hovered.y}>
          <p>{describe(hovered.bar)}</p>
          <p class="muted">Click to go to {hovered.bar.sections > 1 ? 'the longest' : 'it'}</p>
        </Tooltip>
      )}
    </figure>
  );
}

/** The index of the bar that is meant by a point this share of the way across. */
export function barNear({ bars, slots }: ZoneSeries, share: number): number | undefined {
  const distanceOf = (index: number): number =>
    (Math.abs(bars[index]!.slot + 0.5 - share * slots) - 0.5) / slots;
  const nearest = least(bars.keys(), distanceOf)!;
  if (distanceOf(nearest) > PICK_RADIUS) return undefined;
  const spikes = [...bars.keys()].filter(
    (index) => distanceOf(index) <= SNAP_RADIUS && bars[index]!.ns > SPIKE_FACTOR * bars[nearest]!.ns,
  );
  return least(spikes, distanceOf) ?? nearest;
}
