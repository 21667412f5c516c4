import { describe, expect, test } from 'vitest';
import { check, checkQuiet, diagnose, inFunction, workspaceOf } from '../../check-source';
import { mutantsOf } from '../../mutation/mutants';

const [PUSH, POP] = ['nvtxRangePushA("z");', 'nvtxRangePop();'];
const [UNCLOSED, UNMATCHED] = ['// expect: unclosed-zone', '// expect: unmatched-end'];
const TESTED = Array.from({ length: 10 }, (_, index) => `flag${index}`);
const WORK = 'work();'.repeat(45);

/** Each row gives its source with the fault, or without it. */
const twins = (rows) =>
  describe.each(Object.entries(rows))('%s', (_, source: (isWrong: boolean) => string) => {
    test('is found', () => check(source(true)));
    test('has a quiet twin', () => checkQuiet(source(false)));
  });
const twice = (isWrong, end = POP) => (isWrong ? `${end}\n${end} ${UNMATCHED}\n` : end);

const REPLAY = (end) => `void replay(Ops& ops) { for (auto& op : ops) switch (op.kind) {
  case Op::Enter: ${PUSH} break;
  case Op::Leave: ${end} break; } }`;

describe('an end that is written twice', () =>
  twins({
    "in an interpreter's arm": (isWrong) => REPLAY(twice(isWrong)),
    'as a queued command': (isWrong) => `${REPLAY(POP)}
      void List::in() { ops.add(Op::Enter); }
      void List::out() { ${twice(isWrong, 'ops.add(Op::Leave);')} }`,
    'in a loop that unwinds': (isWrong) => `void List::in(Text name) { nvtxRangePushA(name); depth++; }
      void List::out() { ${POP} depth--; }
      void List::flush() { ${WORK} for (; depth > 0; depth--) { ${twice(isWrong)} } }`,
    'as a timestamp': (isWrong) => `void Timer::a(int i) { glQueryCounter(ids[2 * i], GL_TIMESTAMP); }
      void Timer::b(int i) { ${twice(isWrong, 'glQueryCounter(ids[2 * i + 1], GL_TIMESTAMP);')} }`,
    'on one line, inside a zone that a flag guards': (isWrong) => `void f() { bool placed = false;
      for (auto& m : meshes) {
        if (!placed) { ${PUSH} placed = true; }
        if (!m.name.empty())
          ${PUSH}
        if (!m.name.empty())
          { ${POP} ${isWrong ? `${POP} } ${UNMATCHED}` : '}'}
      }
      if (placed) {
        ${POP} } }`,
    'in a function that assigns to its parameter': (
      isWrong,
    ) => `void paint() { ${PUSH} ${WORK} ${twice(isWrong)} }
      void show(Item* item) { item = lock(item); if (item) paint(); }
      void scene() { ${PUSH} if (a) show(item); ${POP} }`,
  }));

describe('a lost end', () =>
  twins({
    'in one of two classes of the same name': (isWrong) => ({
      'gl/list.cpp': `void List::in(Text name) { nvtxRangePushA(name); } void List::out() { ${POP} }`,
      'vk/list.cpp': `void List::in(Text name) { nvtxRangePushA(name); } ${isWrong ? UNCLOSED : ''}
        void List::out() { ${isWrong ? '' : POP} }`,
    }),
    'in a back end, beside the macros of a loader': (isWrong) => ({
      'loader.h':
        '#define glPushDebugGroup glad_glPushDebugGroup\n#define glPopDebugGroup glad_glPopDebugGroup',
      'gl.cpp': `void in(Text name) { glPushDebugGroup(0, 0, -1, name); } ${isWrong ? UNCLOSED : ''}
        void out() { ${isWrong ? '' : 'glPopDebugGroup();'} }`,
    }),
    'in a function that leaves another zone open on purpose': (
      isWrong,
    ) => `void Gpu::open() { nvtxRangePushA("pass");
        nvtxRangePushA("setup"); ${isWrong ? UNCLOSED : ''}
        ${WORK} ${isWrong ? '' : POP} }
      void Gpu::shut() { ${WORK} ${POP} }`,
    'in the loop of a stored callback': (isWrong) => ({
      'a.js': `function enable(view) { view.onDraw = () => { for (const effect of effects) {
        encoder.pushDebugGroup(effect.name); ${isWrong ? UNCLOSED : ''}
        effect.draw(); ${isWrong ? '' : 'encoder.popDebugGroup();'} } }; }`,
    }),
    'before a call that ends the last zone of its own class': (isWrong) => `
      void List::pass(Text name) { if (m_held) ${POP} nvtxRangePushA(name); m_held = true; }
      void List::seal() { if (m_held) ${POP} }
      void f(List& list) { list.pass("a");
        nvtxRangePushA("upload"); ${isWrong ? UNCLOSED : ''}
        ${WORK} ${isWrong ? '' : POP} list.seal(); }`,
    'under conditions that many earlier loops test of their own variables': (isWrong) => `void run() {
      ${TESTED.map((name) => `for (auto& each : items) { const bool ${name} = peek(); if (${name}) log(); }`).join('\n')}
      ${TESTED.map((name) => `const bool ${name} = peek();`).join(' ')}
      if (${TESTED.join(' && ')}) { ${PUSH} ${isWrong ? UNCLOSED : ''}
        ${isWrong ? '' : POP} } }`,
    'of a local token, beside the ends of other tokens': (
      isWrong,
    ) => `void g() { auto id = clock(); nvtxRangeEnd(id); }
      void f() { auto other = clock();
        auto id = nvtxRangeStartA("z"); ${isWrong ? UNCLOSED : ''}
        ${isWrong ? '' : 'nvtxRangeEnd(id);'} nvtxRangeEnd(other); }`,
    "behind an exit, after the end of another's token": (
      isWrong,
    ) => `void f(nvtxRangeId_t outer) { nvtxRangeEnd(outer);
      auto id = nvtxRangeStartA("z");
      ${isWrong ? `if (a) return; ${UNCLOSED}` : ''}
      nvtxRangeEnd(id); }`,
  }));

test('a callee is blamed, although one of its callers balances it by accident', () =>
  check(`void blur() { ${PUSH} ${WORK} ${POP}
      ${POP} } ${UNMATCHED}
    void bloom() { ${WORK} blur(); }
    void glow() { ${WORK} blur(); }
    void mips() { ${PUSH} ${WORK} blur(); }`));

test.each(
  Object.entries({
    'an end after a loop of calls that may begin': `struct A { void start(Text name) { nvtxRangePushA(name); } };
      struct B { int start(Text name) { return count(name); } };
      void f() { ${PUSH} for (auto& each : items) each.start("a"); work(); ${POP} ${POP} }`,
    'an interpreter with commands to end one zone and two': REPLAY(
      `${POP} break; case Op::Both: ${POP} ${POP}`,
    ),
    'two zones that begin together and end apart': `void Gpu::open() { nvtxRangePushA("a"); nvtxRangePushA("b"); ${WORK} }
      void Gpu::ready() { ${WORK} ${POP} } void Gpu::shut() { ${WORK} ${POP} }`,
    'two timestamps in a row': `void Timer::a() { open.push_back(n); glQueryCounter(ids[n++], GL_TIMESTAMP); }
      void Timer::b() { open.pop_back(); glQueryCounter(ids[n++], GL_TIMESTAMP); glQueryCounter(ids[n++], GL_TIMESTAMP); }`,
    'a class that holds one zone, and has a begin for the first': `
      void List::pass(Text name) { if (m_held) ${POP} nvtxRangePushA(name); m_held = true; }
      void List::first(Text name) { nvtxRangePushA(name); m_held = true; }
      void List::seal() { if (m_held) ${POP} }
      void f(List& list) { list.first("a"); ${WORK} list.seal(); }`,
    'a token that is ended under another name': `void f() { auto id = nvtxRangeStartA("z");
      later([copy = id] { nvtxRangeEnd(copy); }); }`,
    'a token that is stored through a reference': `void f() { auto& id = slot(); id = nvtxRangeStartA("z"); }
      void g() { nvtxRangeEnd(slot()); }`,
    "a library's variant of its own begin": `void gs_debug_marker_begin_format(Color color, Text format, ...) {
        gs_debug_marker_begin(color, expand(format)); }
      void f() { gs_debug_marker_begin_format(red, "%d", 1); gs_debug_marker_end(); }`,
    'two hooks with loops': `void f() { hooks.in = [] { for (auto& n : names) ${PUSH} };
      hooks.out = [] { for (auto& n : names) ${POP} }; }`,
  }),
)('is quiet on %s', (_, source) => checkQuiet(source));

test.each(
  Object.entries({
    'the last zone inside it': `void f() { nvtxRangePushA("all");
      ${PUSH} ${POP}
      ${PUSH} // here
      ${POP} }`,
    'an earlier end that is written twice': `void f() { nvtxRangePushA("all");
      ${PUSH}
      ${POP}
      ${POP} // here
      ${PUSH}
      ${POP}
      ${POP} }`,
    'a short callee that no caller treats as a wrapper': `void Step::in(Text name) { nvtxRangePushA(name); }
      void Step::out() { ${POP} }
      void Step::draw() { in(m_name); paint(); } // here
      void frame(Step& step) { ${WORK} step.draw(); }`,
  }),
)('a warning also leads to %s', async (_, source) => {
  const here = source.split('\n').findIndex((line) => line.endsWith('// here')) + 1;
  const [{ start, related }] = await diagnose(source);
  expect(start.line).not.toBe(here);
  expect(related.map((each) => each.start.line)).toContain(here);
});

test('no mutant is made of a macro that only renames a function', async () => {
  const workspace = workspaceOf('#define glPopDebugGroup glad_glPopDebugGroup\n');
  const mutants = mutantsOf(await workspace.check(), workspace);
  expect(mutants.map(({ leftOut }) => leftOut)).toEqual(Array(3).fill('cannot be made'));
});

test('a call that ends one zone and begins the next is no fault to remove or to repeat', async () => {
  const workspace = workspaceOf(`void next(Text name) { ${POP} nvtxRangePushA(name); }
    void f() { ${PUSH}
      next("b");
      ${POP} }`);
  const mutants = mutantsOf(await workspace.check(), workspace).filter(({ site }) => site.start.line === 3);
  expect(mutants.filter(({ leftOut }) => !leftOut).map(({ kind }) => kind)).toEqual(['early exit']);
});

test('an end that is lost under a test of the node that a loop has reached', () =>
  check(
    inFunction(`for (Light* light = first; light; light = light->next) {
      push("light");
      if (light->translucent) {
        push("translucent"); // expect: unclosed-zone
        draw(light);
      }
      pop();
    }`),
  ));

test("one of a guard's two ends, which is lost from its destructor", () =>
  check(`Marker::Marker(const char* name) {
      nvtxRangePushA(name);
      PIXBeginEvent(list, 0, name); // expect: unclosed-zone
    }
    Marker::~Marker() { nvtxRangePop(); }
    void sky() { Marker marker("sky"); draw(); }`));

test('an end too many in a callback that has a zone of its own', () =>
  check(`void begin(List& list, const char* name) { PIXBeginEvent(list.raw, 0, name); }
    void end(List& list) { PIXEndEvent(list.raw); }
    void upload(Frame& frame) {
      frame.Execute([&](List& list) {
        begin(list, "upload"); copy(list); end(list);
        end(list); // expect: unmatched-end
      });
    }`));

test("a timer's end, where its wrapper keeps the query and other callers end it", () =>
  check(`void Profiler::BeginSection(List* list, int section) { list->beginTimerQuery(queries[frame + slot]); }
    void Profiler::EndSection(List* list, int section) { list->endTimerQuery(queries[frame + slot]); }
    void sky(Profiler& profiler, List* list) { profiler.BeginSection(list, SKY); draw(); profiler.EndSection(list, SKY); }
    void sea(Profiler& profiler, List* list) {
      list->beginMarker("sea");
      profiler.BeginSection(list, SEA); // expect: unclosed-zone
      draw();
      list->endMarker();
    }`));

test('the message names the test that only the end has', async () => {
  const [{ message }] = await diagnose(
    inFunction('#ifdef MARKERS\npush("z");\n#endif\nif (a) {\ndraw();\n#ifdef MARKERS\npop();\n#endif\n}'),
  );
  expect(message).toContain("stays open when 'a' is false");
});

test("a token's end, beside the end of another token whose begin is unknown", () =>
  check(`void update() {
      auto cpu = wi::profiler::BeginRangeCPU("update");
      wi::profiler::EndRange(cpu);
      if (hair) { auto range = wi::profiler::BeginRangeGPU("hair", cmd); wi::profiler::EndRange(range); }
      auto range = wi::profiler::BeginRangeGPU("meshlets", cmd); // expect: unclosed-zone
      dispatch();
    }`));

test('a token that a block yields may be ended under another name', () =>
  checkQuiet({
    'a.rs': `fn draw(profiler: &GpuProfiler) {
      let open = { let query = profiler.begin_query("sky", &mut encoder); resolve(); query };
      profiler.end_query(&mut encoder, open);
    }`,
  }));

test('an end inside a zone that spans a block, where the indentation does not tell', () =>
  check(
    inFunction(`{
      push("scene");
      push("sky"); // expect: unclosed-zone
      draw();
      push("sea");
      draw();
      pop();
      pop();
    }
    push("ui");
    pop();`),
  ));

const lost = (isWrong, end = POP) => (isWrong ? '' : end);
const unclosedIf = (isWrong) => (isWrong ? UNCLOSED : '');

describe('an end that is lost', () =>
  twins({
    "from one of Tracy's C zones, whose macro declares the token": (isWrong) =>
      `void f() { TracyCZoneN(zone, "z", 1); ${unclosedIf(isWrong)}
        TracyCZoneValue(zone, count); work(); ${lost(isWrong, 'TracyCZoneEnd(zone);')} }`,
    'from a macro over such a zone': (isWrong) => `#define IN(token, name) TracyCZoneN(token, name, 1)
      #define OUT(token) TracyCZoneEnd(token)
      void f() { IN(a, "a"); work(); OUT(a); }
      void g() { IN(b, "b"); ${unclosedIf(isWrong)}
        work(); ${lost(isWrong, 'OUT(b);')} }`,
    "from a pass's callback": (isWrong) => `void add(Graph& graph) {
      graph.add({ .name = "z", .execute = [&](Context& context) { ${PUSH} ${unclosedIf(isWrong)}
        record(context); ${lost(isWrong)} } }); }`,
    'from a short callee, inside a zone of its caller': (isWrong) =>
      `void Lights::setUp() { nvtxRangePushA(m_name); ${unclosedIf(isWrong)}
        work(); ${lost(isWrong)} }
      void Camera::render(Lights& lights) {
        nvtxRangePushA(m_name);
        lights.setUp(); ${WORK}
        ${POP} }`,
  }));

test("a token of Tracy's that is stored or returned may be ended elsewhere", () =>
  checkQuiet(`void keep(State* state) { TracyCZoneN(zone, "z", 1); state->zone = zone; }
    TracyCZoneCtx make() { TracyCZoneN(zone, "z", 1); return zone; }`));

test("a callee's end too many is not excused by a caller's zone that has an end of its own", () =>
  check(`void record() { ${PUSH} ${WORK} ${POP}
      ${POP} } ${UNMATCHED}
    void frame() { if (marks()) ${PUSH}
      for (auto& pass : passes) record();
      if (marks()) ${POP} }`));

describe.each([
  ['TracyCZoneN(zone_ ## id, #id, true)', 'TracyCZoneEnd(zone_ ## id)'],
  ['auto id##Range = nvtxRangeStartA(#id)', 'nvtxRangeEnd(id##Range)'],
])('a token whose name a macro pastes together, as in %s', (begin, end) => {
  const macros = `#define SECTION(id) ${begin}\n#define SECTION_END(id) ${end}\n`;
  twins({
    'with an end that is written twice': (isWrong) =>
      `${macros}void f() { SECTION(sky); work();\n${twice(isWrong, 'SECTION_END(sky);')} }`,
    'with the end of its neighbour': (isWrong) => `${macros}void f() {
      SECTION(sky); work(); SECTION_END(sky);
      SECTION(sea); ${isWrong ? UNCLOSED : ''}
      work(); SECTION_END(${isWrong ? `sky); ${UNMATCHED}` : 'sea);'}
    }`,
  });
});

describe('a lone end', () =>
  twins({
    'in a function that nothing calls, and that computes something': (isWrong) => `
      void enter(const char* name) { nvtxRangePushA(name); }
      void leave() { ${POP} }
      bool Cube::read(Handle h) { enter("cube"); value = cubeOf(h); leave(); return true; }
      bool Plane::read(Handle h) { ${isWrong ? '' : 'enter("plane");'} value = planeOf(h);
        leave(); ${isWrong ? UNMATCHED : ''}
        return true; }`,
    "in one class, with an end lost from another inside its caller's zone": (isWrong) => `
      void Fluid::flux() { ${PUSH} ${isWrong ? UNCLOSED : ''}
        work(); ${isWrong ? '' : POP} }
      void Solver::stage() { ${PUSH} fluid->flux(); ${POP} }
      void Dump::write() { ${isWrong ? '' : PUSH} header();
        ${POP} ${isWrong ? UNMATCHED : ''}
      }
      void Dump::finalise() { open(); write(); }`,
  }));

describe('an early exit', () =>
  twins({
    "from the block of wgpu-profiler's macro": (isWrong) => ({
      'a.rs': `fn draw(p: &mut P, encoder: &mut E) { wgpu_profiler!("sea", p.profiler, encoder, device, {
        ${isWrong ? `if calm { return; } ${UNCLOSED}` : ''}
        sea(encoder); }); }`,
    }),
    'from a timer that takes its queries from a pool': (isWrong) => `
      void open(Block* b) { Timer* t = timers + used++; b->beginTimer = t->query; glQueryCounter(t->query, GL_TIMESTAMP); }
      void shut(Block* b) { Timer* t = timers + used++; b->endTimer = t->query; glQueryCounter(t->query, GL_TIMESTAMP); }
      void scene(Block* b) { open(b);
        ${isWrong ? `if (empty) return; ${UNCLOSED}` : ''}
        draw(); shut(b); }`,
  }));

test('a function in a table that has lost its end makes no markup of its field', () =>
  checkQuiet({
    'text.c': `static void text_render(Source* s) { nvtxRangePushA(s->name); draw(s); }
      const Info text = { .video_render = text_render };`,
    'source.c':
      'void render(Source* s) { nvtxRangePushA("source"); s->info.video_render(s); nvtxRangePop(); }',
  }));

test('a function that begins and ends through loops does not excuse a forgotten end in its caller', () =>
  check(`void beginAll(Text name) { for (auto& each : providers) nvtxRangePushA(name); }
    void endAll() { for (auto& each : providers) nvtxRangePop(); }
    void update() { beginAll("stats"); draw(); endAll(); }
    void frame() { nvtxRangePushA("sky"); draw(); nvtxRangePop();
      nvtxRangePushA("frame"); // expect: unclosed-zone
      update(); }`));
