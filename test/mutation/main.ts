import { basename, relative, resolve } from 'node:path';
import { program } from 'commander';
import type { Location } from '../../server/protocol/diagnostics';
import { Workspace } from '../../server/source/workspace/workspace';
import { Random } from '../fuzz/random';
import { KINDS, type Mutant, mutantsOf, tryMutant } from './mutants';

const row = (cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);

const place = ({ file, start }: Location) => `${relative(process.cwd(), file)}:${start.line}`;

async function mutate(folder: string, { missed: showsMissed = false, sample = Infinity, skip = 0 }) {
  const workspace = new Workspace([folder]);
  const report = await workspace.check();
  const mutants = mutantsOf(report, workspace);
  // The same mutants come first whatever else is recognised, so that two versions can be compared.
  const lot = ({ kind, site }: Mutant) =>
    new Random(`${kind} ${relative(folder, site.file)}:${site.start.line}`).below(2 ** 30);
  const tried = mutants
    .filter(({ leftOut }) => !leftOut)
    .map((mutant) => ({ mutant, lot: lot(mutant) }))
    .sort((a, b) => a.lot - b.lot)
    .slice(skip, skip + sample)
    .map(({ mutant }) => mutant)
    .sort((a, b) => mutants.indexOf(a) - mutants.indexOf(b));
  const missed: Mutant[] = [];
  for (const mutant of tried) {
    const { isFound, caused } = await tryMutant(mutant, workspace, report.diagnostics);
    if (isFound) continue;
    missed.push(mutant);
    const instead = caused.slice(0, 1).map((each) => `, but ${each.rule} at ${place(each)}`);
    if (showsMissed) console.error(`${place(mutant.site)}: missed ${mutant.kind}${instead.join()}`);
  }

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
}

await program
  .name('npm run mutate --')
  .argument('<folders...>', 'one for each engine; nothing in them is changed')
  .option('--missed', 'list the mutants that are not found')
  .option('--sample <count>', 'try only so many mutants of each engine', Number)
  .option('--skip <count>', 'pass over the mutants of a sample of this size', Number)
  .action(async (folders: string[], options) => {
    const titles = ['Engine', ...KINDS, 'found', 'no fault', 'cannot be made'];
    row(titles);
    row(titles.map(() => '---'));
    for (const folder of folders) await mutate(resolve(folder), options);
  })
  .parseAsync();
