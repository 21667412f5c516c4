import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { type Command, Option } from 'commander';
import { loadRuntime } from '../source/grammar';
import { INVALID_CONFIGURATION } from '../workspace/configuration/configurations';
import { explain, explanationText } from '../workspace/explanation';
import { MAX_SOURCE_BYTES } from '../workspace/files';
import { Pace } from '../workspace/pace';
import { isProjectRoot } from '../workspace/project-root';
import type { Report, Skipped, SkipReason } from '../workspace/report';
import { Spellings } from '../workspace/spellings';
import { Workspace } from '../workspace/workspace';
import { checkJson } from './check-json';
import { isLoud, placeOf, shown } from './check-output';
import { checkSarif } from './check-sarif';
import { checkText } from './check-text';
import { printable, printableJson, withProgress } from './terminal';

const FORMATS = ['text', 'json', 'sarif'] as const;

interface Options {
  format: (typeof FORMATS)[number];
  explain?: true;
}

/** Nobody chose these, so the user is told without asking. */
const SURPRISES: SkipReason[] = ['unreadable', 'too large', 'binary', 'not a regular file'];
const TOO_LARGE = `too large, past the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MiB`;

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('report unbalanced and cross-thread GPU markup')
    .argument('[paths...]', 'files or folders', ['.'])
    .addOption(new Option('--format <format>', 'how to print it').choices(FORMATS).default('text'))
    .option('--explain', 'also list the markup that was recognised, and what was skipped')
    .action(check);
}

async function check(paths: string[], options: Options): Promise<void> {
  if (options.explain && options.format === 'sarif') throw new Error('--explain needs --format text or json');
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) {
    // The shells of Windows pass wildcards on as they are.
    const advice = missing.includes('*') ? '; a wildcard is not expanded, so name its folder' : '';
    throw new Error(`${missing}: no such file or folder${advice}`);
  }

  await tuneForOneRun();
  const spellings = new Spellings();
  const here = spellings.of(process.cwd());
  const roots = paths.map((path) => spellings.of(resolve(path)));
  const workspace = new Workspace(roots, (root) => root === here || isProjectRoot(root));
  const report = await withProgress('Checking', (show) =>
    workspace.check(new Pace((share) => show(share ?? 1))),
  );
  const mistake = report.diagnostics.find(({ rule }) => rule === INVALID_CONFIGURATION);
  if (mistake) throw new Error(`${placeOf(mistake)}: ${mistake.message}`);
  remarkOnSkipped(report, roots);

  console.log(render(report, options));
  process.exitCode = report.diagnostics.some(isLoud) ? 1 : 0;
}

/** V8 expects a process to live long enough to repay what it spends on optimising. */
async function tuneForOneRun(): Promise<void> {
  // tree-sitter's small functions do repay it. A grammar's one lexer takes a second, which the process would wait for.
  await loadRuntime();
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
  // Node 20 has no middle tier, and would keep a second core busy. Later versions refuse the flag.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=500000');
}

/** A check that could read nothing of what it was given has not passed. */
function remarkOnSkipped({ files, skipped }: Report, roots: string[]): void {
  const remark = ({ path, reason }: Skipped): string =>
    `${shown(path)}: not checked: ${reason === 'too large' ? TOO_LARGE : reason}`;
  const failure = skipped.find(({ path, reason }) => roots.includes(path) && reason !== 'excluded');
  if (failure && files === 0) throw new Error(remark(failure));
  for (const each of skipped)
    if (roots.includes(each.path) || SURPRISES.includes(each.reason))
      console.error(`gpu-zones: ${printable(remark(each))}`);
}

function render(report: Report, options: Options): string {
  const explanation = options.explain && explain(report);
  if (options.format === 'sarif') return printableJson(checkSarif(report));
  if (options.format === 'json') return printableJson(checkJson(report, explanation));
  const text = checkText(report, process.stdout.isTTY && process.stdout.hasColors());
  if (!explanation) return text;
  const lines = explanationText(explanation, (path) => printable(shown(path))).split('\n');
  return [...lines.map(printable), '', text].join('\n');
}
