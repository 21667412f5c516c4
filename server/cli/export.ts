import { extname } from 'node:path';
import type { Command } from 'commander';
import type { Trace } from '../trace/model/trace';
import { chromeLines } from './export-chrome';
import { csvLines } from './export-csv';
import { addReadingOptions, readCapture, type ReadingOptions } from './read-capture';
import { isSameFile, writeWhole } from './write-whole';

const FORMATS = new Map<string, (trace: Trace) => Iterable<string>>([
  ['.json', chromeLines],
  ['.csv', csvLines],
]);

interface ExportOptions extends ReadingOptions {
  output: string;
}

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description("write a capture's zones as Chrome JSON or CSV")
    .argument('<capture>', 'a profiler capture, in any format that GPU Zones reads')
    .requiredOption('--output <file>', 'the file to write, ending in .json or .csv');
  addReadingOptions(command).action(exportCapture);
}

async function exportCapture(path: string, options: ExportOptions): Promise<void> {
  const { output } = options;
  if (await isSameFile(path, output))
    throw new Error(`${output}: this is the capture itself, which an export never replaces`);
  const linesOf = FORMATS.get(extname(output).toLowerCase());
  if (!linesOf) throw new Error(`${output}: the name must end in .json or .csv, which chooses the format`);

  const { trace } = await readCapture(path, options);
  if (trace.totals)
    throw new Error(`${path}: it has totals and no sections to export; summary --format csv prints them`);
  await writeWhole(output, linesOf(trace));
}
