import {
  type Budget,
  type BudgetResult,
  type BudgetVerdict,
  FRAME_FIGURES,
  type FrameFigure,
  subjectOf,
} from '../../../protocol/budgets';
import type { ZoneTotal } from '../../../protocol/capture';
import { frameModelOf } from '../../frames/frame-model';
import { frameStatistics, leadingFrameSet } from '../../frames/frame-sets';
import { gapsIn, longGaps, withGapsInFrames } from '../../frames/gaps';
import { limitOf } from '../../frames/limit';
import { CaptureError } from '../../model/capture-error';
import { percentiles } from '../../model/percentile';
import type { FrameSet, Trace } from '../../model/trace';
import { stableNames } from '../names/stable-names';
import { explainedLimitOf } from '../slow-frames/limit-wording';
import { slowFrames } from '../slow-frames/slow-frames';
import { collectSamples, Samples } from '../statistics/samples';

type Measure = Omit<BudgetResult, 'limit' | 'exceeded'>;
type Zone = BudgetVerdict['zones'][number];

const KIND_PREFIX = /^(gpu|cpu|async):(?!:)(.*)$/is;

/** One verdict for each budget. One that cannot be judged says why, and never looks like one that is kept. */
export function judgeBudgets(trace: Trace, budgets: Budget[]): BudgetVerdict[] {
  const set = leadingFrameSet(trace);
  let stable: ((name: string) => string) | undefined;
  return budgets.map((budget) => {
    const { name, zones } =
      'zone' in budget
        ? findZones(trace, (stable ??= stableNames(trace)), budget.zone)
        : { name: '', zones: [] };
    const found = { zones: zones.map(({ name, kind }) => ({ name, kind })) };
    function measure(): Measure {
      if (trace.totals) return measureTotals(trace.totals, budget, name, zones);
      if (!set)
        throw new CaptureError('a budget is per frame, and no frames are marked; --frame-zone can name them');
      if ('frame' in budget) return measureFrame(trace, set, budget.frame, budget.limit);
      return measureZones(trace, budget.zone, name, zones);
    }
    try {
      const measured = measure();
      return { ...measured, ...found, limit: budget.limit, exceeded: measured.value > budget.limit };
    } catch (error) {
      if (error instanceof CaptureError) return { name: subjectOf(budget), reason: error.message, ...found };
      throw error;
    }
  });
}

function measureFrame(trace: Trace, set: FrameSet, figure: FrameFigure, limitNs: number): Measure {
  const { count } = frameStatistics(set)!;
  const measured = (value: number): Measure => ({
    name: figure,
    kind: 'frame',
    figure,
    value,
    samples: count,
  });
  if (figure !== 'gpu' && figure !== 'cpu') {
    const valueIn = (frames: FrameSet): number =>
      figure === 'hitches' ? slowFrames(trace, frames).length : frameStatistics(frames)![`${figure}Ns`];
    const value = valueIn(set);
    if (value > limitNs) return measured(value);
    const isPaced = (): boolean => limitOf(frameModelOf(trace, set)).verdict === 'paced';
    const gaps = figure === 'hitches' || !set.isFromZone || isPaced() ? longGaps(set) : gapsIn(set);
    // A gap may be work, a stall, or a rest of a program that draws on demand. Only a wait for the display is harmless.
    if (gaps.length > 0 && valueIn(withGapsInFrames(set, gaps)) > limitNs)
      throw new CaptureError(
        `frame:${figure} cannot be judged: it is kept only if the time between frames does not count, such as that after frame ${set.firstNumber + gaps[0]!.row}. Put the frame's zone around the whole loop, or give the budget to that zone by its name`,
      );
    return measured(value);
  }

  const { verdict, missing, gpuBusyNs, cpuBusyNs, explanation } = explainedLimitOf(frameModelOf(trace, set));
  const busyNs = figure === 'gpu' ? gpuBusyNs : cpuBusyNs;
  // Waits that were not seen count as work, and zones without times as none.
  const isTooHigh = figure === 'cpu' && verdict === 'unknown' && busyNs! > limitNs;
  const isTooLow = figure === 'gpu' && missing === 'gpu-times' && busyNs! <= limitNs;
  if (busyNs === null && verdict !== 'unknown')
    throw new CaptureError(
      `frame:${figure} cannot be judged, since its frames have no ${figure.toUpperCase()} zones`,
    );
  if (busyNs === null || isTooHigh || isTooLow)
    throw new CaptureError(`frame:${figure} cannot be judged. ${explanation}`);
  return measured(busyNs);
}

function measureZones(trace: Trace, zone: string, name: string, zones: Zone[]): Measure {
  const [kind, ...others] = [...new Set(zones.map((each) => each.kind))].sort();
  if (!kind) throw noSuchZone(zone);
  if (others.length > 0) {
    const choices = [kind, ...others].map((each) => `"${each}:${name}"`).join(' or ');
    throw new CaptureError(`zones of several kinds are named "${name}"; give the budget to ${choices}`);
  }
  const samples = new Samples();
  const meant = new Set(zones);
  collectSamples(
    trace,
    trace.sites.map((site) => (meant.has(site) ? samples : undefined)),
  );
  const { sections, excluded } = samples;
  const frames = samples.time.perFrame();
  if (excluded > sections.length)
    throw new CaptureError(
      `${excluded} of the ${excluded + sections.length} sections of "${zone}" are excluded, so its budget cannot be judged`,
    );
  if (frames.length === 0)
    throw new CaptureError(`"${zone}" runs in no frame, so its budget cannot be judged`);
  const [value] = percentiles(Float64Array.from(frames), [95]);
  return { name, kind, figure: 'p95', value, samples: frames.length };
}

function measureTotals(totals: ZoneTotal[], budget: Budget, name: string, zones: Zone[]): Measure {
  if ('frame' in budget)
    throw new CaptureError(
      `an export of totals has no frames, so frame:${budget.frame} cannot be judged; give the budget to the frame's timer, by its name`,
    );
  if (zones.length === 0) throw noSuchZone(budget.zone);
  const meant = new Set(zones);
  const rows = totals.filter((total) => meant.has(total));
  const samples = rows.reduce((sum, { count }) => sum + count, 0);
  if (samples === 0) throw new CaptureError(`"${name}" never runs, so its budget cannot be judged`);
  const value = Math.round(rows.reduce((sum, { totalNs }) => sum + totalNs, 0) / samples);
  return { name, kind: rows[0]!.kind, figure: 'mean', value, samples };
}

function noSuchZone(zone: string): CaptureError {
  const figures = /^frame:/i.test(zone) ? `; the frame has ${FRAME_FIGURES.join(', ')}` : '';
  return new CaptureError(`there is a budget for "${zone}", but no such zone${figures}`);
}

function findZones(
  { sites, totals }: Trace,
  stable: (name: string) => string,
  subject: string,
): { name: string; zones: Zone[] } {
  const all: Zone[] = totals ?? sites;
  // `Step#12` may be written as `Step#` or as `Step##`.
  const pattern = (name: string): string => name.replace(/#+/g, '#');
  const named = (name: string): Zone[] =>
    all.filter(
      (zone) => zone.name === name || (name.includes('#') && pattern(stable(zone.name)) === pattern(name)),
    );
  const [, kind, name] = KIND_PREFIX.exec(subject) ?? [];
  if (kind && name) {
    // Totals do not tell the GPU's zones from the CPU's.
    const zones = named(name).filter((zone) => totals ?? zone.kind === kind.toLowerCase());
    if (zones.length > 0) return { name, zones };
  }
  // A name may itself begin with `gpu:`.
  return { name: subject, zones: named(subject) };
}
