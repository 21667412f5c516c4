import { Option, type Command } from 'commander';
import { summarise } from '../trace/queries/summary';
import { addReadingOptions, readCapture, type ReadingOptions } from './read-capture';
import { summaryText } from './summary-text';
import { printableJson } from './terminal';

const FORMATS = { text: summaryText, json: printableJson };

interface SummaryOptions extends ReadingOptions {
  format: keyof typeof FORMATS;
}

export function addSummaryCommand(program: Command): void {
  const command = program
    .command('summary')
    .description("show a capture's tracks, frame times, zone statistics and findings")
    .argument('<capture>', 'a profiler capture, in any format that GPU Zones reads')
    .addOption(
      new Option('--format <format>', 'how to print it').choices(Object.keys(FORMATS)).default('text'),
    );
  addReadingOptions(command).action(async (path: string, options: SummaryOptions) => {
    const { trace, findings } = await readCapture(path, options);
    process.stdout.write(`${FORMATS[options.format](summarise(trace, findings))}\n`);
  });
}
