import { describe, expect, test } from 'vitest';
import { check, checkQuiet, diagnose, inFunction } from '../../check-source';

const [PUSH, POP] = ['nvtxRangePushA("z");', 'nvtxRangePop();'];

const REPLAY = `void replay(Commands& commands) {
  for (auto& c : commands) { if (c.kind == 1) ${PUSH} else if (c.kind == 2) ${POP} else run(c); }
}`;

const optionalCalls = (call: string) =>
  Array.from({ length: 14 }, (_, index) => `if (on${index}) ${call}`).join('\n');

describe('finds', () => {
  test.each(
    Object.entries({
      'a forgotten end around a call of an interpreter': `${REPLAY}
        void f() { ${PUSH} draw(); replay(commands); } // expect: unclosed-zone`,
      'an early exit after a call of an interpreter': `${REPLAY}
        void f() { ${PUSH} replay(commands);
          if (a) return; // expect: unclosed-zone
          ${POP} }`,
      'a second end after a call of an interpreter': `${REPLAY}
        void f() {
          ${PUSH} replay(commands);
          ${POP}
          ${POP} } // expect: unmatched-end`,
      'a second end under the condition of its begin': `void f() {
        for (auto& m : meshes) {
          if (!started) { ${PUSH} started = true; }
          if (!m.name.empty()) ${PUSH}
          if (!m.name.empty()) {
            ${POP}
            ${POP} } // expect: unmatched-end
        }
        if (started) ${POP} }`,
      'a token that a branch of a job ends twice': `void f() {
        wi::jobsystem::Execute(ctx, [cmd](JobArgs args) { if (a) {
          auto range = wi::profiler::BeginRangeGPU("z", cmd);
          wi::profiler::EndRange(range);
          wi::profiler::EndRange(range); } }); } // expect: unmatched-end`,
      'a wrapper without an end, however many paths that makes in its caller': `
        void List::in(Text name) { nvtxRangePushA(name); } // expect: unclosed-zone
        void List::out() {}
        void f(List& list) { ${optionalCalls('{ list.in("z"); draw(); list.out(); }')} }`,
      'a stray end in a function that a loop calls': `void update() { work(); ${PUSH} ${POP}
          ${POP} } // expect: unmatched-end
        void f() { ${PUSH} if (a) { ${PUSH} ${POP} } for (auto& e : emitters) update(); ${POP} }`,
      'the back end without an end, behind a guard': `struct Api {}; struct A : Api {}; struct B : Api {};
        void A::in(Text name) { nvtxRangePushA(name); } // expect: unclosed-zone
        void A::out() {}
        void B::in(Text name) { nvtxRangePushA(name); }
        void B::out() { ${POP} }
        struct Scoped { Api* api; Scoped(Text name) { api->in(name); } ~Scoped() { api->out(); } };
        void f() { Scoped scoped("z"); draw(); }`,
      'a wrapper that ends twice, though one caller has two zones open': `void List::in(Text name) { nvtxRangePushA(name); }
        void List::out() { ${POP}
          ${POP} } // expect: unmatched-end
        void f(List& list) { list.in("a"); list.in("b"); list.out(); list.out(); } // expect: unmatched-end`,
      "a wrapper that ends its caller's token twice": `void stop(nvtxRangeId_t id) { nvtxRangeEnd(id);
        nvtxRangeEnd(id); } // expect: unmatched-end`,
      'an early exit in a wrapper whose object has a field after a comparison': `
        struct Timer { void begin(Text name) { nvtxRangePushA(name); } void end() { ${POP} } };
        struct Renderer { void clear() { for (int i = 0; i < n; i++) wipe(i); } Timer m_gpu; void draw(); };
        void Renderer::draw() { m_gpu.begin("z");
          if (a) return; // expect: unclosed-zone
          m_gpu.end(); }`,
    }),
  )('%s', (_, source) => check(source));

  test("a callee's forgotten end, and not its caller's zone", () =>
    check(`void scene() { ${PUSH} work(); } // expect: unclosed-zone
      void frame() { nvtxRangePushA("frame"); { scene(); ${POP} } }`));
});

describe('is quiet on', () => {
  test.each(
    Object.entries({
      'an end after a function that may have begun': `void step(int i) { if (i > 0) ${POP} ${PUSH} work(); }
        void f() { step(0);
          ${PUSH}
          ${POP}
          ${POP} }`,
      'a zone that a dispatcher ends': `void mark(int kind) { if (kind == 1) ${PUSH} else ${POP} }
        void f() { ${PUSH} work(); mark(2); }`,
      'a guard of two zones': `struct Frame { Frame() { nvtxRangePushA("a"); nvtxRangePushA("b"); } ~Frame() { ${POP} ${POP} } };
        void f() { Frame frame; draw(); }`,
      'a wrapper that ends two zones on purpose': `void List::in(Text name) { nvtxRangePushA(name); }
        void List::outOfBoth() { ${POP} ${POP} }
        void f(List& list) { list.in("a"); list.in("b"); list.outOfBoth(); }`,
      'tokens that come off a stack':
        'void stop() { nvtxRangeEnd(ids[--depth]); nvtxRangeEnd(ids[--depth]); }',
    }),
  )('%s', (_, source) => checkQuiet(source));

  test('a thousand ways to begin ten zones', () => {
    const begins = Array.from({ length: 10 }, (_, i) => `if (c${i}) push("a"); else push("b");`);
    return checkQuiet(inFunction(`${begins.join('\n')}\n${'pop();'.repeat(10)}`));
  });
});

test("a function that renews a member's zone is no end to its callers", async () => {
  const { sites } = await check(`struct Queue { tracy::VkCtxScope* m_zone; };
    void Queue::open() { if (on) m_zone = new tracy::VkCtxScope(ctx, &place, cmd, true); }
    void Queue::submit() { if (ready) delete m_zone; ${'send();'.repeat(50)} open(); }
    void Queue::flush() { submit(); }
    void collect() { TracyVkCollect(ctx, cmd); }`);
  expect(sites).toBe(3);
});

test.each([
  ['', 'warning'],
  ['#define GPU_ZONE_BEGIN(zone) zone.Start()\n#define GPU_ZONE_END(zone) zone.Stop()\n', 'info'],
])('markup that is known by its name crosses threads, after %j', async (definitions, severity) => {
  const source = 'void f() { GPU_ZONE_BEGIN(zone); std::thread([&] { GPU_ZONE_END(zone); }).join(); }';
  expect(await diagnose(definitions + source)).toMatchObject([{ rule: 'cross-thread-zone', severity }]);
});
