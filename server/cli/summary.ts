import { Option, type Command } from 'commander';
import type { Budget } from '../protocol/budgets';
import { likelyFrameZone } from '../trace/frames/likely-frame-zone';
import { declutter } from '../trace/queries/names/declutter';
import { summarise } from '../trace/queries/statistics/summary';
import { budgetLine, budgetsJson, configuredBudgets, reportBudgets } from './budgets';
import { csvLine } from './csv';
import { parseBudget } from './option-values';
import { about, addReadingOptions, readCapture, type ReadingOptions } from './read-capture';
import { type SummaryReport, summaryText } from './summary-text';
import { printableJson } from './terminal';

const FORMATS = { text: summaryText, json: summaryJson, csv: summaryCsv };

interface SummaryOptions extends ReadingOptions {
  format: keyof typeof FORMATS;
  budget?: Budget[];
  /** False with `--no-budgets`. */
  budgets: boolean;
  source?: string;
}

export function addSummaryCommand(program: Command): void {
  const command = program
    .command('summary')
    .description(
      "show what limits a capture's frames, and its tracks, frame times, zone statistics and findings",
    )
    .argument('<capture>', 'a profiler capture, in any format that GPU Zones reads')
    .addOption(
      new Option('--format <format>', 'how to print it').choices(Object.keys(FORMATS)).default('text'),
    )
    .option('--source <dir>', 'find each zone in this source tree')
    .option(
      '--budget <name=limit>',
      "fail if a zone's 95th percentile per frame, or a figure of the frame, is over this, as in gpu:shadows=2ms, frame:p99=16.7ms, frame:gpu=12ms or frame:hitches=2; may be repeated",
      (text: string, earlier?: Budget[]) => [...(earlier ?? []), parseBudget(text)],
    )
    .option('--no-budgets', 'leave out the budgets of .gpu-zones.json');
  addReadingOptions(command).action(printSummary);
}

async function printSummary(path: string, options: SummaryOptions): Promise<void> {
  const { format, budget = [], source } = options;
  const configured = options.budgets ? await configuredBudgets(path) : [];
  const { trace, findings } = await readCapture(path, options);
  const { budgets, unjudgedBudgets } = about(path, () => reportBudgets(trace, configured, budget));
  const shown = format === 'text' ? declutter(trace) : trace;
  const summary = summarise(shown, findings, format !== 'csv');
  let { zones } = summary;
  // This is loaded late, since it brings in the whole checker.
  if (source !== undefined) zones = await (await import('./source')).withSources(zones, shown, source);
  const likely = format === 'text' && !summary.frames ? likelyFrameZone(trace) : undefined;
  const report = { ...summary, zones, budgets, unjudgedBudgets, likelyFrameZone: likely };
  process.stdout.write(`${FORMATS[format](report)}\n`);

  for (const result of budgets?.filter(({ exceeded }) => exceeded) ?? []) {
    process.exitCode = 1;
    // CSV has no place to say why the command failed.
    if (format === 'csv') console.error(budgetLine(result));
  }
  if (unjudgedBudgets) {
    const advice = '--no-budgets leaves out the budgets of .gpu-zones.json.';
    console.error([...unjudgedBudgets.map(budgetLine), advice].join('\n'));
    process.exitCode = 2;
  }
}

function summaryJson({ budgets, ...summary }: SummaryReport): string {
  return printableJson({ ...summary, budgets: budgets && budgetsJson(budgets) });
}

// prettier-ignore
const CSV_COLUMNS = [
  'name', 'kind', 'file', 'line', 'count', 'totalNs', 'selfNs', 'minNs', 'medianNs', 'p95Ns', 'maxNs', 'excluded',
  'sectionsPerFrame', 'perFrameNs',
] as const;

function summaryCsv({ zones }: SummaryReport): string {
  const rows = zones.map((zone) => [
    ...CSV_COLUMNS.map((column) => zone[column]),
    zone.source?.file,
    zone.source?.line,
    zone.launchedGpuNs,
  ]);
  return [[...CSV_COLUMNS, 'sourceFile', 'sourceLine', 'launchedGpuNs'], ...rows].map(csvLine).join('\n');
}
