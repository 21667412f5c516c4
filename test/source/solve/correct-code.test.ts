import { expect, test } from 'vitest';
import { check, checkQuiet, diagnose, inFunction } from '../../check-source';

const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

test.each(
  Object.entries({
    'the same condition twice':
      'if (cfg.labels()) push("ui"); for (auto& m : scene) draw(m); if (cfg.labels()) pop();',
    'a compound condition twice': 'if (a && !b) push("ui"); draw(); if (!b && a) pop();',
    'a condition and its complement': 'if (a) push("x"); if (!a) push("y"); pop();',
    'a pointer tested in two ways': 'if (scene.name) push("x"); if (scene.name != nullptr) pop();',
    'a size tested in two ways': 'if (!scene.empty()) push("x"); if (scene.size() > 0) pop();',
    'a condition kept in a variable':
      'const bool on = cfg.labels(); if (cfg.labels()) push("x"); if (on) pop();',
    'conditions that may be equivalent': 'if (scene.hasLabel()) push("x"); if (scene.label().valid()) pop();',
    'short-circuit calls': 'a && (push("x"), true); draw(); a ? pop() : void();',
    'a flag that records the begin': `bool open = false;
      for (auto& m : scene) { if (m.skip) continue; if (!open) { push("skin"); open = true; } }
      if (open) pop();`,
    'a flag that records the end': `bool done = false; push("x");
      if (a) { pop(); done = true; }
      if (done) return;
      pop();`,
    'several begins and one end': `switch (scene.mode) {
      case 1: push("a"); break;
      case 2: case 3: push("b"); break;
      }
      pop();`,
    'two switches on one value': `switch (scene.mode) { case 1: push("a"); break; default: break; }
      switch (scene.mode) { case 1: pop(); break; default: break; }`,
    'an impossible default':
      'switch (scene.mode) { case 1: push("a"); break; default: assert(0); break; } pop();',
    'calls that never return': 'push("x"); if (a) std::abort(); if (b) { assert(!"no"); return; } pop();',
    'an end before each return': 'push("x"); for (auto& m : scene) if (m.bad) { pop(); return; } pop();',
    'goto cleanup': 'push("x"); if (a) goto done; draw(); done: pop();',
    'a handler that ends the zone': 'push("x"); try { draw(); } catch (...) { pop(); throw; } pop();',
    'zones that each end the one before':
      'push("setup"); for (auto& v : scene) { pop(); push(v.name); if (v.compute) { pop(); push("c"); } } pop();',
    'a zone carried between rounds': `Material* last = nullptr;
      for (auto& m : scene) if (m.material != last) { if (last) pop(); push(m.name); last = m.material; }
      if (last) pop();`,
    'a loop that ends every list and begins some anew':
      'for (auto& list : scene) if (list.used) { pop(); if (list.main) push("next"); }',
    'first and last round':
      'for (int i = 0; i < n; i++) { if (i == 0) push("x"); draw(i); if (i == n - 1) pop(); }',
    'one loop that begins and one that ends':
      'for (auto& n : scene) push(n); draw(); for (auto& n : scene) pop();',
    'a counter':
      'int depth = 0; if (a) { push("a"); depth++; } if (b) { push("b"); depth++; } while (depth--) pop();',
    'an interpreter inside a zone': `push("replay");
      for (auto& c : scene) if (c.kind == Push) push(c.text); else if (c.kind == Pop) pop();
      pop();`,
    'a return in a lambda': 'push("x"); sort(scene, [](auto& l, auto& r) { return l < r; }); pop();',
    'a local lambda that ends the zone':
      'push("x"); auto finish = [&] { pop(); }; if (a) { finish(); return; } finish();',
    'one directive in two spellings':
      '#if defined(PIX)\npush("x");\n#endif\ndraw();\n#ifndef PIX\n#else\npop();\n#endif',
    'a begin in each arm of a directive':
      '#if A\npush("a");\n#elif B\npush("b");\n#else\npush("c");\n#endif\npop();',
    'forty optional zones in a row': times(40, (i) => `if (on${i}) push("x"); draw(); if (on${i}) pop();`),
    'forty branches inside a zone': `push("x");\n${times(40, (i) => `if (c${i}) { pop(); return; }`)}\npop();`,
  }),
)('%s', (_, body) => checkQuiet(inFunction(body)));

test.each(
  Object.entries({
    'tokens ended out of order': `auto a = nvtxRangeStartA("a"); auto b = nvtxRangeStartA("b");
      nvtxRangeEnd(a); nvtxRangeEnd(b);`,
    'a token that is passed on': 'auto id = nvtxRangeStartA("copy"); pending.push_back(id);',
    'a token in a member': 'm_range = nvtxRangeStartA("copy");',
    'a token that may be unset':
      'nvtxRangeId_t id = 0; if (on) id = nvtxRangeStartA("x"); draw(); nvtxRangeEnd(id);',
    'guards and early returns':
      'TracyVkZone(ctx, cmd, "a"); if (x) return; { nvtx3::scoped_range r{"b"}; if (y) return; }',
    'a queue zone around list zones': `PIXBeginEvent(queue, 0, "q"); PIXBeginEvent(list, 0, "l");
      PIXEndEvent(queue); PIXEndEvent(list);`,
    'two families that interleave':
      'nvtxRangePushA("a"); glPushDebugGroup(0, 0, -1, "b"); nvtxRangePop(); glPopDebugGroup();',
  }),
)('%s', (_, body) => checkQuiet(`void f() { ${body} }`));

test('a zone that the deleter of a unique_ptr ends', () =>
  checkQuiet(`struct EndLabel { void operator()(VkCommandBuffer cmd) const { vkCmdEndDebugUtilsLabelEXT(cmd); } };
    std::unique_ptr<VkCommandBuffer_T, EndLabel> scoped(VkCommandBuffer cmd, const char* name) {
      vkCmdBeginDebugUtilsLabelEXT(cmd, label(name));
      return std::unique_ptr<VkCommandBuffer_T, EndLabel>(cmd);
    }
    void sky(VkCommandBuffer cmd) { auto scope = scoped(cmd, "sky"); draw(cmd); }`));

test("a pool's namesake of NVRHI's timer", async () => {
  const source = 'void Timer::begin(Buffer* buffer) { Query* first = queryPool.beginTimerQuery(buffer); }';
  expect(await diagnose(source)).toEqual([]);
});

test('says so when there are too many paths to follow', async () => {
  const body = `${times(12, (i) => `if (on${i}) push("x");`)}\n${times(12, (i) => `if (on${i}) pop();`)}`;
  expect(await diagnose(inFunction(body))).toMatchObject([{ rule: 'not-checked', severity: 'info' }]);
});

test("a guard's own method `exit` does not end the program", () =>
  checkQuiet(`struct Span {
      Span(const char* name) { nvtxRangePushA(name); live = true; }
      void exit() { if (live) { nvtxRangePop(); live = false; } }
      ~Span() { exit(); }
    };
    void solve() { Span span("solve"); work(); }`));

test('a `break` that closes the loop of another macro leaves no zone', () =>
  checkQuiet(`#define BLOCK_OPEN for (;;) {
    #define BLOCK_CLOSE break; }
    #define CHECKED(call) BLOCK_OPEN \\
      report(call); \\
      BLOCK_CLOSE
    void frame() { nvtxRangePushA("frame"); CHECKED(clear()); nvtxRangePop(); }`));

test("an object that ends the zone of what it has bound does not end its caller's", () =>
  checkQuiet(`#define PUSH(name) nvtxRangePushA(name)
    #define POP() nvtxRangePop()
    struct Driver {
      void use(Program p) { if (current == p) return; if (current) { POP(); } if (p) { PUSH(p.name); } current = p; }
      void drop() { if (current != nullptr) { current.reset(); POP(); useNone(); } }
    };
    void shadows(Driver* driver) {
      for (auto& light : lights) {
        PUSH("shadow");
        render(light);
        driver->drop();
        POP();
      }
    }`));

test('a list may be handed out in a zone and taken back by functions that nothing calls', () =>
  checkQuiet({
    'markers.cpp': `void markerBegin(Cmd c, const char* name) { vkCmdBeginDebugUtilsLabelEXT(c, name); }
      void markerEnd(Cmd c) { ${'track(c);'.repeat(45)} vkCmdEndDebugUtilsLabelEXT(c); }
      struct Scope { Scope(Cmd c, const char* name) { markerBegin(c, name); } ~Scope() { markerEnd(c); } };`,
    'lists.cpp': `Cmd lockSetup() { lock(); Cmd cmd = create(); markerBegin(cmd, "setup"); return cmd; }
      void unlockSetup(Cmd cmd) { markerEnd(cmd); release(cmd); }
      Cmd lockUploads() { lock(); Cmd cmd = create(); markerBegin(cmd, "uploads"); return cmd; }
      void unlockUploads(Cmd cmd) { markerEnd(cmd); release(cmd); }
      void load() { Cmd cmd = lockSetup(); copy(cmd); unlockSetup(cmd); }`,
  }));

test('a begin is not held against callers whose end of it goes through a loop', () =>
  checkQuiet(`void startWorker(const char* name) { nvtxRangePushA(name); active++; }
    void joinWorkers() { for (int i = 0; i < active; i++) nvtxRangePop(); }
    void waitAll() { flush(); joinWorkers(); }
    void beginBatch(const char* name) { prepare(); startWorker(name); }
    void endBatch() { finish(); waitAll(); }
    void bloom() { nvtxRangePushA("bloom"); beginBatch("quad"); draw(); endBatch(); nvtxRangePop(); }`));

test("a C# guard ends the zone of its owner's back end, though Veldrid has a method of that name", () =>
  checkQuiet({
    'a.cs': `abstract class Recorder {
        public IDisposable Scoped(string name) { PushDebugGroup(name); return new Closer(this); }
        struct Closer : IDisposable { Recorder owner; public void Dispose() => owner.PopDebugGroup(); }
      }
      class VkRecorder : Recorder {
        public override void PushDebugGroup(string name) { vkCmdBeginDebugUtilsLabelEXT(cmd, name); }
        public override void PopDebugGroup() { vkCmdEndDebugUtilsLabelEXT(cmd); }
      }`,
  }));

test('a call in an initialiser list is no macro that lacks its semicolon', () =>
  checkQuiet(`void present() {
      Semaphore waits[] =
      {
        Native(ready) // ${'a long comment '.repeat(8)}
      };
    #if DEBUG
      nvtxRangePushA("present"); show(waits); nvtxRangePop();
    #endif
    }`));

test('a round that is skipped while the zone of an earlier round stays open', () =>
  checkQuiet(`void submit(Frame* frame) {
      int restart = 0;
      for (int item = 0; item < frame->count;) {
        const bool changed = key(item) != view;
        ++item;
        if (changed) {
          if (1 == restart) { restart = 2; continue; }
          if (stereo()) restart &= 1;
          if (labels(DEBUG)) { if (item != 1) encoder.popDebugGroup(); encoder.pushDebugGroup("view"); }
        }
      }
      if (labels(DEBUG)) { if (0 < frame->count) encoder.popDebugGroup(); }
    }`));

test('conditions that may be equivalent, before the list is finished', () =>
  checkQuiet(`void sky(Pass& pass) {
      if (pass.hasLabel()) encoder.pushDebugGroup("sky");
      draw();
      if (pass.label().valid()) encoder.popDebugGroup();
      encoder.endEncoding();
    }`));

test("a class's own Start is not that of a back end whose name is similar", () =>
  checkQuiet(`class Clock { void Start() { m_start = now(); } };
    class VulkanGpuClock : public Unseen {
      void Start(Cmd* cmd) { PIXBeginEvent(cmd, 0, m_name); }
      void Stop(Cmd* cmd) { PIXEndEvent(cmd); } };
    void nap() { Clock clock; clock.Start(); sleep(); }
    void sky(VulkanGpuClock& clock, Cmd* cmd) { clock.Start(cmd); draw(); clock.Stop(cmd); }`));

test('a begin that a static flag lets happen once is not that of each caller', () =>
  checkQuiet(`void ensureStarted() { static bool first = true; if (first) { first = false; setUp(); nvtxRangePushA("run"); } }
    void shutDown() { ensureStarted(); flush(); nvtxRangePop(); }
    void sky() { nvtxRangePushA("sky"); ensureStarted(); draw(); nvtxRangePop(); }`));

test('an end that is put in a variable where its zone begins, and called from there', () =>
  checkQuiet({
    'a.cpp': `void sky(Cmd* cmd) { std::function<void()> done = [] {};
      if (on) { PIXBeginEvent(cmd, 0, "sky"); done = [&] { PIXEndEvent(cmd); }; }
      draw(); done(); }`,
    'a.ts': `export function sky(encoder: GPUCommandEncoder) { let done;
      if (on) { encoder.pushDebugGroup("sky"); done = () => encoder.popDebugGroup(); }
      draw(); done?.(); }`,
  }));

test('two spellings of the test of a flag', () =>
  checkQuiet(
    inFunction(
      `if ((flags & LABEL) == LABEL) nvtxRangePushA("a"); draw(); if (flags & LABEL) nvtxRangePop();`,
    ),
  ));

test("an else-if chain on one object's type covers it", async () => {
  const chain = (second) => `void run(Pass* pass, Pass* other) {
    if (auto* draw = dynamic_cast<Draw*>(pass)) nvtxRangePushA("draw");
    else if (auto* copy = dynamic_cast<Copy*>(${second})) nvtxRangePushA("copy");
    record();
    nvtxRangePop();`;
  await checkQuiet(`${chain('pass')}\n}`);
  await check(`${chain('other')} // expect: unmatched-end\n}`);
  await checkQuiet({
    'a.ts': `function run(pass, encoder: GPUCommandEncoder) {
      if (pass instanceof Draw) encoder.pushDebugGroup("draw");
      else if (pass instanceof Copy) encoder.pushDebugGroup("copy");
      encoder.popDebugGroup();
    }`,
  });
});
