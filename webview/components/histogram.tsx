import { least } from 'd3';
import type { VNode } from 'preact';
import type { Nanoseconds } from '../../server/protocol/capture';
import type { Histogram, HistogramBin } from '../../server/protocol/statistics';
import { formatCount, formatDuration } from '../format';
import '../styles/histogram.css';
import { histogramAxis } from './histogram-axis';
import { Tooltip } from './tooltip';
import { useBarPicker } from './use-bar-picker';

/** How far from a bar, in percent of the width, a click still means it. A lone bar in the tail is thin. */
const PICK_RADIUS = 4;
/**
 * The scale reaches at least this count, or a few lone values would be as tall as the lines of the percentiles, and
 * look like them.
 */
const LEAST_TALLEST = 6;

/** A line across the bars. */
export interface HistogramMarker {
  kind: 'median' | 'p95' | 'p99' | 'target' | 'current';
  ns: Nanoseconds;
  /** A marker with a label is listed in the legend. */
  label?: string;
}

interface HistogramChartProps<Member> {
  label: string;
  /** What is counted, in the singular. */
  noun: string;
  histogram: Histogram<Member>;
  /** Besides the median and the percentiles. */
  markers?: HistogramMarker[];
  /** By a click, or by Enter. */
  onPick: (bin: HistogramBin<Member>) => void;
}

/** Fills the room that it is given. Heights go by the square root, so that one stall shows beside thousands of frames. */
export function HistogramChart<Member>(props: HistogramChartProps<Member>): VNode {
  const { label, noun, histogram, onPick } = props;
  const { bins } = histogram;
  const markers = [...percentileMarkers(histogram), ...(props.markers ?? [])];
  const { percentOf, ticks } = histogramAxis([
    bins[0]!.fromNs,
    bins.at(-1)!.toNs,
    ...markers.map(({ ns }) => ns),
  ]);
  const tallest = Math.max(...bins.map(({ count }) => count), LEAST_TALLEST);
  const { hovered, listAttributes, barAttributes } = useBarPicker({
    label,
    bars: bins,
    first: bins.length - 1,
    indexAt,
    onPick,
  });

  const describe = ({ count, fromNs, toNs }: HistogramBin<Member>): string =>
    `${formatCount(count, noun)} from ${formatDuration(fromNs)} to ${formatDuration(toNs)}`;

  function indexAt(share: number): number | undefined {
    const percent = 100 * share;
    const distanceOf = (index: number): number =>
      Math.max(percentOf(bins[index]!.fromNs) - percent, percent - percentOf(bins[index]!.toNs));
    const nearest = least(bins.keys(), distanceOf)!;
    return distanceOf(nearest) <= PICK_RADIUS ? nearest : undefined;
  }

  return (
    <figure class="histogram">
      <figcaption>
        {markers.map(
          ({ kind, label, ns }) =>
            label && (
              <span>
                <i class={`marker ${kind}`} /> <span class="muted">{label}</span> {formatDuration(ns)}{' '}
              </span>
            ),
        )}
      </figcaption>
      <div {...listAttributes}>
        {bins.map((bin, index) => (
          <div
            {...barAttributes(index)}
            aria-label={describe(bin)}
            style={{
              left: `${percentOf(bin.fromNs)}%`,
              right: `${100 - percentOf(bin.toNs)}%`,
              height: `${100 * Math.sqrt(bin.count / tallest)}%`,
            }}
          />
        ))}
        {markers.map(({ kind, ns }) => (
          <i class={`marker ${kind}`} aria-hidden="true" style={{ left: `${percentOf(ns)}%` }} />
        ))}
      </div>
      <div class="ticks muted" aria-hidden="true">
        {ticks.map((ns) => (
          <span style={{ '--at': `${percentOf(ns)}%` }}>{formatDuration(ns)}</span>
        ))}
      </div>
      {hovered && (
        <Tooltip x={hovered.x} y={hovered.y}>
          <p>{describe(hovered.bar)}</p>
          <p class="muted">Click to go to {hovered.bar.count > 1 ? 'the longest' : 'it'}</p>
        </Tooltip>
      )}
    </figure>
  );
}

function percentileMarkers({ medianNs, p95Ns, p99Ns }: Histogram<unknown>): HistogramMarker[] {
  return [
    { kind: 'median', label: 'Median', ns: medianNs },
    { kind: 'p95', label: '95%', ns: p95Ns },
    { kind: 'p99', label: '99%', ns: p99Ns },
  ];
}
