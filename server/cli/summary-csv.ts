import type { Summary } from '../trace/queries/summary';
import { csvLine } from './csv';

// prettier-ignore
const COLUMNS = [
  'name', 'kind', 'file', 'line', 'count', 'totalNs', 'selfNs', 'minNs', 'medianNs', 'p95Ns', 'maxNs', 'excluded',
  'sectionsPerFrame', 'perFrameNs',
] as const;

export function summaryCsv({ zones }: Summary): string {
  const rows = zones.map((zone) => COLUMNS.map((column) => zone[column]));
  return [[...COLUMNS], ...rows].map(csvLine).join('\n');
}
