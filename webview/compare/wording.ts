import type { Nanoseconds } from '../../server/protocol/capture';
import type { Basis, ComparedFile, ComparisonRow, Judgement } from '../../server/protocol/comparison';
import { formatCount, formatDuration } from '../format';

export const NO_FIGURE = '–';

export const BASES: Record<Basis, string> = {
  frame: 'medians per frame',
  section: 'medians per section, as a capture has no frames',
  mean: 'means per section, as a capture has only totals',
};

export const formatFigure = (ns: Nanoseconds | null): string =>
  ns === null ? NO_FIGURE : formatDuration(ns);

const signOf = (change: number): string => (change > 0 ? '+' : change < 0 ? '−' : '');

export function formatChange(baseNs: Nanoseconds | null, newNs: Nanoseconds | null): string {
  if (baseNs === null || newNs === null) return NO_FIGURE;
  return signOf(newNs - baseNs) + formatDuration(Math.abs(newNs - baseNs));
}

/** From tenfold on, a factor is easier to read. */
export function formatPercent({ baseNs, newNs }: Judgement, decimals = 1): string {
  if (!baseNs || newNs === null) return NO_FIGURE;
  const factor = newNs / baseNs;
  if (factor >= 10) return `${Math.round(factor)}×`;
  const percent = Number((100 * (factor - 1)).toFixed(decimals));
  return `${signOf(percent)}${Math.abs(percent).toFixed(decimals)}%`;
}

/** What a row's picture shows, in words. */
export function describeSamples(row: ComparisonRow): string {
  const figure = row.basis === 'mean' ? 'mean' : 'median';
  const side = (ns: Nanoseconds | null, p95Ns: Nanoseconds | null, samples: number): string => {
    if (ns === null) return 'no samples';
    const tail = p95Ns === null ? '' : `, p95 ${formatDuration(p95Ns)}`;
    return `${formatCount(samples, row.basis === 'frame' ? 'frame' : 'section')}, ${figure} ${formatDuration(ns)}${tail}`;
  };
  return `Base: ${side(row.baseNs, row.baseP95Ns, row.baseSamples)}.\nNew: ${side(row.newNs, row.newP95Ns, row.newSamples)}.`;
}

/** A run's label or else the file's name, with as many folders as it takes to tell it from `other`. */
export function distinctName(file: ComparedFile, other: ComparedFile): string {
  if (file.label && file.label !== other.label) return file.label;
  const [mine = [], theirs = []] = [file, other].map(({ path }) => path.split(/[\\/]/).reverse());
  const shared = mine.findIndex((part, depth) => part !== theirs[depth]);
  return mine
    .slice(0, Math.max(shared, 0) + 1)
    .reverse()
    .join('/');
}
