import { basename, relative, resolve } from 'node:path';
import { program } from 'commander';
import { Workspace } from '../../server/source/workspace/workspace';
import { isFound, KINDS, type Mutant, mutantsOf } from './mutants';

const row = (cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);

async function mutate(folder: string, showsMissed: boolean) {
  const workspace = new Workspace([folder]);
  const report = await workspace.check();
  const mutants = mutantsOf(report, workspace);
  const tried = mutants.filter(({ leftOut }) => !leftOut);
  const missed: Mutant[] = [];
  for (const mutant of tried)
    if (!(await isFound(mutant, workspace, report.diagnostics))) missed.push(mutant);

  const score = (kind: Mutant['kind']) => {
    const [all, unfound] = [tried, missed].map((some) => some.filter((each) => each.kind === kind).length);
    return `${all - unfound} of ${all}`;
  };
  row([
    basename(folder),
    ...KINDS.map(score),
    tried.length > 0 ? `${(Math.floor(1000 - (1000 * missed.length) / tried.length) / 10).toFixed(1)}%` : '',
    ...['no fault', 'cannot be made'].map((why) => mutants.filter(({ leftOut }) => leftOut === why).length),
  ]);
  if (showsMissed)
    for (const { kind, site } of missed)
      console.error(`${relative(process.cwd(), site.file)}:${site.start.line}: missed ${kind}`);
}

await program
  .name('npm run mutate --')
  .argument('<folders...>', 'one for each engine; nothing in them is changed')
  .option('--missed', 'list the mutants that are not found')
  .action(async (folders: string[], { missed = false }) => {
    const titles = ['Engine', ...KINDS, 'found', 'no fault', 'cannot be made'];
    row(titles);
    row(titles.map(() => '---'));
    for (const folder of folders) await mutate(resolve(folder), missed);
  })
  .parseAsync();
