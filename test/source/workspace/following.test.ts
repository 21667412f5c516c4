import { expect, test } from 'vitest';
import { TimeSlicer } from '../../../server/source/workspace/time-slicer';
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
  const preview = await workspace.preview(new TimeSlicer());
  expect(preview.map(({ file, start }) => `${nameOf(file)}:${start.line}`)).toEqual(['open.cpp:1']);
  expect(await problems()).toEqual(['closed.cpp:3 unclosed-zone', 'open.cpp:1 unclosed-zone']);
});
