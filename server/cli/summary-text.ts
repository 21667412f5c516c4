import type { Finding, FindingExample } from '../protocol/findings';
import type { GpuIdle } from '../protocol/gpu-idle';
import { counted } from '../trace/checks/wording';
import type { Summary, ZoneSummary } from '../trace/queries/statistics/summary';
import { budgetLine, type BudgetReport } from './budgets';
import { frameZoneAdvice } from './read-capture';
import type { ZoneSource } from './source';
import { printable } from './terminal';
import { count, KIND_NAMES, name, table, time, type Column } from './text-table';

const MOST_DEVICES = 8;
const LEAST_PERIOD_TO_SHOW = 1.02;

type ZoneRow = ZoneSummary & { source?: ZoneSource };

export interface SummaryReport extends Summary, BudgetReport {
  zones: ZoneRow[];
  /** Only for the text. */
  likelyFrameZone?: string;
}

export function summaryText(summary: SummaryReport): string {
  const { program, format, durationNs, tracks, zones, findings } = summary;
  const zoneTables = Object.entries(KIND_NAMES).map(([kind, kindName]) => {
    const ofKind = zones.filter((zone) => zone.kind === kind);
    return table(ofKind, zoneColumns(`${kindName} zone`, ofKind));
  });
  const heading = [program && name(program), printable(format), durationNs > 0 && time(durationNs)];
  const paragraphs = [
    summary.limit ? [printable(summary.limit.explanation)] : [],
    [heading.filter(Boolean).join(' · '), frameLine(summary)],
    table(tracks, [
      { title: 'Track', cell: (track) => name(track.name), isText: true },
      { title: 'Kind', cell: (track) => KIND_NAMES[track.kind], isText: true },
      { title: 'Zones', cell: (track) => count(track.zones) },
    ]),
    ...zoneTables,
    zones.length === 0 ? ['The capture has no zones.'] : [],
    zones.some(hasExcluded)
      ? ['Excluded: sections that never ended, or whose times are missing, impossible or clamped.']
      : [],
    ...summary.gpuIdle
      .filter(({ gapCount }) => gapCount > 0)
      .slice(0, MOST_DEVICES)
      .map(idleLines),
    ...findings.map(findingLines),
    noteLines(summary),
    [
      ...(summary.budgets ?? []).map(budgetLine),
      // Standard error has the reasons, but a saved report must not look complete.
      ...(summary.unjudgedBudgets
        ? [`${counted(summary.unjudgedBudgets.length, 'budget')} could not be judged.`]
        : []),
    ],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function frameLine({ frames, limit, likelyFrameZone: likely }: SummaryReport): string {
  if (!frames)
    return `No frames are marked.${likely === undefined ? '' : ` ${printable(frameZoneAdvice(likely))}`}`;
  // The verdict's frame goes on to the start of the next.
  const hasGaps = limit && limit.frameNs > LEAST_PERIOD_TO_SHOW * frames.medianNs;
  return (
    `${count(frames.count)} ${frames.count === 1 ? 'frame' : 'frames'}: median ${time(frames.medianNs)}, ` +
    `p95 ${time(frames.p95Ns)}, p99 ${time(frames.p99Ns)}, max ${time(frames.maxNs)}` +
    (hasGaps ? `. One begins every ${time(limit.frameNs)}` : '')
  );
}

function idleLines({ device, idleNs, spanNs, gapCount, gaps }: GpuIdle): string[] {
  const share = `${((100 * idleNs) / spanNs).toFixed(1)}%`;
  return [
    `No zone runs on ${device ? name(device) : 'the GPU'} for ${time(idleNs)} (${share}), in ${counted(gapCount, 'gap')}.`,
    ...table(gaps, [
      { title: 'Idle for', cell: ({ startNs, endNs }) => time(endNs - startNs) },
      { title: 'From', cell: ({ startNs }) => time(startNs) },
      { title: 'The CPU was mostly in', cell: ({ cpu }) => (cpu ? name(cpu.name) : 'no zone'), isText: true },
      { title: 'Until', cell: ({ next }) => name(next.name), isText: true },
    ]),
  ];
}

function findingLines({
  check,
  severity,
  message,
  cause,
  effect,
  advice,
  examples,
  repair,
}: Finding): string[] {
  const lines = [
    `${severity}: ${message} [${check}]`,
    ...examples.map(exampleText).map((text) => `  At:     ${text}`),
    `  Cause:  ${cause}`,
    `  Effect: ${effect}`,
    `  Advice: ${advice}`,
  ];
  if (repair)
    lines.push(`  Repair: ${repair.label} (${repair.applied ? 'applied' : 'apply it with --repair'}).`);
  return lines.map(printable);
}

function exampleText(example: FindingExample): string {
  const { zone, track, frame, startNs } = example;
  const parts = [
    zone && name(zone),
    track && name(track),
    frame !== undefined && `frame ${frame}`,
    startNs !== undefined && time(startNs),
    place(example),
  ];
  return parts.filter(Boolean).join(' · ');
}

function noteLines({ remarks, skipped }: Summary): string[] {
  const lines = remarks.map((remark) => `Note: ${remark}`);
  const unread = skipped.map((each) => `${each.what} (${count(each.count)})`);
  if (unread.length > 0) lines.push(`In the file, but not read: ${unread.join(', ')}.`);
  return lines.map(printable);
}

const hasExcluded = (zone: ZoneSummary): boolean => zone.excluded > 0;

function zoneColumns(title: string, zones: ZoneRow[]): Column<ZoneRow>[] {
  const columns: (Column<ZoneRow> | false)[] = [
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
    zones.some((zone) => (zone.sectionsPerFrame ?? 0) > 1) && {
      title: 'Sections',
      cell: ({ sectionsPerFrame }) => (sectionsPerFrame ? count(sectionsPerFrame) : '–'),
    },
    zones.some((zone) => zone.launchedGpuNs) && {
      title: 'GPU work',
      cell: ({ launchedGpuNs }) => (launchedGpuNs ? time(launchedGpuNs) : '–'),
    },
    zones.some((zone) => zone.source ?? zone.file) && { title: 'Source', cell: sourceText, isText: true },
  ];
  return columns.filter((column) => column !== false);
}

const sourceText = (zone: ZoneRow): string =>
  zone.source ? printable(`${zone.source.file}:${zone.source.line}`) : place(zone);

/**
 * Only the file's name. The path is from the machine that built the program, so its folders say little and may use
 * either slash.
 */
function place({ file, line }: { file?: string; line?: number }): string {
  if (!file) return '';
  return name(file.split(/[\\/]/).at(-1)!) + (line ? `:${line}` : '');
}
