import { basename } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathOf, workspaceOf } from '../../check-source';
import { LEAK } from './project';

const BEGIN = 'void OpenPass(const char* name) { sg_push_debug_group(name); }';
const END = 'void ShutPass() { sg_pop_debug_group(); }';
const USER = 'void sky(bool skip) {\nOpenPass("sky");\nif (skip) return;\nShutPass();\n}';

const redone = (before, after) =>
  after.routines.filter((facts) => !before.routines.includes(facts)).map(({ routine }) => routine.name);
const places = ({ diagnostics }) => diagnostics.map(({ file, start }) => `${basename(file)}:${start.line}`);

test('an edit to a wrapper updates the files that use it, and only those', async () => {
  const workspace = workspaceOf({ 'begin.cpp': BEGIN, 'end.cpp': END, 'user.cpp': USER, 'other.cpp': LEAK });
  const before = await workspace.check();
  expect(places(before)).toEqual(['other.cpp:3', 'user.cpp:3']);

  workspace.setDocument(pathOf('begin.cpp'), BEGIN.replace('}', 'sg_pop_debug_group(); }'));
  const after = await workspace.check();
  expect(after.diagnostics.filter(({ rule }) => rule === 'unclosed-zone')).toMatchObject([
    { file: pathOf('other.cpp') },
  ]);
  expect(redone(before, after)).toEqual(['OpenPass', 'sky']);
});

test('a function that has only moved is not analysed again, and its warning moves with it', async () => {
  const workspace = workspaceOf({ 'pass.cpp': `${BEGIN}\n${END}`, 'user.cpp': USER });
  const before = await workspace.check();
  workspace.setDocument(pathOf('pass.cpp'), `// Passes.\n${BEGIN}\n${END}`);
  workspace.setDocument(pathOf('user.cpp'), `\n\n${USER}`);
  const after = await workspace.check();
  expect([places(after), redone(before, after)]).toEqual([['user.cpp:5'], []]);
});

/** Definitions that depend on one another in every way that the analysis remembers. */
const PIECES = [
  BEGIN,
  END,
  USER,
  LEAK,
  LEAK.replace('return;', 'return; // gpu-zones-disable-line'),
  `static ${BEGIN}`,
  'void OpenPass(const char* name) { log(name); }',
  '#define OpenPass(name) sg_push_debug_group(name)',
  '#define ShutPass() pushRegion("inverted")',
  'void OpenView() { OpenPass("view"); }\nvoid ShutView() { ShutPass(); }',
  'void ShutPass() { if (deep) ShutView(); else sg_pop_debug_group(); }',
  'void view(bool a) {\nOpenView();\nBAIL(a);\nShutView();\n}',
  '#define BAIL(x) if (x) return',
  '#define BAIL(x) log(x)',
  'struct Scope {\nScope() { OpenPass("scope"); }\n~Scope() { ShutPass(); }\n};',
  'Task stream() {\nScope scope;\nco_await upload();\n}',
  'struct Gpu { void Mark() { OpenPass("mark"); } void Done() { ShutPass(); } };',
  'struct Pen { void Mark() { ink(); } void Done() { dry(); } };',
  'struct Frame { Gpu tool; void run(bool a); };',
  'struct Frame { Pen tool; void run(bool a); };',
  'void Frame::run(bool a) {\ntool.Mark();\nif (a) return;\ntool.Done();\n}',
  '[[noreturn]] void giveUp();',
  'void sea(bool a) {\nOpenPass("sea");\nif (a) { giveUp(); return; }\nShutPass();\n}',
  'void jobs() {\npushRegion("jobs");\nfanOut([] { popRegion(); });\n}',
  'void unfinished() {\nOpenPass("typing");\nif (',
];
const CONFIGURATIONS = [
  { markup: [{ begin: 'pushRegion', end: 'popRegion' }], threads: ['fanOut'] },
  { exclude: ['a.cpp'] },
  { rules: { 'unmatched-end': 'off' } },
];
const source = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join('\n'));
/** Without a text, the file goes. */
const edit = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(fc.constantFrom('a.cpp', 'b.cpp', 'c.h', 'd.h'), fc.option(source)) },
  {
    weight: 1,
    arbitrary: fc.tuple(
      fc.constant('.gpu-zones.json'),
      fc.option(fc.constantFrom(...CONFIGURATIONS.map((each) => JSON.stringify(each)))),
    ),
  },
);

const visible = ({ files, sites, diagnostics }) => ({
  files,
  sites,
  diagnostics: diagnostics.map((each) => ({ ...each, finding: undefined })),
});

test('any sequence of edits gives the diagnostics of a fresh check', async () => {
  let warnings = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 2, maxLength: 12, size: 'max' }), async (edits) => {
      const workspace = workspaceOf({});
      const files = {};
      for (const [name, text] of edits) {
        if (text === null) {
          delete files[name];
          workspace.closeDocument(pathOf(name));
        } else workspace.setDocument(pathOf(name), (files[name] = text));
        const fresh = visible(await workspaceOf(files).check());
        expect(visible(await workspace.check())).toEqual(fresh);
        warnings += fresh.diagnostics.length;
      }
    }),
    { seed: 1, numRuns: 100 },
  );
  expect(warnings).toBeGreaterThan(100);
});
