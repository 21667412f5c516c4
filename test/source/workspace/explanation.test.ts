import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { explain } from '../../../server/source/workspace/explanation';
import { explanationText } from '../../../server/source/workspace/explanation-text';
import { workspaceOf } from '../../check-source';

const explained = async (files) => explain(await workspaceOf(files).check());

test('lists families, wrappers and thread boundaries', async () => {
  const explanation = await explained({
    'pass.h': `void BeginPass(const char* name) { sg_push_debug_group(name); }
      void EndPass() { sg_pop_debug_group(); }
      struct Pass {
        Pass(const char* name) { BeginPass(name); }
        ~Pass() { EndPass(); }
      };`,
    'a.cpp': `void draw() {
        Pass pass("sky");
        BeginPass("sea");
        std::thread worker([] { EndPass(); }); // gpu-zones-disable-line
      }`,
  });
  expect(explanationText(explanation, basename)).toMatchInlineSnapshot(`
    "Recognised 7 markup calls in 2 files.
    Comments silence 1 diagnostic.

    Markup APIs, by the number of calls that reach them
         7  sokol
              sg_pop_debug_group: 1 direct call
              sg_push_debug_group: 1 direct call

    Wrappers, by number of calls
         2  BeginPass  pass.h:1
              begins a zone: sokol, through sg_push_debug_group
         2  EndPass  pass.h:2
              ends a zone: sokol, through sg_pop_debug_group
         1  Pass  pass.h:4
              holds a zone until the end of its scope: sokol, through BeginPass
         0  ~Pass  pass.h:5
              ends a zone: sokol, through EndPass

    Functions that run work on another thread, by number of calls
         1  std::thread"
  `);
});

test('says what to do when nothing is recognised', async () => {
  const text = explanationText(await explained('void draw() { pushRegion("sky"); }'), basename);
  expect(text).toMatch(/^Recognised 0 markup calls in 1 file\.\n.*\.gpu-zones\.json/);
});

test('names a function that could not be checked', async () => {
  const { notChecked } = await explained(
    '\nvoid draw() {\nsg_push_debug_group("sky");\nif (a { return; }\n}',
  );
  expect(notChecked).toMatchObject([{ name: 'draw', line: 2, reason: 'damaged' }]);
});

test('lists the thread boundaries of correct code too', async () => {
  const { threadBoundaries } = await explained(
    'void draw() { jobs.Schedule([] { sg_push_debug_group("sky"); sg_pop_debug_group(); }); }',
  );
  expect(threadBoundaries).toEqual([{ name: 'jobs.Schedule', sites: 1 }]);
});
