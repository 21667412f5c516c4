import type { ZoneTotal } from '../../server/protocol/capture';
import { formatDuration, formatNumber, KIND_NAMES } from '../format';

export interface Column {
  title: string;
  valueOf: (total: ZoneTotal) => string | number | undefined;
  /** Only a column of figures has one. */
  format?: (value: number) => string;
}

export interface Order {
  /** A column's title. */
  column: string;
  descending: boolean;
}

const KIND: Column = { title: 'Kind', valueOf: (total) => KIND_NAMES[total.kind] };
const COLUMNS: Column[] = [
  { title: 'Name', valueOf: (total) => total.name },
  KIND,
  { title: 'Count', valueOf: (total) => total.count, format: formatNumber },
  { title: 'Total', valueOf: (total) => total.totalNs, format: formatDuration },
  { title: 'Self', valueOf: (total) => total.selfNs, format: formatDuration },
  {
    title: 'Mean',
    valueOf: ({ totalNs, count }) => (count > 0 ? totalNs / count : undefined),
    format: formatDuration,
  },
  { title: 'Shortest', valueOf: (total) => total.minNs, format: formatDuration },
  { title: 'Median', valueOf: (total) => total.medianNs, format: formatDuration },
  { title: 'p95', valueOf: (total) => total.p95Ns, format: formatDuration },
  { title: 'Longest', valueOf: (total) => total.maxNs, format: formatDuration },
  { title: 'Per frame', valueOf: (total) => total.perFrameNs, format: formatDuration },
];

const collator = new Intl.Collator('en', { numeric: true });

/** Those that there is a figure for, and the kind only if it tells rows apart. */
export function columnsOf(totals: ZoneTotal[]): Column[] {
  const isMixed = totals.some(({ kind }) => kind !== totals[0]?.kind);
  return COLUMNS.filter((column) =>
    column === KIND ? isMixed : totals.some((total) => column.valueOf(total) !== undefined),
  );
}

/** Rows that lack the figure come last, in either direction. */
export function sortTotals(totals: ZoneTotal[], { column, descending }: Order): ZoneTotal[] {
  const valueOf = COLUMNS.find(({ title }) => title === column)?.valueOf;
  if (!valueOf) return totals;
  const sign = descending ? -1 : 1;
  return totals.toSorted((first, second) => {
    const a = valueOf(first);
    const b = valueOf(second);
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return (
      sign * (typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b)))
    );
  });
}

/** Each word must be in the name. */
export function filterTotals(totals: ZoneTotal[], filter: string): ZoneTotal[] {
  const words = filter.toLowerCase().match(/\S+/g);
  if (!words) return totals;
  return totals.filter(({ name }) => {
    const text = name.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
