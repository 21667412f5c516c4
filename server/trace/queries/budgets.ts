import { type Budget, type BudgetResult, FRAME_FIGURES, type FrameFigure } from '../../protocol/budgets';
import type { ZoneKind } from '../../protocol/capture';
import { frameModelOf } from '../frames/frame-model';
import { CaptureError } from '../model/capture-error';
import type { FrameSet, Trace } from '../model/trace';
import { frameStatistics, leadingFrameSet } from '../frames/frame-sets';
import { explainedLimitOf } from './limit-wording';
import { slowFrames } from './outliers/slow-frames';
import { percentiles } from '../model/percentile';
import { collectSamples, Samples } from './samples';
import { stableNames } from './stable-names';

type Measure = Omit<BudgetResult, 'limit' | 'exceeded'>;

const KIND_PREFIX = /^(gpu|cpu|async):(?!:)(.*)$/is;

/** Throws for a budget that cannot be judged, which must never look like one that is kept. */
export function checkBudgets(trace: Trace, budgets: Budget[]): BudgetResult[] {
  const set = leadingFrameSet(trace);
  let names: string[][] | undefined;
  function measure(budget: Budget): Measure {
    if (trace.totals) return measureTotal(trace, budget);
    if (!set)
      throw new CaptureError('a budget is per frame, and no frames are marked; --frame-zone can name them');
    if ('frame' in budget) return measureFrame(trace, set, budget.frame, budget.limit);
    return measureZone(trace, (names ??= spellingsOf(trace)), budget.zone);
  }
  return budgets.map((budget) => {
    const measured = measure(budget);
    return { ...measured, limit: budget.limit, exceeded: measured.value > budget.limit };
  });
}

function measureFrame(trace: Trace, set: FrameSet, figure: FrameFigure, limitNs: number): Measure {
  const { count, ...times } = frameStatistics(set)!;
  const measured = (value: number): Measure => ({
    name: figure,
    kind: 'frame',
    figure,
    value,
    samples: count,
  });
  if (figure === 'hitches') return measured(slowFrames(set).length);
  if (figure !== 'gpu' && figure !== 'cpu') return measured(times[`${figure}Ns`]);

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

function measureZone(trace: Trace, names: string[][], zone: string): Measure {
  const { name, kind, isMeant } = findZone(trace, names, zone);
  const samples = new Samples();
  collectSamples(
    trace,
    isMeant.map((is) => (is ? samples : undefined)),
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

/** Totals do not tell the GPU's zones from the CPU's, so a kind in front of the name is passed over. */
function measureTotal({ totals = [] }: Trace, budget: Budget): Measure {
  if ('frame' in budget)
    throw new CaptureError(
      `an export of totals has no frames, so frame:${budget.frame} cannot be judged; give the budget to the frame's timer, by its name`,
    );
  const name = [budget.zone, KIND_PREFIX.exec(budget.zone)?.[2]].find((each) =>
    totals.some((total) => total.name === each),
  );
  if (name === undefined) throw noSuchZone(budget.zone);
  const rows = totals.filter((total) => total.name === name);
  const samples = rows.reduce((sum, { count }) => sum + count, 0);
  if (samples === 0) throw new CaptureError(`"${name}" never runs, so its budget cannot be judged`);
  const value = Math.round(rows.reduce((sum, { totalNs }) => sum + totalNs, 0) / samples);
  return { name, kind: rows[0]!.kind, figure: 'mean', value, samples };
}

function spellingsOf(trace: Trace): string[][] {
  const stable = stableNames(trace);
  return trace.sites.map(({ name }) => [name, stable(name)]);
}

function noSuchZone(zone: string): CaptureError {
  const figures = /^frame:/i.test(zone) ? `; the frame has ${FRAME_FIGURES.join(', ')}` : '';
  return new CaptureError(`there is a budget for "${zone}", but no such zone${figures}`);
}

/** `names` has each site's spellings. */
function findZone(
  { sites }: Trace,
  names: string[][],
  zone: string,
): { name: string; kind: ZoneKind; isMeant: boolean[] } {
  const [, prefix, rest] = KIND_PREFIX.exec(zone) ?? [];
  // A name may itself begin with `gpu:`.
  const readings = [
    ...(prefix ? [{ kind: prefix.toLowerCase(), name: rest! }] : []),
    { kind: '', name: zone },
  ];
  for (const { kind, name } of readings) {
    const isMeant = sites.map((site, id) => names[id]!.includes(name) && (!kind || site.kind === kind));
    const kinds = [...new Set(sites.filter((_, id) => isMeant[id]).map((site) => site.kind))].sort();
    if (kinds.length === 1) return { name, kind: kinds[0]!, isMeant };
    if (kinds.length > 1) {
      const choices = kinds.map((each) => `"${each}:${name}"`).join(' or ');
      throw new CaptureError(`zones of several kinds are named "${name}"; give the budget to ${choices}`);
    }
  }
  throw noSuchZone(zone);
}
