import assert from 'node:assert/strict';
import { loadGrammar } from '../../server/source/index/grammar';
import { Workspace } from '../../server/source/workspace/workspace';
import { type Benchmark, timed } from './benchmark';
import { inWickedEngine } from './wicked-engine';

/** From an edit in the largest function with markup of a very large file, to the whole engine's diagnostics. */
const keystroke: Benchmark = {
  name: 'keystroke',
  peer: 'one parse of wiRenderer.cpp',
  must: { time: 0.25 },
  rounds: 21,

  async prepare() {
    const found = inWickedEngine('wiRenderer.cpp');
    if ('missing' in found) return found;
    const { engine, file, text } = found;

    const workspace = new Workspace([engine]);
    workspace.setDocument(file, text);
    let report = await workspace.check();
    const [{ routine, sites }] = report.routines
      .filter((facts) => facts.sites.length > 0 && report.fileOf(facts.routine).path === file)
      .sort((a, b) => b.routine.text.length - a.routine.text.length);
    const cursor = text.lastIndexOf('\n', routine.origin + sites[0].span.start) + 1;
    const parse = await loadGrammar('cpp');

    let typed = '';
    return {
      async product() {
        typed += 'x';
        const statement = `${typed}();`;
        const start = performance.now();
        let ms;
        workspace.setDocument(file, text.slice(0, cursor) + statement + text.slice(cursor));
        report = await workspace.check(undefined, () => (ms = performance.now() - start));
        const edited = report.routines.find(
          (facts) => facts.routine.name === routine.name && facts.routine.text.includes(statement),
        );
        assert(edited && !edited.unchecked, `${routine.name} was not analysed after the edit`);
        return { ms };
      },
      peer: () => timed(() => parse(text, () => undefined)),
    };
  },
};

export const benchmarks = [keystroke];
