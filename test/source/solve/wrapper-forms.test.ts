/** Wrappers and guards in forms that are easy to misread. */

import { describe, expect, test } from 'vitest';
import { check, checkQuiet, diagnose, inFunction } from '../../check-source';

const WRAPPERS = `void Alpha(Cmd* cmd, const char* name) { PIXBeginEvent(cmd, 0, name); }
  void Omega(Cmd* cmd) { PIXEndEvent(cmd); }\n`;
const inSky = (body, more = '') => `${WRAPPERS}${more}\nvoid Sky(Cmd* cmd) {\n${body}\n}`;

describe("an end that is a macro's argument", () => {
  test('runs at the end of the scope, if the macro says so', () =>
    checkQuiet(inSky('Alpha(cmd, "sky"); MY_SCOPE_EXIT(Omega(cmd)); if (night) return; Draw(cmd);')));

  test('runs in place otherwise', () =>
    check(inSky('Alpha(cmd, "sky");\nif (night) return; // expect: unclosed-zone\nCHECKED(Omega(cmd));')));
});

test('a capture is another name for its list', () =>
  checkQuiet(
    inSky(
      'Alpha(cmd, "sky"); auto pop = makeGuard([list = (cmd)] { Omega(list); }); if (night) return; Draw(cmd);',
    ),
  ));

test('a macro may open the block of its guard', () =>
  checkQuiet(`#define ZONE(name) { TracyGpuZone(name);\n#define ZONE_END() }`));

describe('a factory that returns its guard under an alias', () => {
  const factory = `struct Context {
    template <int Kind> struct Closer { ~Closer() { Omega(cmd); } };
    using Compute = Closer<1>;
    static Compute Make(Cmd* cmd, const char* name) { Alpha(cmd, name); return Compute(cmd); }
  };`;

  test('makes a guard', () =>
    checkQuiet(inSky('auto scope = Context::Make(cmd, "sky"); Draw(cmd);', factory)));

  test('must have it kept', () =>
    check(inSky('Context::Make(cmd, "sky"); // expect: discarded-guard\nDraw(cmd);', factory)));
});

describe('a begin that returns its list, or null', () => {
  const pair = `Cmd* Take(const char* name) { if (!current) return NULL; if (marks) PIXBeginEvent(current, 0, name); return current; }
    void Give(Cmd* cmd) { if (!cmd) return; if (marks) PIXEndEvent(cmd); }
    #define TAKE() Take(__func__)\n`;

  test.each(['Take("copy")', 'TakeAny("copy")', 'TAKE()'])('has begun nothing if %s fails', (take) =>
    check(`${pair}Cmd* TakeAny(const char* name) { return Take(name); }
      void Clear() { if (Cmd* cmd = TakeAny("clear")) Give(cmd); }
      void Copy() { Cmd* cmd = ${take}; if (!cmd) return;
      if (empty()) return; // expect: unclosed-zone
      Give(cmd); }`),
  );

  test('has an end that does nothing with null', () =>
    checkQuiet(`${pair}void Copy() { Cmd* cmd = TAKE(); if (cmd) { Work(cmd); Give(cmd); } }
      void Poll() { Give(NULL); Wait(); Cmd* cmd = TAKE(); if (cmd) Give(cmd); }`));
});

test('a function that returns the list on which it began a zone needs no caller', () =>
  checkQuiet({
    'marks.h': WRAPPERS,
    'setup.cpp': `#include "marks.h"
      Cmd* Lock() { Enter(); Cmd* cmd = Create(); Alpha(cmd, "setup"); return cmd; }
      void Unlock(Cmd* cmd) { Omega(cmd); Keep(cmd); Leave(); }`,
  }));

describe("a switch's default", () => {
  const cases = (last) =>
    `switch (queue) { case A: push("a"); break; case B: push("b"); break; default: ${last} break; }\ndraw();\npop();`;

  test('that only complains is not expected to happen', () =>
    checkQuiet(inFunction(cases('complain("no such queue");'))));

  test('that does work is', () => check(inFunction(`${cases('draw();')} // expect: unmatched-end`)));
});

test('a function whose name a macro makes is not that macro', () =>
  checkQuiet(`int VERSIONED(rangePush)(const char* name) { PIXBeginEvent(cmd, 0, name); }
    int VERSIONED(rangePop)(int depth) { PIXEndEvent(cmd); }
    void Init() { VERSIONED(initOnce)(); Draw(); }
    void Stop() { VERSIONED(stopOnce)(); if (busy) return; VERSIONED(unload)(); Draw(); }`));

test('an end may test a member that its begin has set from a local', () =>
  checkQuiet(`struct Label {
    Label(const char* name) {
      if (!enabled) return;
      Cmd* found = Active();
      if (found == nullptr) return;
      m_cmd = found;
      PIXBeginEvent(m_cmd, 0, name);
    }
    ~Label() { if (m_cmd != nullptr) PIXEndEvent(m_cmd); }
  };`));

describe('an object that is begun by hand and ended by its destructor', () => {
  const event = `struct Event {
    void Start(Cmd* cmd, const char* name) { Alpha(cmd, name); isOn = true; }
    void Stop() { if (isOn) { Omega(cmd); isOn = false; } }
    ~Event() { Stop(); }
  };`;

  test.each([
    'Event event; if (marks) event.Start(cmd, "sky"); Draw(cmd);',
    'Event event; event.Start(cmd, "sky"); if (night) return; Draw(cmd); event.Stop(); Present();',
    'Event event; event.Start(cmd, "sky"); event.Stop(); event.Start(cmd, "sun"); event.Stop(); event.Stop();',
  ])('is a guard in: %s', (body) => checkQuiet(inSky(body, event)));

  test('is none if it is reached through a pointer', () =>
    check(
      inSky(
        'Event* event = Find(); event->Start(cmd, "sky");\nif (night) return; // expect: unclosed-zone\nevent->Stop();',
        event,
      ),
    ));
});

describe("an end and a begin inside a guard's zone", () => {
  const paused = (between, expected = '') =>
    inSky(
      `PIXScopedEvent(cmd, 0, "sky"); if (stats) {\nOmega(cmd); ${expected}\n${between} Alpha(cmd, "sky"); } Draw(cmd);`,
    );

  test('are a pause', () => checkQuiet(paused('DrawStats(cmd);')));

  test.each(['if (open)', 'if (closed) return;'])('are none with `%s` between them', (between) =>
    check(paused(between, '// expect: mismatched-end')),
  );
});

test('a block after a macro with no arguments is code', () =>
  check(`void sky() { AUTORELEASE_SCOPE
    { glPushDebugGroup(0, 0, -1, "sky"); }
    if (night) return; // expect: unclosed-zone
    glPopDebugGroup(); }`));

test('a wrapper that is stored in a table of functions, in a file with no other markup', () =>
  check({
    'screen.h':
      'struct Screen { Push* push_group; Pop* pop_group; }; void gl_push(const char*); void gl_pop();',
    'gl.cpp': `#include "screen.h"
      void gl_push(const char* name) { glPushDebugGroup(0, 0, -1, name); }
      void gl_pop() { glPopDebugGroup(); }`,
    'start.cpp': `#include "screen.h"
      void start() { screen.push_group = gl_push; screen.pop_group = &gl_pop; }`,
    'sky.cpp': `#include "screen.h"
      void sky() { screen.push_group("sky");
        if (night) return; // expect: unclosed-zone
        screen.pop_group(); }`,
  }));

test('an entry point that is loaded into a local variable', () =>
  check(`void mark(VkCommandBuffer cmd, const char* name) {
      static auto func = (PFN_vkCmdBeginDebugUtilsLabelEXT)vkGetDeviceProcAddr(device, "vkCmdBeginDebugUtilsLabelEXT");
      if (func) func(cmd, label(name));
    }
    void unmark(VkCommandBuffer cmd) {
      PFN_vkCmdEndDebugUtilsLabelEXT func = load("vkCmdEndDebugUtilsLabelEXT");
      if (func) func(cmd);
    }
    void sky(VkCommandBuffer cmd) { mark(cmd, "sky");
      if (night) return; // expect: unclosed-zone
      unmark(cmd); }`));

test('a name that is passed through "%s" is the name of the zone', async () => {
  const [{ message }] = await diagnose(`
    void mark(List* list, const std::string& name) { PIXBeginEvent(list, 0, "%s", name.c_str()); }
    void unmark(List* list) { PIXEndEvent(list); }
    void sky(List* list) { mark(list, "sky"); if (night) return; unmark(list); }`);
  expect(message).toContain('leaves zone "sky" open');
});

test("an end that closes a guard's zone on a list of unknown name says so", async () => {
  const [{ message }, ...others] = await diagnose(`
    void startEvent(Cmd cmd, const char* name) { vkCmdBeginDebugUtilsLabelEXT(cmd, label(name)); }
    void endEvent(Cmd cmd) { vkCmdEndDebugUtilsLabelEXT(cmd); }
    struct Scoped { Scoped(const char* name) { startEvent(mCmd, name); } ~Scoped() { endEvent(mCmd); } };
    void ui(Cmd cmd) { Scoped scoped("ui"); draw(); if (paused) endEvent(cmd); }`);
  expect(others).toEqual([]);
  expect(message).toContain('it closes zone "ui", which its guard then ends again');
});

test('a macro with one parameter may be given no argument', () =>
  checkQuiet(`#define TRACE_PUSH(title) roctxRangePush(title)
#define TRACE_POP(title) roctxRangePop()
void factor() { TRACE_PUSH("factor"); pivot(); TRACE_POP(); }`));

test.each([
  '#define nvtxRangePush nvtxRangePushA',
  '#define IAnnotation_BeginEvent(annotation, name) ((annotation)->lpVtbl->BeginEvent(annotation, name))',
])('a macro that only renames a begin needs no end: %s', (macro) => checkQuiet(macro));

test('the empty functions of other builds do not hide the real ones', () =>
  check({
    'labels.h': `#ifndef LABELS_H
#define LABELS_H
#if LABELS
void open_label(const char* title);
void close_label();
#else
inline void open_label(const char* title) {}
inline void close_label() {}
#endif
struct Label { Label(const char* title) { open_label(title); } ~Label() { close_label(); } };
#endif`,
    'labels.cpp': `#include "labels.h"
void open_label(const char* title) { nvtxRangePushA(title); }
void close_label() { nvtxRangePop(); }`,
    'water.cpp': `#include "labels.h"
void water() { Label("water"); draw(); } // expect: discarded-guard`,
  }));

test('a device that keeps a label open for the program that is bound', () =>
  checkQuiet(`#define LABEL(...) do { char text[256]; sprintf(text, __VA_ARGS__); glPushGroupMarkerEXT(0, text); } while (0)
void Device::use(Program* wanted) {
  if (active == wanted) return;
  if (active) glPopGroupMarkerEXT();
  if (wanted) { LABEL("program %s", wanted->title()); wanted->activate(); }
  active = wanted;
}
void Device::drop() { if (active) { active.reset(); glPopGroupMarkerEXT(); } }
void fullscreen(Device& device, Program* program) { device.use(program); draw(); device.drop(); }
void vignette(Device& device) { LABEL("vignette"); fullscreen(device, darken); glPopGroupMarkerEXT(); }`));

test('a guard class inside another class is reached through that class', () =>
  check(`struct Debug {
      struct Group { Group(const char* name) { push(name); } ~Group() { pop(); } };
      static void push(const char* name) { glPushDebugGroup(source, 0, -1, name); }
      static void pop() { glPopDebugGroup(); }
    };
    void sky() { Debug::Group group("sky"); draw(); }
    void sea() { Debug::Group("sea"); draw(); } // expect: discarded-guard`));

test('a macro may turn several words into the name', () =>
  check(`#define PUSH_GROUP(words) glPushDebugGroup(source, 0, -1, #words)
void rays(bool isNight) {
  PUSH_GROUP(Sun rays);
  if (isNight) return; // expect: unclosed-zone
  glPopDebugGroup();
}`));

test('a guard that is given its list first, and begun by a method later', () =>
  check(`struct Label {
  Label(VkCommandBuffer list) : m_list(list) {}
  ~Label() { vkCmdEndDebugUtilsLabelEXT(m_list); }
  void open(const char* name) { vkCmdBeginDebugUtilsLabelEXT(m_list, info(name)); }
};
#define LABEL(list, name) Label label(list); { label.open(name); }
void sky(VkCommandBuffer list) { LABEL(list, "sky") draw(list); }
void sea(VkCommandBuffer list, bool isCalm) { Label label(list); label.open("sea"); if (isCalm) return; draw(list); }`));

test('entry points that a constructor loads into its members', () =>
  check(`Labels::Labels(VkInstance instance)
      : m_beginLabel((PFN_vkCmdBeginDebugUtilsLabelEXT)vkGetInstanceProcAddr(instance, "vkCmdBeginDebugUtilsLabelEXT")),
        m_endLabel((PFN_vkCmdEndDebugUtilsLabelEXT)vkGetInstanceProcAddr(instance, "vkCmdEndDebugUtilsLabelEXT")) {}
    void Labels::draw(VkCommandBuffer list) {
      m_beginLabel(list, &info);
      if (isEmpty) return; // expect: unclosed-zone
      m_endLabel(list);
    }`));

test('entry points in locals whose types name them', () =>
  check(`void draw(Device* device, VkCommandBuffer list) {
      PFN_vkCmdBeginDebugUtilsLabelEXT open = first(device);
      PFN_vkCmdEndDebugUtilsLabelEXT close = second(device);
      open(list, &info);
      if (isEmpty) return; // expect: unclosed-zone
      close(list);
    }`));

test("a constructor with an '#if' among its initialisers", () =>
  check(`Overlay::Overlay(Device& device)
  : m_device{device}
#ifdef HEADSET
  , m_hands{device}
#endif
{
  nvtxRangePushA("overlay");
  if (!device.isReady()) return; // expect: unclosed-zone
  nvtxRangePop();
}`));

test("Cauldron's markers, in a sample without its submodule", () =>
  check(`void reflect(VkCommandBuffer list) {
      SetPerfMarkerBegin(list, "reflections");
      if (mirrors.empty()) return; // expect: unclosed-zone
      SetPerfMarkerEnd(list);
    }`));

test('a factory that returns an interface is ended by the class that it makes', () =>
  checkQuiet({
    'a.cs': `abstract class List {
      public IDisposable Scoped(string name) { Push(name); return new Popper(this); }
      public abstract void Push(string name);
      public abstract void Pop();
      readonly struct Popper(List list) : IDisposable {
        private readonly List _list = list;
        public void Dispose() => _list.Pop();
      }
    }
    class VulkanList : List {
      public override void Push(string name) { vkCmdBeginDebugUtilsLabelEXT(handle, Info(name)); }
      public override void Pop() { vkCmdEndDebugUtilsLabelEXT(handle); }
    }`,
  }));

test('a factory that returns a pass is ended by the pass of its back end', () =>
  checkQuiet({
    'a.cs': `abstract class List {
      public ComputePass BeginComputePass() => BeginComputePass(new Options());
      public ComputePass BeginComputePass(in Options options) {
        if (isBusy) throw new InvalidOperationException();
        ComputePass pass = MakePass(in options);
        isBusy = true;
        return pass;
      }
      protected abstract ComputePass MakePass(in Options options);
    }
    abstract class Pass { public abstract void Finish(); }
    abstract class ComputePass : Pass { }
    class VulkanList : List {
      readonly VulkanComputePass pass;
      public void Push(string name) { vkCmdBeginDebugUtilsLabelEXT(handle, Info(name)); }
      public void Pop() { vkCmdEndDebugUtilsLabelEXT(handle); }
      protected override ComputePass MakePass(in Options options) { pass.Begin(in options); return pass; }
    }
    class VulkanComputePass : ComputePass {
      readonly VulkanList list;
      public void Begin(in Options options) { if (options.Name != null) { list.Push(options.Name); isNamed = true; } }
      public override void Finish() { if (isNamed) { list.Pop(); isNamed = false; } }
    }`,
  }));

test("PIX's entry points, loaded from its library into pointers of their names", () =>
  check(`void sky(ID3D12GraphicsCommandList* list) {
      pixBeginEventOnCommandList(list, 0, "sky");
      if (isNight) return; // expect: unclosed-zone
      pixEndEventOnCommandList(list);
    }`));

test("a name after '#endif' is no code", () =>
  check(`void sky() {
  nvtxRangePushA("sky");
#if CLOUDS
  clouds();
#endif CLOUDS
  if (isNight) { return; } // expect: unclosed-zone
  else { sun(); }
  nvtxRangePop();
}`));

test('a header that includes nothing sees the definitions of what it declares', () =>
  check({
    'debug.h': `void push(const char* name);
      void pop();
      inline void sky() {
        push("sky");
        if (isNight) return; // expect: unclosed-zone
        pop();
      }`,
    'debug.cpp': `#include "debug.h"
      void push(const char* name) { nvtxRangePushA(name); }
      void pop() { nvtxRangePop(); }`,
  }));

test('wrappers that are timed on the CPU themselves are followed through any number of layers', () => {
  const layer = (
    level,
  ) => `void In${level}(Cmd* cmd, Text name) { NVTX3_FUNC_RANGE(); In${level - 1}(cmd, name); }
    void Out${level}(Cmd* cmd) { NVTX3_FUNC_RANGE(); Out${level - 1}(cmd); }\n`;
  return check(`void In0(Cmd* cmd, Text name) { PIXBeginEvent(cmd, 0, name); }
    void Out0(Cmd* cmd) { PIXEndEvent(cmd); }
    ${[1, 2, 3, 4, 5].map(layer).join('')}
    void Sky(Cmd* cmd) { In5(cmd, "sky");
      if (night) return; // expect: unclosed-zone
      Out5(cmd); }`);
});

test.each(
  Object.entries({
    'assigned from a loader, with no type to name it': `void Load() {
      m_beginLabel = (Begin)GetProcAddress(library, "PIXBeginEventOnCommandList");
      m_endLabel = (End)GetProcAddress(library, "PIXEndEventOnCommandList"); }`,
    'filled in by a loader': `void Load() {
      load(m_device, "vkCmdBeginDebugUtilsLabelEXT", &m_beginLabel);
      LOAD(m_endLabel, vkCmdEndDebugUtilsLabelEXT); }`,
  }),
)('an entry point that is %s', (_, loader) =>
  check(`${loader}
    void Sky(Cmd* cmd) { m_beginLabel(cmd, 0, "sky");
      if (night) return; // expect: unclosed-zone
      m_endLabel(cmd); }`),
);

test('an entry point that a getter returns', () =>
  check(`PFN_vkCmdBeginDebugUtilsLabelEXT firstProc(VkDevice device) { return tables[device].a; }
    PFN_vkCmdEndDebugUtilsLabelEXT lastProc(VkDevice device) { return tables[device].b; }
    void In(Cmd cmd, Text name) { auto proc = firstProc(device); if (proc) proc(cmd, label(name)); }
    void Out(Cmd cmd) { auto proc = lastProc(device); if (proc) proc(cmd); }
    void Sky(Cmd cmd) { In(cmd, "sky");
      if (night) return; // expect: unclosed-zone
      Out(cmd); }`));

describe('a begin that is off by default', () => {
  const borrowing = (call) => ({
    'a.cs': `struct Borrowed : IDisposable {
      public Borrowed(string name = null, bool timed = false) { this.timed = timed; if (timed) Command.BeginSample(name); }
      public void Dispose() { if (timed) Command.EndSample(name); }
      CommandBuffer Command; }
      class Blur { void Clean() {
        var scope = ${call}
      } }`,
  });
  test('begins nothing', () => checkQuiet(borrowing('new Borrowed("z");')));
  test.each(['"z", true', 'timed: true'])('begins when it is given %s', (given) =>
    check(borrowing(`new Borrowed(${given}); // expect: unclosed-zone`)),
  );
});

test('an overload that nothing calls is taken to be used as the others are', () =>
  checkQuiet(`${WRAPPERS}
    void Pass::Prepare(Cmd* cmd, Target target) { Alpha(cmd, m_name); bind(target); }
    void Pass::Begin(Cmd* cmd) { verify(); Prepare(cmd, m_target); }
    void Pass::BeginOnScreen(Cmd* cmd) { verify(); Prepare(cmd, m_screen); }
    void Sky(Pass& pass, Cmd* cmd) { pass.BeginOnScreen(cmd); Draw(cmd); Omega(cmd); }`));

test('a long begin that is given its name is a wrapper, as its short end is', () =>
  checkQuiet({
    'rhi.h': '',
    'debug.cpp': `#include "rhi.h"
      void Debug::BeginRegion(Cmd* cmd, Text name) { PIXBeginEvent(cmd, 0, name); ${'note(); '.repeat(50)} }
      void Debug::EndRegion(Cmd* cmd) { PIXEndEvent(cmd); }`,
    'list.cpp': `#include "rhi.h"
      void List::In(Text name) { Debug::BeginRegion(cmd, name); }
      void List::Out() { Debug::EndRegion(cmd); }
      void List::Flush() { In("barriers"); barriers(); Out(); }`,
  }));

test("comments among a macro's parameters", () =>
  check(`#define PASS(context /* of the queue */, list /* recording */, name) TracyVkZone(context, list, name)
    void sky(VkCommandBuffer list) {
      if (on) { PASS(context, list, "sky"); } // expect: discarded-guard
      draw(list); TracyVkCollect(context, other); }`));

test("an entry point that is copied from a table's field", () =>
  check(`void In(Text name) { auto call = procs().cmdBeginDebugUtilsLabelEXT; if (call) call(cmd, label(name)); }
    void Out() { auto call = procs().cmdEndDebugUtilsLabelEXT; if (call) call(cmd); }
    void Sky() { In("sky");
      if (night) return; // expect: unclosed-zone
      Out(); }`));

test('a guard whose begin may fail is a guard all the same', () =>
  check(`int Open(Text name) { if (full) return -1; PIXBeginEvent(list, 0, name); return used++; }
    void Close(int slot) { if (slot < 0) return; PIXEndEvent(list); }
    struct Trace { Trace(Text name) { Start(name); } ~Trace() { Close(slot); }
      void Start(Text name) { slot = Open(name); } int slot; };
    #define TRACE(name) Trace trace(name)
    void Sky() {
      if (on) { TRACE("sky"); } // expect: discarded-guard
      draw(); }`));

test('objects of one name that are begun by hand, each in its own block', () =>
  checkQuiet(`${WRAPPERS}
    struct Span { Span(Text name); void Start(Cmd* cmd) { Alpha(cmd, m_name); } ~Span() { Omega(m_cmd); } };
    void Sky(Cmd* cmd) {
      { Span span("lines"); span.Start(cmd); draw(); }
      if (dots) { Span span("dots"); span.Start(cmd); draw(); } }`));

test('begins under the directive without which their ends are empty', () =>
  checkQuiet(`#if RANGES
    #define OUT_OF_RANGE() nvtxRangePop()
    #else
    #define OUT_OF_RANGE()
    #endif
    void Prepare() {
    #if RANGES
      if (first) nvtxRangePushA("first"); else nvtxRangePushA("second");
    #endif
      if (broken()) { OUT_OF_RANGE(); return; }
      work(); OUT_OF_RANGE(); }`));

test('an object that one constructor begins, and that is begun by hand after another', () =>
  checkQuiet(`${WRAPPERS}
    struct Span {
      Span(Text name) : m_name(name) {}
      Span(Text name, Cmd* cmd) : m_name(name) { Start(cmd); }
      void Start(Cmd* cmd) { Alpha(cmd, m_name); }
      ~Span() { Omega(m_cmd); } };
    void Sky(Cmd* cmd) { for (auto& pass : passes) { Span span(pass.name); span.Start(cmd); draw(); } }`));

test('a wrapper on one line, between macros that open and close its block', () =>
  check(`#define BLOCK_BEGIN for (;;) {
    #define BLOCK_END break; }
    #define MARK(name) BLOCK_BEGIN D3DPERF_BeginEvent(0, name); BLOCK_END
    #define UNMARK() BLOCK_BEGIN D3DPERF_EndEvent(); BLOCK_END
    void Sky() { MARK(L"sky");
      if (night) return; // expect: unclosed-zone
      draw(); UNMARK(); }`));

test('an object with a name that a macro makes, which is begun by hand', () =>
  checkQuiet(`${WRAPPERS}
    struct Span { void Start(Cmd* cmd, Text name) { Alpha(cmd, name); } ~Span() { Omega(m_cmd); } };
    #define SPAN(cmd, Name) Span JOIN(span_##Name, __LINE__); JOIN(span_##Name, __LINE__).Start(cmd, #Name);
    void Sky(Cmd* cmd) { SPAN(cmd, Sky); if (night) return; draw(); }`));

test('objects that are begun by hand, in a container and then as a local', () =>
  checkQuiet(`${WRAPPERS}
    struct Phase { Phase(Text name); void StartTimer(Cmd* cmd) { Alpha(cmd, m_name); } ~Phase() { Omega(m_cmd); } };
    void Run(Cmd* cmd) {
      phases.emplace("graph"); phases.top().StartTimer(cmd);
      { Phase phase("pass"); phase.StartTimer(cmd); draw(); } }`));

test('the destructor of an object that is begun by hand leaves the zone around it open', () =>
  checkQuiet(`${WRAPPERS}
    struct Phase { Phase(Text name); void StartTimer(Cmd* cmd) { Alpha(cmd, m_name); } ~Phase() { Omega(m_cmd); } };
    void Run(Cmd* cmd) { Alpha(cmd, "all"); { Phase phase("pass"); phase.StartTimer(cmd); draw(); } Omega(cmd); }`));

test("Tracy's macro after a placement new, in the hooks of a render graph", () =>
  checkQuiet(`void install(Hooks& hooks) {
      context = TracyVkContext(gpu, device, queue, setUp);
      hooks.beginPass = [](Text name, VkCommandBuffer cmd) {
        void* memory = allocate();
        if (isTimed) { new (memory) TracyVkZoneTransient(context, , cmd, name, true); }
        return memory;
      };
    }
    void endFrame(VkCommandBuffer cmd) { profiler->get_ctx()->Collect(cmd); }`));
