import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Diagnostic } from '../protocol/diagnostics';
import { Pace } from '../workspace/pace';
import type { Report } from '../workspace/report';
import { Workspace } from '../workspace/workspace';
import { printable, printableJson, withProgress } from './terminal';

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('report unbalanced and cross-thread GPU markup')
    .argument('[paths...]', 'files or folders', ['.'])
    .addOption(new Option('--format <format>', 'how to print it').choices(['text', 'json']).default('text'))
    .action(check);
}

async function check(paths: string[], { format }: { format: 'text' | 'json' }): Promise<void> {
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) throw new Error(`${missing}: no such file or folder`);
  const workspace = new Workspace();
  await workspace.setRoots(paths.map((path) => resolve(path)));
  const report = await withProgress('Checking', (show) =>
    workspace.check(new Pace((share) => show(share ?? 1))),
  );
  console.log(format === 'json' ? printableJson(asJson(report)) : asText(report));
  process.exitCode = report.diagnostics.some(isLoud) ? 1 : 0;
}

const isLoud = ({ severity }: Diagnostic): boolean => severity === 'error' || severity === 'warning';
const shown = (path: string): string => relative('.', path).replaceAll('\\', '/');

function asJson({ files, sites, diagnostics }: Report): object {
  return {
    files,
    sites,
    diagnostics: diagnostics.map(({ rule, severity, message, file, start, related }) => ({
      rule,
      severity,
      message,
      file: shown(file),
      ...start,
      related: related.map((other) => ({ file: shown(other.file), ...other.start, message: other.message })),
    })),
  };
}

function asText({ files, sites, diagnostics }: Report): string {
  const lines = diagnostics.flatMap(({ rule, severity, message, file, start, related }) => [
    `${shown(file)}:${start.line}:${start.column}: ${severity}: ${message} [${rule}]`,
    ...related.map(
      (other) => `${shown(other.file)}:${other.start.line}:${other.start.column}: note: ${other.message}`,
    ),
  ]);
  const total = `Problems: ${diagnostics.filter(isLoud).length}. Markup calls: ${sites}. Files: ${files}.`;
  return [...lines, total].map(printable).join('\n');
}
