#!/usr/bin/env node
import { CommanderError, program } from 'commander';
import { version } from '../../package.json';
import { addCheckCommand } from './check';
import { addCompareCommand } from './compare';
import { addExportCommand } from './export';
import { addOutliersCommand } from './outliers';
import { addSummaryCommand } from './summary';
import { printable } from './terminal';

program
  .name('gpu-zones')
  .description('Checks GPU markup in source code, and reads profiler captures.')
  .version(version)
  .exitOverride();

addCheckCommand(program);
addSummaryCommand(program);
addOutliersCommand(program);
addCompareCommand(program);
addExportCommand(program);

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(error);
});

program.parseAsync().catch((error: unknown) => {
  // Commander has printed its own message by now.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else fail(error);
});

function fail(error: unknown): void {
  console.error(`gpu-zones: ${printable(error instanceof Error ? error.message : String(error))}`);
  process.exitCode = 2;
}
