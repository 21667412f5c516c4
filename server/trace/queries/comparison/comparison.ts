import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import {
  type Basis,
  type FrameComparison,
  type Judgement,
  type Verdict,
  VERDICTS,
  verdictText,
  type ZoneComparison,
  type ZoneChange,
} from '../../../protocol/comparison';
import type { Trace } from '../../model/trace';
import { stableNames } from '../names/stable-names';
import { measure, type MeasuredFrames, type MeasuredZone, type Measurements, zoneKey } from './measurements';
import { FEWEST_SAMPLES, noiseOfMeans, noiseOfMedians, type Spread } from './spread';

/** The JSON of `gpu-zones compare`, which scripts rely on. */
export interface Comparison {
  basis: Basis;
  /** Null unless both captures have frames. */
  frames: FrameComparison | null;
  /** In the order of `VERDICTS`, and the greatest change first. */
  zones: ZoneComparison[];
}

/** A zone with less work in it than this is a wait. */
const WAIT_WORK_SHARE = 0.02;

/** What is compared, on one side. A mean has no spread. */
interface Figure {
  count: number;
  typicalNs: Nanoseconds | null;
  spread?: Spread;
}

export function measureBoth(base: Trace, next: Trace): [Measurements, Measurements] {
  const stable = stableNames(base, next);
  return [measure(base, stable), measure(next, stable)];
}

/** The most precise basis that both captures allow. */
export const basisOf = (base: Measurements, next: Measurements): Basis =>
  (['mean', 'section'] as const).find((poorer) => [base.basis, next.basis].includes(poorer)) ?? 'frame';

export function compareMeasurements(base: Measurements, next: Measurements): Comparison {
  const basis = basisOf(base, next);
  const [before, after] = [zonesAgainst(base, next), zonesAgainst(next, base)];
  const keys = new Set([...before.keys(), ...after.keys()]);
  const zones = [...keys].map((key) => compareZone(before.get(key), after.get(key), basis));
  const change = ({ baseNs, newNs }: ZoneComparison): number => Math.abs((newNs ?? 0) - (baseNs ?? 0));
  zones.sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || change(b) - change(a));
  return {
    basis,
    frames: base.frames && next.frames ? compareFrames(base.frames, next.frames) : null,
    zones,
  };
}

function compareFrames(base: MeasuredFrames, next: MeasuredFrames): FrameComparison {
  return {
    ...compareMedians(base.time, next.time),
    baseMeanNs: base.meanNs,
    newMeanNs: next.meanNs,
    baseHitches: base.hitches.length,
    newHitches: next.hitches.length,
    baseLimit: base.limit,
    newLimit: next.limit,
  };
}

export const compareMedians = (base: Spread, next: Spread): Judgement =>
  judge(medianFigure(base), medianFigure(next));

/** The samples that a zone's figure stands for. */
export const spreadOn = (basis: Basis, zone?: MeasuredZone): Spread | undefined =>
  basis === 'frame' ? zone?.perFrame : zone?.perSection;

/**
 * An export of totals calls every zone a CPU zone. One that the other capture has only on the GPU is taken for a GPU
 * zone.
 */
function zonesAgainst({ basis, zones }: Measurements, other: Measurements): Measurements['zones'] {
  if (basis !== 'mean') return zones;
  return new Map(
    Array.from(zones, ([key, zone]) => {
      const onGpu: MeasuredZone = { ...zone, kind: 'gpu' };
      const gpuKey = zoneKey(onGpu);
      return !other.zones.has(key) && other.zones.has(gpuKey) ? [gpuKey, onGpu] : [key, zone];
    }),
  );
}

export function compareZone(
  base: MeasuredZone | undefined,
  next: MeasuredZone | undefined,
  preferred: Basis,
): ZoneComparison {
  const { name, kind } = (base ?? next)!;
  const isOutsideFrames = [base, next].some((zone) => zone?.perSection && !zone.perFrame);
  const basis = preferred === 'frame' && isOutsideFrames ? 'section' : preferred;
  const figureOf = (zone: MeasuredZone): Figure =>
    basis === 'mean' ? meanFigure(zone) : medianFigure(spreadOn(basis, zone));
  const work = basis === 'frame' ? compareWork(base, next) : undefined;
  return { name, kind, basis, ...judge(base && figureOf(base), next && figureOf(next)), work };
}

/** A zone that is all waiting on one side is a wait on the other too, though it may be too short there to show it. */
function compareWork(base?: MeasuredZone, next?: MeasuredZone): ZoneComparison['work'] {
  const shares = [base, next].flatMap((zone) =>
    zone?.work ? zone.work.medianNs / zone.perFrame!.medianNs : [],
  );
  if (!shares.some((share) => share < 1)) return undefined;
  const { baseNs, newNs, noiseNs, verdict } = judge(
    base && medianFigure(base.work),
    next && medianFigure(next.work),
  );
  const isWait = base && next && shares.some((share) => share < WAIT_WORK_SHARE);
  return { baseNs, newNs, noiseNs, verdict: isWait ? 'same' : verdict };
}

function meanFigure({ count, totalNs }: MeasuredZone): Figure {
  return { count, typicalNs: count === 0 ? null : Math.round(totalNs / count) };
}

function medianFigure(spread?: Spread): Figure {
  return { count: spread?.count ?? 0, typicalNs: spread?.medianNs ?? null, spread };
}

function judge(base?: Figure, next?: Figure): Judgement {
  const noiseNs = base && next ? noiseBetween(base, next) : null;
  return {
    baseNs: base?.typicalNs ?? null,
    newNs: next?.typicalNs ?? null,
    baseP95Ns: base?.spread?.p95Ns ?? null,
    newP95Ns: next?.spread?.p95Ns ?? null,
    baseSamples: base?.count ?? 0,
    newSamples: next?.count ?? 0,
    noiseNs,
    verdict: verdictOf(base, next, noiseNs),
  };
}

function noiseBetween(base: Figure, next: Figure): Nanoseconds | null {
  if (Math.min(base.count, next.count) < FEWEST_SAMPLES) return null;
  return Math.round(
    base.spread && next.spread
      ? noiseOfMedians(base.spread, next.spread)
      : noiseOfMeans(base.typicalNs!, base.count, next.count),
  );
}

function verdictOf(base: Figure | undefined, next: Figure | undefined, noiseNs: Nanoseconds | null): Verdict {
  if (!base) return 'added';
  if (!next) return 'removed';
  const changeNs = (next.typicalNs ?? 0) - (base.typicalNs ?? 0);
  if (noiseNs === null || Math.abs(changeNs) <= noiseNs) return 'same';
  return changeNs > 0 ? 'slower' : 'faster';
}

/** How many zones have each verdict, in the order of the zones. */
export function tallyOf({ zones }: Comparison): [verdict: string, zones: number][] {
  const counts = new Map<string, number>();
  for (const verdict of zones.map(verdictText)) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  return [...counts];
}

/** What changed in the zones of `trace`, which `next` measures, by the `zoneKey` that they have there. */
export function changesByKey(
  base: Measurements,
  next: Measurements,
  trace: Trace,
  stable: (name: string) => string,
): Map<string, ZoneChange> {
  const places = new Map<string, Set<string>>();
  const waits = new Set<string>();
  for (const { kind, name, file, line, role } of trace.sites) {
    const key = zoneKey({ kind, name: stable(name) });
    memoised(places, key, () => new Set<string>()).add(`${file ?? ''}:${line ?? ''}`);
    if (role === 'wait') waits.add(key);
  }

  const changes = new Map<string, ZoneChange>();
  for (const zone of compareMeasurements(base, next).zones) {
    if (zone.verdict === 'same' || zone.verdict === 'removed') continue;
    // Totals call every zone a CPU zone.
    const key = next.zones.has(zoneKey(zone)) ? zoneKey(zone) : zoneKey({ ...zone, kind: 'cpu' });
    const mayBeWait = next.zones.get(key)?.mayBeWait ?? false;
    changes.set(key, { ...zone, places: places.get(key)?.size ?? 1, isWait: waits.has(key), mayBeWait });
  }
  return changes;
}
