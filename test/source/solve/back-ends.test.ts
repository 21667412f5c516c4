import { expect, test } from 'vitest';
import { check, checkQuiet, inFunction } from '../../check-source';

const [PUSH, POP] = ['sg_push_debug_group(name);', 'sg_pop_debug_group();'];

test('a back end that marks two encoders agrees with one that marks a list', () =>
  check({
    'a.mm': `struct Metal : List {
      void In(id name) { [compute pushDebugGroup:name]; [render pushDebugGroup:name]; }
      void Out() { [compute popDebugGroup]; [render popDebugGroup]; } };
    struct Sokol : List { void In(Text name) { ${PUSH} } void Out() { ${POP} } };
    void f(List& list) { list.In("z"); draw(); list.Out(); }
    void g(List& list) {
      list.In("z");
      if (a) return; // expect: unclosed-zone
      list.Out();
    }`,
  }));

test.each([
  ['true', ''],
  ['false', ' // expect: unclosed-zone'],
  ['mode', ' // expect: unclosed-zone'],
])('a wrapper that a parameter turns off is given %s', (value, verdict) =>
  check(`void start(Text name, bool detached) { if (detached) note(name); else ${PUSH} }
    void stop(bool detached) { if (!detached) ${POP} }
    void in(Text name, bool d) { start(name, d); }
    void out(bool d) { stop(d); }
    void f() {
      in("z", ${value});
      if (a) return;${verdict}
      out(${value});
    }`),
);

test.each([
  ['default: break;', ''],
  ['default: draw();', ' // expect: unmatched-end'],
])('a begin in each case, beside %s', (fallback, verdict) =>
  checkQuiet(
    inFunction(
      `switch (i) { case 0: push("a"); break; case 1: push("b"); break; ${fallback} }\npop();${verdict}`,
    ),
  ),
);

test('a macro reaches a long wrapper that its own header does not declare', () =>
  check({
    'base.h': '',
    'debug.cpp': `#include "base.h"
      void In(Text name) { ${'prepare();'.repeat(50)} ${PUSH} }
      void Out() { ${'prepare();'.repeat(50)} ${POP} }`,
    'marks.h': '#include "base.h"\n#define IN(name) In(name)\n#define OUT() Out()',
    'draw.cpp':
      '#include "marks.h"\nvoid f() {\nIN("z");\nif (a) return; // expect: unclosed-zone\nOUT();\n}',
  }));

test("wgpu-profiler's older scopes are known", async () => {
  const { sites } = await check({
    'a.rs': `fn f() { profiler.begin_scope("z", &mut pass, &device);
      if a { return; } // expect: unclosed-zone
      profiler.end_scope(&mut pass); }`,
  });
  expect(sites).toBe(2);
});

test("another profiler's `begin_scope` is not taken for wgpu-profiler's", () =>
  check({ 'a.rs': 'fn f() { profiler.begin_scope(&device.raw, cb.raw, query); }' }));

test('a guard is followed to its macro, however long the function that begins its zone', () =>
  checkQuiet({
    'a.h': `struct Book { void in(Text name) { ${'prepare();'.repeat(50)} ${PUSH} } void out() { ${POP} } };
      void in(Text name) { book->in(name); }
      void out() { book->out(); }
      struct Scoped { Scoped(Text name) { in(name); } ~Scoped() { out(); } };
      #define SCOPED(name) Scoped scoped(name)`,
    'a.cpp': '#include "a.h"\nvoid f() {\nif (a) SCOPED("z"); // expect: discarded-guard\ndraw();\n}',
  }));

test('forty layers of two back ends each are not followed path by path', () => {
  const layer = (index) =>
    ['A', 'B']
      .map(
        (backEnd) =>
          `struct ${backEnd}${index} : I${index} { void out${index}() { next->out${index + 1}(); } };`,
      )
      .join('\n');
  return check(`${Array.from({ length: 40 }, (_, index) => layer(index)).join('\n')}
    struct Last { void in(Text name) { ${PUSH} } void out40() { ${POP} } };
    void f(Last& last, I0& first) { last.in("z"); first.out0(); }`);
});

test("an end is not cancelled by another API's begin beside it", () =>
  check(`void turn() { ${POP} draw(); nvtxRangePushA("next"); draw(); }
    void f() {
      sg_push_debug_group("z");
      turn();
      nvtxRangePop();
    }`));

test('a macro that nobody uses leaves nothing open', () =>
  checkQuiet(`struct List { void In(Text name) { ${PUSH} } void Out() { ${POP} } };
    #define IN(list, name) { static Group group(name); (list).In(group); }
    void f(List& list) { list.In("z"); list.Out(); }`));

test("a back end's empty end is not made up for by the end of its passes", () =>
  check(`struct Sokol : List { void In(Text name) { ${PUSH} } void Out() { ${POP} } };
    struct Direct3D : List {
      void In(Text name) { PIXBeginEvent(list, 0, name); } // expect: unclosed-zone
      void Out() {}
      void EnterPass(Text name) { PIXBeginEvent(list, 0, name); }
      void LeavePass() { PIXEndEvent(list); } };
    void f(List& list) { list.In("z"); draw(); list.Out(); }
    void g(Direct3D& list) { list.EnterPass("z"); draw(); list.LeavePass(); }`));

test('a guard ends only the APIs that its destructor reaches', async () => {
  const source = (end, expectation = '') => `void Node::Start(Text name) { nvtxRangePushA(name);
      PIXBeginEvent(list, 0, name); } ${expectation}
    void Node::Stop() { nvtxRangePop(); ${end} }
    void In(Text name) { node->Start(name); }
    void Out() { node->Stop(); }
    struct Scoped { Scoped(Text name) { In(name); } ~Scoped() { Out(); } };
    void f() { Scoped scoped("z"); draw(); }`;
  await check(source('', '// expect: unclosed-zone'));
  await checkQuiet(source('PIXEndEvent(list);'));
});

const LIST = `struct RhiList { virtual void In(Text name) = 0; virtual void Out() = 0; };
  struct RhiListVk : RhiList {
    void In(Text name) { vkCmdBeginDebugUtilsLabelEXT(m_raw, name); }
    void Out() { vkCmdEndDebugUtilsLabelEXT(m_raw); } };`;

test.each(['using RhiListPtr = std::unique_ptr<class RhiList>;', 'typedef RefCountPtr<RhiList> RhiListPtr;'])(
  'an alias from another header leads to its class alone: %s',
  (alias) =>
    check({
      'rhi.h': `${LIST}\n${alias}
      struct RhiLog { int In(Text name) { return write(name); } int Out() { return flush(); } };`,
      'sky.cpp': `#include "rhi.h"
      void sky(RhiListPtr list) { list->In("sky");
        if (night) return; // expect: unclosed-zone
        draw(); list->Out(); }`,
    }),
);

test('a back end that derives through a template of its base and itself', () =>
  check(`struct Probe { virtual void enter(Text name) {} virtual void leave() {} };
    template <class Base, class Self> struct Inherit : Base {};
    struct Labels : Inherit<Probe, Labels> {
      void enter(Text name) { nvtxRangePushA(name); }
      void leave() { nvtxRangePop(); } };
    void sky(Probe* probe) { probe->enter("sky");
      if (night) return; // expect: unclosed-zone
      draw(); probe->leave(); }`));

test("one back end's flag does not excuse an end with no begin in another", () =>
  check(`${LIST}
    struct RhiListMtl : RhiList {
      void In(Text name) { m_isOpen = true; m_encoder->pushDebugGroup(name); }
      void Out() { if (m_isOpen) m_encoder->popDebugGroup(); } };
    void sky(RhiList* list) { list->In("sky"); draw(); list->Out(); }
    void sea() { RhiList* list = take(); draw();
      list->Out(); } // expect: unmatched-end`));

test("a singleton's method is not that of a class with a similar name and an unseen base", () =>
  checkQuiet(`class AppWatch : public Single<AppWatch> { void run() { polls++; } };
    class AppUpload : public Unseen { void run() { TracyGpuContext; TracyGpuZone("upload"); TracyGpuCollect; } };
    void watch() { while (!stopping) AppWatch::getInstance()->run(); }`));

test('a pair of methods that pass their calls on to each back end is a pair of wrappers', () =>
  check(`struct Labels { void Open(Cmd* cmd) { PIXBeginEvent(cmd, 0, m_name); } void Shut(Cmd* cmd) { PIXEndEvent(cmd); } };
    struct All {
      void Open(Cmd* cmd) { for (Labels* each : m_backEnds) each->Open(cmd); }
      void Shut(Cmd* cmd) { for (Labels* each : m_backEnds) each->Shut(cmd); } };
    void sky(All& all, Cmd* cmd) { all.Open(cmd); draw(); all.Shut(cmd); }
    void sea(All& all, Cmd* cmd) { all.Open(cmd);
      if (dry) return; // expect: unclosed-zone
      all.Shut(cmd); }`));
