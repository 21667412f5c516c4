import { describe, expect, test } from 'vitest';
import { MAX_DISTRICT_FILES } from '../../../server/source/workspace/districts';
import { Pace } from '../../../server/source/workspace/pace';
import { check, workspaceOf } from '../../check-source';
import { LEAK, project } from './project';

const analysed = async (files) =>
  (await workspaceOf(files).check()).routines.map(({ routine }) => routine.name).sort();

const PROFILER = `struct Profiler {
  void begin(const char* name) { sg_push_debug_group(name); }
  void end() { sg_pop_debug_group(); }
  void PushRegion(const char* name) { sg_push_debug_group(name); }
  void PopRegion() { sg_pop_debug_group(); }
};`;
const WRAPPERS = ['PopRegion', 'PushRegion', 'begin', 'end'];

test('a name in a comment, a string or a field is no reason to analyse a function', async () => {
  const others = `void commented() { /* PushRegion( */ draw(); } // sg_pop_debug_group()
    void quoted() { log("PushRegion("); }
    int measured(Range range) { return range.end - range.begin; }`;
  expect(await analysed({ 'profiler.h': PROFILER, 'a.cpp': others })).toEqual(WRAPPERS);
});

test.each([1, 40])('the last of %i wrappers is followed into a file that is already parsed', (count) => {
  const wrappers = Array.from(
    { length: count },
    (_, id) =>
      `void PushPass${id}() { sg_push_debug_group("z"); }\nvoid PopPass${id}() { sg_pop_debug_group(); }`,
  );
  const user = `void f(bool a) {\nPushPass${count - 1}();\nif (a) return; // expect: unclosed-zone\nPopPass${count - 1}();\n}`;
  return check({ 'a.cpp': [...wrappers, user].join('\n') });
});

describe('in a tree of several projects', () => {
  const empty = Array.from({ length: MAX_DISTRICT_FILES }, (_, number) => [`other/${number}.h`, '']);
  const tree = (game: string) => ({
    ...Object.fromEntries(empty),
    'engine/profiler.h': PROFILER,
    'game/a.cpp': game,
  });
  const leak = (begin: string, end: string) =>
    `void f(Profiler& p, bool a) {\np.${begin}("z");\nif (a) return; // expect: unclosed-zone\np.${end}();\n}`;

  test('a wrapper is followed into the others', () => check(tree(leak('PushRegion', 'PopRegion'))));

  test('so is one with a common name, where its class is named', () => check(tree(leak('begin', 'end'))));

  test('and nowhere else', async () => {
    expect(await analysed(tree('void f() { sort(items.begin(), items.end()); }'))).toEqual(WRAPPERS);
  });

  test('a method is not taken for that of a class which its project never names', () =>
    check(tree('void f(bool a) {\nmap()->PushRegion("z");\nif (a) return;\nmap()->PopRegion();\n}')));

  test("a project's own function goes before its namesake in another", () =>
    check({
      ...tree('void f(bool a) {\nBeginStep();\nif (a) return;\nEndStep();\n}'),
      'engine/steps.h':
        'void BeginStep() { sg_push_debug_group("z"); }\nvoid EndStep() { sg_pop_debug_group(); }',
      'game/steps.h': 'void BeginStep() { save(); }\nvoid EndStep() { restore(); }',
    }));
});

test('a preview has the faults of the open files that no other routine can answer', async () => {
  const { workspace, path, nameOf, problems } = project({
    'profiler.h': PROFILER,
    'closed.cpp': `${LEAK}void frame(Profiler& p) { prepare(p); ${'work();'.repeat(500)} p.PopRegion(); }`,
  });
  workspace.setDocument(
    path('open.cpp'),
    `void leak(Profiler& p, bool a) { p.PushRegion("z"); if (a) return; p.PopRegion(); }
    void prepare(Profiler& p) { work(); p.PushRegion("z"); }`,
  );
  const preview = await workspace.preview(new Pace());
  expect(preview.map(({ file, start }) => `${nameOf(file)}:${start.line}`)).toEqual(['open.cpp:1']);
  expect(await problems()).toEqual(['closed.cpp:3 unclosed-zone', 'open.cpp:1 unclosed-zone']);
});
