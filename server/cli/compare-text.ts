/** A comparison for people to read, on a terminal or in a pull request. */

import { groupBy } from '../collections';
import type { ZoneKind } from '../protocol/capture';
import {
  type Basis,
  type FrameComparison,
  type Judgement,
  VERDICTS,
  verdictText,
  type ZoneComparison,
} from '../protocol/comparison';
import type { Limit, LimitVerdict } from '../protocol/limit';
import { markdownText } from '../protocol/markdown';
import { counted } from '../trace/checks/wording';
import { type Comparison, tallyOf } from '../trace/queries/comparison/comparison';
import type { Regression } from '../trace/queries/comparison/regressions';
import { printable } from './terminal';
import { markdownTable, count, KIND_NAMES, MOST_ROWS, name, table, time, type Column } from './text-table';

export interface ComparisonReport extends Comparison {
  maxRegression?: {
    percent: number;
    regressions: Regression[];
    exceededBy: { name: string; kind: ZoneKind }[];
  };
}

/** How a format shows a name from a capture. */
type NameFormatter = (name: string) => string;

const MOST_NAMED = 8;
const LEAST_OF_A_VERDICT = 4;
const LIMITS: Record<LimitVerdict, string> = {
  gpu: 'GPU',
  cpu: 'CPU',
  serial: 'Serial',
  paced: 'Paced',
  unknown: 'Unknown',
};
const FRAME_FIGURES: Record<string, string> = {
  median: 'the median frame',
  mean: 'the mean frame',
  hitch: 'the median hitch',
};
const BASES: Record<Basis, string> = {
  frame: 'Times are medians per frame.',
  section: 'Times are medians per section, since a capture marks no frames.',
  mean: 'Times are means per section, since a capture has only totals.',
};

export function compareText(report: ComparisonReport): string {
  const { frames } = report;
  return paragraphs([
    frames
      ? [
          frameLine(frames),
          `  Base: ${printable(frames.baseLimit.explanation)}`,
          `  New:  ${printable(frames.newLimit.explanation)}`,
        ]
      : [],
    [`${tally(report)} ${BASES[report.basis]}`],
    table(withEachVerdictFirst(report.zones), columns(report, name)),
    limitLines(report, name),
  ]);
}

/** The table is cut short, and many slower zones must not hide the few that are faster, new or gone. */
function withEachVerdictFirst(zones: ZoneComparison[]): ZoneComparison[] {
  const changed = zones.filter(({ verdict }) => verdict !== 'same');
  const leadersOf = groupBy(changed, ({ verdict }) => [verdict]);
  const leaders = VERDICTS.flatMap((verdict) => leadersOf(verdict).slice(0, LEAST_OF_A_VERDICT));
  const shown = new Set([...new Set([...leaders, ...zones])].slice(0, MOST_ROWS));
  return [...zones.filter((zone) => shown.has(zone)), ...zones.filter((zone) => !shown.has(zone))];
}

export function compareMarkdown(report: ComparisonReport): string {
  const formatName: NameFormatter = (text) => markdownText(name(text));
  const tableOf = (zones: ZoneComparison[]): string[] => markdownTable(zones, columns(report, formatName));
  const unchanged = report.zones.filter(({ verdict }) => verdict === 'same');
  const folded = [
    `<details><summary>${counted(unchanged.length, 'zone')} with no clear change</summary>`,
    '',
    ...tableOf(unchanged),
    '',
    '</details>',
  ];
  return paragraphs([
    ...(report.frames
      ? [
          [`**GPU Zones: ${frameLine(report.frames)}**`],
          frameTable(report.frames, formatName),
          limitLines(report, formatName),
          [`${tally(report)} ${BASES[report.basis]}`],
        ]
      : [[`**GPU Zones: ${tally(report)}** ${BASES[report.basis]}`], limitLines(report, formatName)]),
    tableOf(report.zones.filter(({ verdict }) => verdict !== 'same')),
    unchanged.length > 0 ? folded : [],
  ]);
}

function paragraphs(all: string[][]): string {
  return all
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function tally(comparison: Comparison): string {
  const counts = tallyOf(comparison).map(([verdict, total]) => `${count(total)} ${verdict}`);
  return `${counts.join(', ') || 'No zones'}.`;
}

function frameLine(frames: FrameComparison): string {
  const { baseNs, newNs, verdict, baseHitches, newHitches } = frames;
  const size =
    verdict === 'same' ? (frames.noiseNs === null ? 'too few to judge' : 'within noise') : change(frames);
  const hitches =
    baseHitches + newHitches > 0 ? ` Hitches: ${count(baseHitches)} → ${count(newHitches)}.` : '';
  return `Frame time ${time(baseNs)} → ${time(newNs)} (${size}).${hitches}`;
}

function frameTable(frames: FrameComparison, formatName: NameFormatter): string[] {
  const limitText = ({ verdict, wait, headroomNs }: Limit): string =>
    LIMITS[verdict] +
    (verdict === 'serial' && wait?.zone ? `, by ${formatName(wait.zone)}` : '') +
    (verdict === 'paced' ? `, ${time(headroomNs)} of headroom` : '');
  const rows = [
    {
      side: 'Base',
      ns: frames.baseNs,
      p95Ns: frames.baseP95Ns,
      hitches: frames.baseHitches,
      limit: frames.baseLimit,
    },
    {
      side: 'New',
      ns: frames.newNs,
      p95Ns: frames.newP95Ns,
      hitches: frames.newHitches,
      limit: frames.newLimit,
    },
  ];
  return markdownTable(rows, [
    { title: 'Capture', cell: (row) => row.side, isText: true },
    { title: 'Limit', cell: (row) => limitText(row.limit), isText: true },
    { title: 'Frame', cell: (row) => time(row.ns) },
    { title: 'p95', cell: (row) => time(row.p95Ns) },
    { title: 'CPU busy', cell: ({ limit }) => time(limit.verdict === 'unknown' ? null : limit.cpuBusyNs) },
    { title: 'GPU busy', cell: (row) => time(row.limit.gpuBusyNs) },
    { title: 'Hitches', cell: (row) => count(row.hitches) },
  ]);
}

function limitLines({ maxRegression, frames }: ComparisonReport, formatName: NameFormatter): string[] {
  if (!maxRegression) return [];
  const { percent, regressions } = maxRegression;
  if (regressions.length === 0)
    return [
      frames
        ? `Within the limit: neither the frame nor a zone's work is clearly more than ${percent}% slower, and no work or hitches are new.`
        : `Within the limit: no zone is clearly more than ${percent}% slower.`,
    ];
  const named = regressions.slice(0, MOST_NAMED).map((each) => `- ${regressionText(each, formatName)}`);
  if (regressions.length > MOST_NAMED) named.push(`- and ${count(regressions.length - MOST_NAMED)} more`);
  return [`Over the limit of ${percent}%:`, ...named];
}

function regressionText({ name, kind, base, new: next }: Regression, formatName: NameFormatter): string {
  if (kind === 'frame' && name === 'hitches') return `hitches: ${count(base!)} → ${count(next)}`;
  const subject = kind === 'frame' ? FRAME_FIGURES[name]! : `${formatName(name)} (${KIND_NAMES[kind]})`;
  return `${subject}: ${base === null ? 'new, with' : `${time(base)} →`} ${time(next)}`;
}

function columns({ basis }: Comparison, formatName: NameFormatter): Column<ZoneComparison>[] {
  return [
    {
      title: 'Zone',
      cell: (zone) => formatName(zone.name) + (zone.basis === basis ? '' : ' (per section)'),
      isText: true,
    },
    { title: 'Kind', cell: (zone) => KIND_NAMES[zone.kind], isText: true },
    { title: 'Base', cell: (zone) => time(zone.baseNs) },
    { title: 'New', cell: (zone) => time(zone.newNs) },
    { title: 'Change', cell: change },
    { title: 'Noise', cell: ({ noiseNs }) => (noiseNs === null ? '–' : `±${time(noiseNs)}`) },
    { title: 'Samples', cell: (zone) => `${count(zone.baseSamples)} / ${count(zone.newSamples)}` },
    { title: 'Verdict', cell: verdictText, isText: true },
  ];
}

function change({ baseNs, newNs }: Judgement): string {
  if (!baseNs || newNs === null) return '–';
  return `${newNs < baseNs ? '-' : '+'}${((100 * Math.abs(newNs - baseNs)) / baseNs).toFixed(1)}%`;
}
