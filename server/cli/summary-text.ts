import type { ZoneKind } from '../protocol/capture';
import type { Summary, ZoneSummary } from '../trace/queries/summary';
import { printable } from './terminal';

const MOST_ROWS = 25;
const LONGEST_NAME = 48;
const KIND_NAMES: Record<ZoneKind, string> = { gpu: 'GPU', cpu: 'CPU', async: 'Async' };
const TIME_UNITS = [
  ['s', 1e9],
  ['ms', 1e6],
  ['µs', 1e3],
] as const;

interface Column<Row> {
  title: string;
  cell: (row: Row) => string;
  isText?: boolean;
}

export function summaryText(summary: Summary): string {
  const { program, format, durationNs, tracks, zones } = summary;
  const zoneTables = Object.entries(KIND_NAMES).map(([kind, kindName]) => {
    const ofKind = zones.filter((zone) => zone.kind === kind);
    return table(ofKind, zoneColumns(`${kindName} zone`, ofKind));
  });
  const paragraphs = [
    [[program && name(program), format, time(durationNs)].filter(Boolean).join(' · '), frameLine(summary)],
    table(tracks, [
      { title: 'Track', cell: (track) => name(track.name), isText: true },
      { title: 'Kind', cell: (track) => KIND_NAMES[track.kind], isText: true },
      { title: 'Zones', cell: (track) => count(track.zones) },
    ]),
    ...zoneTables,
    zones.length === 0 ? ['The capture has no zones.'] : [],
    zones.some(hasExcluded)
      ? ['Excluded: sections that never ended, or whose times are missing or impossible.']
      : [],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function frameLine({ frames }: Summary): string {
  if (!frames) return 'No frames are marked.';
  return (
    `${count(frames.count)} ${frames.count === 1 ? 'frame' : 'frames'}: median ${time(frames.medianNs)}, ` +
    `p95 ${time(frames.p95Ns)}, p99 ${time(frames.p99Ns)}, max ${time(frames.maxNs)}`
  );
}

const hasExcluded = (zone: ZoneSummary): boolean => zone.excluded > 0;

function zoneColumns(title: string, zones: ZoneSummary[]): Column<ZoneSummary>[] {
  const columns: (Column<ZoneSummary> | false)[] = [
    { title, cell: (zone) => name(zone.name), isText: true },
    { title: 'Count', cell: (zone) => count(zone.count) },
    zones.some(hasExcluded) && { title: 'Excluded', cell: (zone) => count(zone.excluded) },
    { title: 'Total', cell: (zone) => time(zone.totalNs) },
    { title: 'Self', cell: (zone) => time(zone.selfNs) },
    { title: 'Median', cell: (zone) => time(zone.medianNs) },
    { title: 'p95', cell: (zone) => time(zone.p95Ns) },
    { title: 'Max', cell: (zone) => time(zone.maxNs) },
    zones.some((zone) => zone.sectionsPerFrame) && {
      title: 'Per frame',
      cell: (zone) => time(zone.perFrameNs),
    },
    zones.some((zone) => zone.file) && { title: 'Source', cell: place, isText: true },
  ];
  return columns.filter((column) => column !== false);
}

function table<Row>(rows: Row[], columns: Column<Row>[]): string[] {
  if (rows.length === 0) return [];
  const shown = rows.slice(0, MOST_ROWS);
  const padded = columns.map(({ title, cell, isText }) => {
    const cells = [title, ...shown.map(cell)];
    const width = Math.max(...cells.map((text) => text.length));
    return cells.map((text) => (isText ? text.padEnd(width) : text.padStart(width)));
  });
  const lines = padded[0]!.map((_, line) =>
    padded
      .map((cells) => cells[line])
      .join('  ')
      .trimEnd(),
  );
  const hidden = rows.length - shown.length;
  return hidden > 0 ? [...lines, `… and ${count(hidden)} more; --format json has them all`] : lines;
}

function name(text: string): string {
  return printable(text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text);
}

/** The path is from the machine that built the program, so its folders say little and may use either slash. */
function place({ file, line }: ZoneSummary): string {
  if (!file) return '';
  return name(file.split(/[\\/]/).at(-1)!) + (line ? `:${line}` : '');
}

const count = (value: number): string => value.toLocaleString('en-US');

function time(ns: number | null | undefined): string {
  if (ns === null || ns === undefined) return '–';
  const unit = TIME_UNITS.find(([, unitNs]) => ns >= unitNs);
  return unit ? `${(ns / unit[1]).toFixed(2)} ${unit[0]}` : `${Math.round(ns)} ns`;
}
