#!/usr/bin/env node
import { CommanderError, program } from 'commander';
import { version } from '../../package.json';

program
  .name('gpu-zones')
  .description('Checks GPU markup in source code, and reads profiler captures.')
  .version(version)
  .exitOverride();

program.parseAsync().catch((error: unknown) => {
  // Commander has printed its own message by now.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(`gpu-zones: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 2;
  }
});
