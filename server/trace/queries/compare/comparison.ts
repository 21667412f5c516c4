import type { Nanoseconds, ZoneKind } from '../../../protocol/capture';
import type { Trace } from '../../model/trace';
import { leadingFrameSet } from '../frames';
import { collectSamples, Samples } from '../samples';
import { stableNames } from '../stable-names';
import { FEWEST_SAMPLES, noiseOfMeans, noiseOfMedians, quantile } from './noise';

/** Medians per frame; medians per section without frames; means per section for exports of totals. */
export type Basis = 'frame' | 'section' | 'mean';

const VERDICTS = ['slower', 'faster', 'added', 'removed', 'same'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The JSON of `gpu-zones compare`, which scripts rely on. */
export interface Comparison {
  basis: Basis;
  /** In the order of `VERDICTS`, and the greatest change first. */
  zones: ZoneComparison[];
}

export interface ZoneComparison {
  name: string;
  kind: ZoneKind;
  /** The comparison's, or `section` for a zone that runs outside all frames. */
  basis: Basis;
  baseNs: Nanoseconds | null;
  newNs: Nanoseconds | null;
  baseP95Ns: Nanoseconds | null;
  newP95Ns: Nanoseconds | null;
  baseSamples: number;
  newSamples: number;
  /** Null where either side has too few samples to judge. */
  noiseNs: Nanoseconds | null;
  verdict: Verdict;
}

/** One zone in one capture. */
class Side extends Samples {
  /** Of an export that has no sections. */
  readonly totals = { count: 0, totalNs: 0 };
}

interface Pair {
  name: string;
  kind: ZoneKind;
  base?: Side;
  next?: Side;
}

interface Measure {
  count: number;
  typicalNs: Nanoseconds | null;
  sorted?: Float64Array;
}

export function compareTraces(base: Trace, next: Trace): Comparison {
  const basis = basisFor([base, next]);
  const zones = pairZones(base, next).map((pair) => judge(pair, basis));
  const change = ({ baseNs, newNs }: ZoneComparison): number => Math.abs((newNs ?? 0) - (baseNs ?? 0));
  zones.sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || change(b) - change(a));
  return { basis, zones };
}

/** The zones that are slower by more than their noise, and by more than this. */
export function regressions({ zones }: Comparison, percent: number): ZoneComparison[] {
  return zones.filter(
    ({ verdict, baseNs, newNs }) => verdict === 'slower' && 100 * (newNs! - baseNs!) > percent * baseNs!,
  );
}

function basisFor(traces: Trace[]): Basis {
  if (traces.some(({ totals }) => totals)) return 'mean';
  return traces.every(leadingFrameSet) ? 'frame' : 'section';
}

function pairZones(base: Trace, next: Trace): Pair[] {
  const stable = stableNames(base, next);
  const pairs = new Map<string, Pair>();
  for (const [trace, role] of [
    [base, 'base'],
    [next, 'next'],
  ] as const) {
    const sideOf = (zone: { name: string; kind: ZoneKind }): Side => {
      const name = stable(zone.name);
      const key = `${zone.kind} ${name}`;
      const pair = pairs.get(key) ?? pairs.set(key, { name, kind: zone.kind }).get(key)!;
      return (pair[role] ??= new Side());
    };
    collectSamples(trace, trace.sites.map(sideOf));
    for (const total of trace.totals ?? []) {
      const { totals } = sideOf(total);
      totals.count += total.count;
      totals.totalNs += total.totalNs;
    }
  }
  return [...pairs.values()];
}

function judge(pair: Pair, preferred: Basis): ZoneComparison {
  const isOutsideFrames = (side?: Side): boolean => side?.frames.size === 0 && side.sections.length > 0;
  const basis = preferred === 'frame' && [pair.base, pair.next].some(isOutsideFrames) ? 'section' : preferred;
  const base = measure(pair.base, basis);
  const next = measure(pair.next, basis);
  const noiseNs = noiseBetween(base, next);
  return {
    name: pair.name,
    kind: pair.kind,
    basis,
    baseNs: base.typicalNs,
    newNs: next.typicalNs,
    baseP95Ns: base.sorted ? quantile(base.sorted, 0.95) : null,
    newP95Ns: next.sorted ? quantile(next.sorted, 0.95) : null,
    baseSamples: base.count,
    newSamples: next.count,
    noiseNs,
    verdict: verdictOf(pair, (next.typicalNs ?? 0) - (base.typicalNs ?? 0), noiseNs),
  };
}

function measure(side: Side | undefined, basis: Basis): Measure {
  const nothing = { count: 0, typicalNs: null };
  if (!side) return nothing;
  if (basis === 'mean') {
    const count = side.totals.count + side.sections.length;
    const totalNs = side.sections.reduce((sum, each) => sum + each, side.totals.totalNs);
    return count === 0 ? nothing : { count, typicalNs: Math.round(totalNs / count) };
  }
  const sorted = Float64Array.from(basis === 'frame' ? side.frames.values() : side.sections).sort();
  return sorted.length === 0 ? nothing : { count: sorted.length, typicalNs: quantile(sorted, 0.5), sorted };
}

function noiseBetween(base: Measure, next: Measure): Nanoseconds | null {
  if (Math.min(base.count, next.count) < FEWEST_SAMPLES) return null;
  return Math.round(
    base.sorted && next.sorted
      ? noiseOfMedians(base.sorted, next.sorted)
      : noiseOfMeans(base.typicalNs!, base.count, next.count),
  );
}

function verdictOf({ base, next }: Pair, changeNs: Nanoseconds, noiseNs: Nanoseconds | null): Verdict {
  if (!base) return 'added';
  if (!next) return 'removed';
  if (noiseNs === null || Math.abs(changeNs) <= noiseNs) return 'same';
  return changeNs > 0 ? 'slower' : 'faster';
}
