import { describe, expect, test } from 'vitest';
import { mutantsOf, tryMutant } from '../../mutation/mutants';
import { check, checkQuiet, workspaceOf } from '../../check-source';

const backEnd = (name: string, begin: string, end: string) =>
  `void ${name}::Mark(const char* name) { PIXBeginEvent(list, 0, name); }${begin}\nvoid ${name}::Unmark() { ${end} }`;

describe('is quiet on', () => {
  test.each(
    Object.entries({
      'an end that waits for a flag which a begin sets': `void List::pass(const char* name) { nvtxRangePushA(name); m_open = true; }
        void List::finish() { if (m_open) nvtxRangePop(); }
        void a(List& list) { list.pass("a"); list.finish(); }
        void b(List& list) { upload(); list.finish(); }`,
      'a function that unwinds the open zones': `void List::unwind() { while (!m_open.empty()) { nvtxRangePop(); m_open.pop_back(); } }
        void List::copy() { unwind(); blit(); }`,
      'a begin that is on offer, to be ended by the API': `void label(const char* name) { nvtxRangePushA(name); }
        void sky() { nvtxRangePushA("sky"); nvtxRangePop(); }`,
      'a method that ends the zones of several lists': `void List::Reset() { nvtxRangePushA("list"); } void List::Commit() { nvtxRangePop(); }
        void Batch::Reset(List& list) { list.Reset(); }
        void Batch::Commit(List& first, List& last) { first.Commit(); last.Commit(); }`,
      'two hooks that a host program calls in turn': `void Mark(const char* name) { nvtxRangePushA(name); } void Unmark() { nvtxRangePop(); }
        void use() { Mark("a"); Unmark(); }
        struct Setup { static void thunk(Pass* pass) { Mark("pass"); original(pass); } };
        struct Restore { static void thunk(Pass* pass) { original(pass); Unmark(); } };`,
      'an end that shares its condition with a function that has zones of its own': `void Context::push(const char* name) { nvtxRangePushA(name); }
        void Context::pop() { nvtxRangePop(); }
        void Context::log() { if (!debugging) return; nvtxRangePushA("draw"); nvtxRangePushA("calls"); nvtxRangePop(); }
        void Context::endLog() { if (!debugging) return; nvtxRangePop(); }`,
      'a call that a test expects to throw': 'void test() { setUp(); CHECK_THROWS(nvtxRangePop()); }',
      'functions that nobody calls, and whose names say that they are a pair': `void FrameStart() { reset(); nvtxRangePushA("frame"); }
        void FrameEnd() { nvtxRangePushA("ui"); nvtxRangePop(); } void PostFrame() { nvtxRangePop(); present(); }`,
    }),
  )('%s', (_, source) => checkQuiet(source));
});

describe('finds', () => {
  test('the one back end that does not end', () =>
    check({
      'list.h': 'struct List {}; struct Dx11 : List {}; struct Dx12 : List {};',
      'dx11.cpp': backEnd('Dx11', ' // expect: unclosed-zone', ''),
      'dx12.cpp': backEnd('Dx12', '', 'PIXEndEvent(list);'),
      'use.cpp': 'void f(List& list) { list.Mark("a"); list.Unmark(); }',
    }));

  test('a wrapper that ends twice', () =>
    check(`${backEnd('Dx12', '', 'PIXEndEvent(list); PIXEndEvent(list);')} // expect: unmatched-end`));

  test('a forgotten end that a lone wrapper elsewhere does not answer for', () =>
    check({
      'hooks.cpp': 'void unlabel() { nvtxRangePop(); }',
      'model.cpp': `void forward() { nvtxRangePushA("a"); work(); nvtxRangePop();
        nvtxRangePushA("b"); work(); } // expect: unclosed-zone`,
    }));

  test('a token that is ended twice, and not one that is replaced in between', () =>
    check(`void a() { auto id = nvtxRangeStartA("a"); nvtxRangeEnd(id); id = next(); nvtxRangeEnd(id); }
      void b() { auto id = nvtxRangeStartA("b"); nvtxRangeEnd(id); nvtxRangeEnd(id); } // expect: unmatched-end`));

  test("a stray end beside another sample's forgotten one", () =>
    check({
      'a/sample.cpp':
        'void Sample::Render() { nvtxRangePushA("a"); nvtxRangePop(); nvtxRangePop(); } // expect: unmatched-end',
      'b/sample.cpp': 'void Sample::Update() { nvtxRangePushA("b"); work(); } // expect: unclosed-zone',
    }));

  test('a second end in an inner block, and not the outer end after it', () =>
    check(`void f() {
      nvtxRangePushA("outer");
      {
        nvtxRangePushA("inner");
        nvtxRangePop();
        nvtxRangePop(); // expect: unmatched-end
      }
      nvtxRangePop();
    }`));

  test('a stray end where it arises, and not in the job that calls it', () =>
    check(`void resolve() { copy(); nvtxRangePop(); } // expect: unmatched-end
      void render() { pool.enqueue([] { nvtxRangePushA("a"); nvtxRangePop(); }); pool.enqueue([] { resolve(); }); }`));

  test('zones that each end the one before, with an end too many', () =>
    check(`void submit() { nvtxRangePushA("first");
      for (auto& item : items) if (item.view != view) { view = item.view; nvtxRangePop();
        nvtxRangePop(); // expect: unmatched-end
        nvtxRangePushA(item.name); }
      nvtxRangePop(); }`));

  test('the zone without an end by the label that ends repeat', () =>
    check(`void open(const char* name) { nvtxRangePushA(name); } void shut(const char* name) { nvtxRangePop(); }
      void f() { open("outer");
        open("inner"); // expect: unclosed-zone
        shut("outer"); }`));
});

test("a job's stray end is not followed to every caller above", async () => {
  const callers = Array.from({ length: 8 }, (_, i) => `void f${i + 1}() { work(); f${i}(); }`);
  const { routines } = await workspaceOf(
    ['void f0() { pool.enqueue([] { nvtxRangePop(); }); }', ...callers].join('\n'),
  ).check();
  expect(routines.map(({ routine }) => routine.name)).toEqual(['f0', 'f1', 'f2', 'f3']);
});

test.each([
  ['a.cpp', 'void f() {\n  if (a) nvtxRangePushA("z");\n  work();\n  if (a) nvtxRangePop();\n}'],
  ['a.py', 'import nvtx\ndef f():\n    nvtx.push_range("z")\n    work()\n    nvtx.pop_range()\n'],
])('the three mutants of a zone in %s are made and found', async (name, source) => {
  const workspace = workspaceOf({ [name]: source });
  const found = [];
  for (const mutant of mutantsOf(await workspace.check(), workspace))
    if ((await tryMutant(mutant, workspace, [])).isFound) found.push(mutant.kind);
  expect(found).toEqual(['early exit', 'removed end', 'stray end']);
});
