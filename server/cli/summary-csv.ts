import { csvLine } from './csv';
import type { SummaryReport } from './summary-text';

// prettier-ignore
const COLUMNS = [
  'name', 'kind', 'file', 'line', 'count', 'totalNs', 'selfNs', 'minNs', 'medianNs', 'p95Ns', 'maxNs', 'excluded',
  'sectionsPerFrame', 'perFrameNs',
] as const;

export function summaryCsv({ zones }: SummaryReport): string {
  const rows = zones.map((zone) => [
    ...COLUMNS.map((column) => zone[column]),
    zone.source?.file,
    zone.source?.line,
    zone.launchedGpuNs,
  ]);
  return [[...COLUMNS, 'sourceFile', 'sourceLine', 'launchedGpuNs'], ...rows].map(csvLine).join('\n');
}
