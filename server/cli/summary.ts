import { Option, type Command } from 'commander';
import { openCapture } from '../trace/importers/open-capture';
import { summarise } from '../trace/queries/summary';
import { summaryText } from './summary-text';
import { printableJson, withProgress } from './terminal';

const FORMATS = { text: summaryText, json: printableJson };

export function addSummaryCommand(program: Command): void {
  program
    .command('summary')
    .description("show a capture's tracks, frame times and zone statistics")
    .argument('<capture>', 'a .tracy file')
    .addOption(
      new Option('--format <format>', 'how to print it').choices(Object.keys(FORMATS)).default('text'),
    )
    .action(async (path: string, { format }: { format: keyof typeof FORMATS }) => {
      const summary = await withProgress('Reading the capture', async (onProgress) =>
        summarise(await openCapture(path, { onProgress })),
      );
      process.stdout.write(`${FORMATS[format](summary)}\n`);
    });
}
