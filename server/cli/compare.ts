import { Option, type Command } from 'commander';
import { compareTraces, regressions } from '../trace/queries/compare/comparison';
import { FEWEST_SAMPLES } from '../trace/queries/compare/noise';
import { compareMarkdown, compareText, type ComparisonReport } from './compare-text';
import { parsePercent } from './option-values';
import { addReadingOptions, readCapture, type ReadingOptions } from './read-capture';
import { printableJson } from './terminal';

const FORMATS = { text: compareText, json: printableJson, markdown: compareMarkdown };

interface CompareOptions extends ReadingOptions {
  format: keyof typeof FORMATS;
  maxRegression?: number;
}

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('show which zones became slower or faster')
    .argument('<base>', 'the capture from before the change')
    .argument('<new>', 'the capture from after it, in any format')
    .addOption(
      new Option('--format <format>', 'how to print it').choices(Object.keys(FORMATS)).default('text'),
    )
    .option(
      '--max-regression <percent>',
      'fail if a zone is slower by more than this, and by more than its noise',
      parsePercent,
    );
  addReadingOptions(command).action(printComparison);
}

async function printComparison(basePath: string, newPath: string, options: CompareOptions): Promise<void> {
  const base = await readCapture(basePath, options);
  const next = await readCapture(newPath, options);
  const report: ComparisonReport = compareTraces(base.trace, next.trace);

  const percent = options.maxRegression;
  if (percent !== undefined) {
    if (report.zones.every(({ noiseNs }) => noiseNs === null))
      throw new Error(
        `${basePath} and ${newPath} share no zone with ${FEWEST_SAMPLES} samples in each, so no regression could be seen`,
      );
    const exceededBy = regressions(report, percent).map(({ name, kind }) => ({ name, kind }));
    report.maxRegression = { percent, exceededBy };
    if (exceededBy.length > 0) process.exitCode = 1;
  }
  process.stdout.write(`${FORMATS[options.format](report)}\n`);
}
