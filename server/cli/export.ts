import { extname } from 'node:path';
import type { Command } from 'commander';
import { CaptureError } from '../trace/model/capture-error';
import type { Trace } from '../trace/model/trace';
import { channelsWithin } from '../trace/queries/comparison/frame-range';
import { chromeLines } from './export-chrome';
import { csvLines } from './export-csv';
import { tracyChunks } from './export-tracy';
import { fitsTracy, MOST_LOCK_THREADS } from './export-tracy/channels';
import { addReadingOptions, readCapture, type ReadingOptions } from './read-capture';
import { type Content, inChunks, isSameFile, writeWhole } from './write-whole';

const FORMATS = new Map<string, (trace: Trace) => Content>([
  ['.tracy', tracyChunks],
  ['.json', (trace) => inChunks(chromeLines(trace))],
  ['.csv', (trace) => inChunks(csvLines(trace))],
]);
const ENDINGS = '.tracy, .json or .csv';

interface ExportOptions extends ReadingOptions {
  output: string;
}

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write a capture as a Tracy file, Chrome JSON or CSV')
    .argument('<capture>', 'a profiler capture, in any format that GPU Zones reads')
    .requiredOption('--output <file>', `the file to write, ending in ${ENDINGS}`);
  addReadingOptions(command).action(exportCapture);
}

async function exportCapture(path: string, options: ExportOptions): Promise<void> {
  const { output } = options;
  if (await isSameFile(path, output))
    throw new Error(`${output}: this is the capture itself, which an export never replaces`);
  const contentOf = FORMATS.get(extname(output).toLowerCase());
  if (!contentOf) throw new Error(`${output}: the name must end in ${ENDINGS}, which chooses the format`);

  const { trace } = await readCapture(path, options);
  if (trace.totals)
    throw new Error(`${path}: it has totals and no sections to export; summary --format csv prints them`);
  await writeWhole(output, contentOf(options.frames ? channelsWithin(trace) : trace)).catch(
    (error: unknown) => {
      const { cause } = error as Error;
      throw cause instanceof CaptureError ? new Error(`${path}: ${cause.message}`, { cause }) : error;
    },
  );

  const crowded = contentOf === tracyChunks ? trace.locks.filter((lock) => !fitsTracy(lock)).length : 0;
  if (crowded > 0)
    console.error(
      `gpu-zones: locks left out, since Tracy allows ${MOST_LOCK_THREADS} threads on one: ${crowded}`,
    );
}
