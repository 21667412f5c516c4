#!/usr/bin/env node
import { type Command, CommanderError, program } from 'commander';
import { version } from '../../package.json';
import { printable } from './terminal';

/** Loaded on demand, since the checker's start-up alone takes longer than the summary of a small capture. */
const COMMANDS = new Map<string, () => Promise<(program: Command) => void>>([
  ['check', async () => (await import('./check')).addCheckCommand],
  ['summary', async () => (await import('./summary')).addSummaryCommand],
  ['outliers', async () => (await import('./outliers')).addOutliersCommand],
  ['compare', async () => (await import('./compare')).addCompareCommand],
  ['export', async () => (await import('./export')).addExportCommand],
  ['record', async () => (await import('./record')).addRecordCommand],
  ['lsp', async () => (await import('./lsp')).addLspCommand],
]);

program
  .name('gpu-zones')
  .description('Checks GPU markup in source code, and reads profiler captures.')
  .version(version)
  .exitOverride();

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(error);
});

run().catch((error: unknown) => {
  // Commander has printed its own message by now.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else fail(error);
});

async function run(): Promise<void> {
  const named = COMMANDS.get(process.argv[2] ?? '');
  // The help, and the answer to a misspelt command, need them all.
  for (const load of named ? [named] : COMMANDS.values()) (await load())(program);
  // Left to itself, Commander would take VS Code's runtime for an Electron app, which has no script among its arguments.
  await program.parseAsync(process.argv);
}

function fail(error: unknown): void {
  console.error(`gpu-zones: ${printable(error instanceof Error ? error.message : String(error))}`);
  process.exitCode = 2;
}
