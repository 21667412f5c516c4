/** Calls whose meaning shows only by their arguments, their object or a macro. */

import { describe, expect, test } from 'vitest';
import { check, checkQuiet, diagnose } from '../../check-source';

const WRAPPERS = `void Alpha(Cmd* cmd, const char* name) { PIXBeginEvent(cmd, 0, name); }
  void Omega(Cmd* cmd) { PIXEndEvent(cmd); }\n`;
const inSky = (body, more = '') => `${WRAPPERS}${more}\nvoid Sky(Cmd* cmd) {\n${body}\n}`;

test("nvpro_core's scope, in a sample without that library", () =>
  check(`void draw(VkCommandBuffer list) {
      NVVK_DBG_SCOPE(list); // expect: zone-outlives-recording
      vkEndCommandBuffer(list);
    }`));

describe('a function that begins or ends as a constant tells it', () => {
  const marked = (body, begin, end, between = '') =>
    inSky(
      `Mark(cmd, ${begin});\n${between}\nDraw(cmd);\nMark(cmd, ${end});`,
      `void Mark(Cmd* cmd, Edge edge) { Log(edge); ${body} }`,
    );
  const LEAK = 'if (night) return; // expect: unclosed-zone';

  test.each([
    ['if (edge == Edge::Begin) Alpha(cmd, "a"); else Omega(cmd);', 'Edge::Begin', 'Edge::End'],
    ['if (edge == Begin) Alpha(cmd, "a"); else if (edge == End) Omega(cmd);', 'Gpu::Begin', 'Gpu::End'],
    [
      'switch (edge) { case EDGE_IN: Alpha(cmd, "a"); break; case EDGE_OUT: Omega(cmd); }',
      'EDGE_IN',
      'EDGE_OUT',
    ],
    ['if (edge == 0) Alpha(cmd, "a"); else if (edge == 1) Omega(cmd);', '0', '1'],
  ])('%s', async (body, begin, end) => {
    await checkQuiet(marked(body, begin, end));
    await check(marked(body, begin, end, LEAK));
  });

  test.each([
    ['if (edge == Edge::Begin) Alpha(cmd, "a"); else Omega(cmd);', 'Config::First', 'Edge::End'],
    ['if (edge == EDGE_IN) Alpha(cmd, "a"); else Omega(cmd);', '1', 'EDGE_OUT'],
    [
      'switch (edge) { case E::A: case E::B: Alpha(cmd, "a"); break; case E::C: Omega(cmd); }',
      'E::A',
      'E::C',
    ],
  ])('is given one that may be another name for it: %s', (body, begin, end) =>
    checkQuiet(marked(body, begin, end)),
  );
});

test('an entry point that is copied to a local in a condition', () =>
  check(`void open(VkCommandBuffer cmd, const char* name) { if (auto call = vkCmdBeginDebugUtilsLabelEXT) call(cmd, label(name)); }
    void shut(VkCommandBuffer cmd) { if (auto call = table.vkCmdEndDebugUtilsLabelEXT) call(cmd); }
    void sky(VkCommandBuffer cmd) {
      open(cmd, "sky");
      if (night) return; // expect: unclosed-zone
      shut(cmd);
    }`));

test('a macro that is named as an end, and only collects', () =>
  checkQuiet(`#define PROFILE_GPU_END(cmd) TracyVkCollect(context, cmd)
    void init() { context = TracyVkContext(gpu, device, queue, cmd); }
    void frame(VkCommandBuffer cmd) { { TracyVkZone(context, cmd, "frame"); draw(cmd); } PROFILE_GPU_END(cmd); }`));

test.each(['name ? widen(name) : L"Unnamed"', 'name.value_or("Unnamed")'])(
  '%s is the name that is given',
  async (value) => {
    const wrapper = `void Open(Cmd* cmd, Text name) { auto text = ${value}; PIXBeginEvent(cmd, 0, text); }`;
    const [{ message }] = await diagnose(inSky('Open(cmd, "sky"); if (night) return; Omega(cmd);', wrapper));
    expect(message).toContain('zone "sky"');
  },
);

test.each([
  [
    'a.cpp',
    'struct Tags { void begin() { nvtxRangePushA(text); } void end() { nvtxRangePop(); } };',
    'begin',
    'end',
  ],
  [
    'a.cs',
    'class Tags { void Begin() { cmd.BeginSample(text); } void End() { cmd.EndSample(text); } }',
    'Begin',
    'End',
  ],
])('members that are declared in one list, in %s', (file, tags, begin, end) =>
  check({
    [file]: `${tags}
      class Scene {
        Tags one, two, three;
        void Sky() {
          two.${begin}();
          if (night) return; // expect: unclosed-zone
          two.${end}();
        }
      };`,
  }),
);

test('an object that is named like its class leaves out a default argument', () =>
  check(`void Logger::begin(Text name, Cmd cmd, Color color) { PIXBeginEvent(cmd, color, name); }
    void Logger::end(Cmd cmd) { PIXEndEvent(cmd); }
    void sky(Cmd cmd) {
      auto logger = all[0];
      logger->begin("sky", cmd);
      if (night) return; // expect: unclosed-zone
      logger->end(cmd);
    }`));

test.each([
  [
    'a macro that is given a table and its field',
    `#define CALL(table, field, ...) (table)->field(__VA_ARGS__)
    #define OPEN(list) CALL(api, cmdBeginDebugUtilsLabelEXT, list, label)
    #define SHUT(list) CALL(api, cmdEndDebugUtilsLabelEXT, list)`,
  ],
  [
    "Direct3D 12's own events",
    `#define OPEN(list) if (list) list->BeginEvent(1, name, size);
    #define SHUT(list) if (list) list->EndEvent();`,
  ],
  [
    'timestamps',
    `#define OPEN(list) list->EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, 0);
    #define SHUT(list) list->EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, 1);`,
  ],
])('macros over %s', (_, macros) =>
  check(`${macros}
    void sky(Cmd* cmd) {
      OPEN(cmd);
      if (night) return; // expect: unclosed-zone
      SHUT(cmd);
    }`),
);

test('a return for want of a list leaves no zone on it', () =>
  checkQuiet(inSky('Alpha(cmd, "sky"); if (!cmd) return; Draw(cmd); Omega(cmd);')));

test('an end that is empty in the builds which leave out the begin', () =>
  checkQuiet(`#ifdef MARKERS
    #define SHUT(list) PIXEndEvent(list)
    #else
    #define SHUT(list)
    #endif
    void sky(Cmd* cmd) {
    #ifdef MARKERS
      PIXBeginEvent(cmd, 0, nameOf(sky));
    #endif
      Draw(cmd);
      SHUT(cmd);
    }`));

test.each([
  'Copy(OUT info.color, Color{red});',
  'if_likely(ready) { Omega(cmd); return; }',
  'if_unlikely(lost) Reset(cmd);',
  'DEBUG_ONLY(Check(cmd);)',
])('what follows %s is checked', (statement) =>
  check(inSky(`Alpha(cmd, "sky");\n${statement}\nif (night) return; // expect: unclosed-zone\nOmega(cmd);`)),
);

test('a global has the methods of its own class', () =>
  checkQuiet(
    inSky(
      'Alpha(cmd, "sky"); g_depth.Create(cmd); Omega(cmd);',
      `class DepthBuffer { void Create(Cmd* cmd) { Allocate(); } };
      class GpuBuffer { void Create(Cmd* cmd) { Upload(cmd); Omega(cmd); } };
      void Fill(GpuBuffer& buffer, Cmd* cmd) { Alpha(cmd, "fill"); buffer.Create(cmd); }
      DepthBuffer g_depth;`,
    ),
  ));

test("C#'s using disposes of what it assigns", () =>
  checkQuiet({
    'a.cs': `struct Group : IDisposable { public void Dispose() { GL.PopDebugGroup(); } }
      class View {
        Group Open(string name) { GL.PushDebugGroup(source, 0, -1, name); return new Group(); }
        void Draw() { using (_ = Open("sky")) { Sky(); } }
      }`,
  }));

test("a pass's builder ends the zone that the pass began", () =>
  check({
    'a.rs': `impl Frame {
        fn pass(&mut self, name: &str) -> PassBuilder { self.encoder.push_debug_group(name); PassBuilder { frame: self } }
      }
      impl PassBuilder { fn build(self, work: Work) { self.frame.encoder.pop_debug_group(); } }
      impl MeshBuilder { fn build(self, scale: f32) -> Mesh { Mesh::new(scale) } }
      fn pyramid(frame: &mut Frame) {
        let pass = frame.pass("reduce");
        if small() { return; } // expect: unclosed-zone
        pass.build(reduce);
      }`,
  }));

test('a back end that is not implemented leaves no doubt of the others', () =>
  check({
    'null.rs': `impl Null { fn open_label(&self, name: &str) { unimplemented!() } fn shut_label(&self) { todo!("labels"); } }`,
    'real.rs': `impl Reporter {
        fn open_label(&self, name: &str) { self.encoder.push_debug_group(name); }
        fn shut_label(&self) { self.encoder.pop_debug_group(); }
      }`,
    'sky.rs': `fn sky() {
        let labels = current();
        labels.open_label("sky");
        if night() { return; } // expect: unclosed-zone
        labels.shut_label();
      }`,
  }));

test('a timer that leaves its timestamps to the render thread', () =>
  check(`uint32_t List::BeginQuery() {
      uint32_t query = next;
      Renderer::Submit([=] { vkCmdWriteTimestamp(raw, TOP, pool, query); });
      return query;
    }
    void List::EndQuery(uint32_t query) { Renderer::Submit([=] { vkCmdWriteTimestamp(raw, BOTTOM, pool, query + 1); }); }
    void sky(List* list) {
      uint32_t query = list->BeginQuery();
      if (night) return; // expect: unclosed-zone
      list->EndQuery(query);
    }`));

test("a singleton has its own class's methods", async () =>
  expect(
    await diagnose(`${WRAPPERS}
      class CpuClock {}; class GpuClock {};
      void CpuClock::Mark(const char* name) { names.push_back(name); }
      void CpuClock::Unmark() { names.pop_back(); }
      void GpuClock::Mark(const char* name) { Alpha(cmd, name); }
      void GpuClock::Unmark() { Omega(cmd); }
      void sky() { CpuClock::Get().Mark("sky"); if (night) return; CpuClock::Get().Unmark(); }`),
  ).toEqual([]));

test('a class that keeps its zone in a local of its constructor', () =>
  check(`Span::Span(ID3D12CommandQueue* queue, const char* format) {
    #ifdef MARKERS
      PIXScopedEvent(queue, 0, format, 1); // expect: discarded-guard
    #endif
    }`));

test('a begin that only one back end leaves out in the builds without its end', () =>
  check(`void Metal::Push(const char* name) {
    #ifndef NDEBUG
      nvtxRangePushA(name);
    #endif
    }
    void Metal::Pop() {
    #ifndef NDEBUG
      nvtxRangePop();
    #endif
    }
    void Direct::Push(const char* name) { nvtxRangePushA(name); }
    void Direct::Pop() { nvtxRangePop(); }
    struct Metal : Marks {}; struct Direct : Marks {}; struct Marks {};
    void sky(Marks& marks) {
      marks.Push("sky"); // expect: unclosed-zone
      Draw();
    #ifndef NDEBUG
      marks.Pop();
    #endif
    }`));

describe('a method that many classes have', () => {
  const TIMER = `struct GpuTimer { struct Impl { virtual void Start(); virtual void End(); }; };
    struct VulkanTimer : GpuTimer::Impl {
      void Start() { glQueryCounter(m_startQuery, GL_TIMESTAMP); }
      void End() { glQueryCounter(m_endQuery, GL_TIMESTAMP); } };\n`;

  test("on an Impl is that of the caller's own back end", async () => {
    const { routines } = await check(`${TIMER}
      struct List { struct Impl { virtual void End(); }; Impl* m_impl; void End() { m_impl->End(); } };
      struct VulkanList : List::Impl { void End() { close(); } };`);
    expect(routines.find(({ routine }) => routine.owner === 'List').sites).toEqual([]);
  });

  test('on an object of unknown type is that of the class which it is named after', async () => {
    const { routines } = await check(`${TIMER} void List::End() { nvtxRangePop(); }
      void List::Begin(Text name) { nvtxRangePushA(name); }
      void f(List* list) { list->open.top().timer->Start(); work(); list->open.top().timer->End(); }`);
    const { sites } = routines.find(({ routine }) => routine.name === 'f');
    expect(sites.map(({ role, apis }) => [role, apis.length])).toEqual([
      ['begin', 1],
      ['end', 1],
    ]);
  });

  test('may be the begin that a wrapper seems to lack', () =>
    checkQuiet(`${TIMER} struct Clock {};
      void Debug::In(Text name) { nvtxRangePushA(name); Clock* next = take(); next->Start(); }
      void Debug::Out() { nvtxRangePop(); open.top().timer->End(); }
      void f(Debug& debug) { debug.In("z"); work(); debug.Out(); }`));
});

test("a token that a wrapper has stored is not known to callers by its local's name", () =>
  checkQuiet(`void In(List* list, Text name) { auto* scope = new tracy::VkCtxScope(context, at(name), list->cmd, true); keep(list, scope); }
    void Out(List* list) { delete static_cast<tracy::VkCtxScope*>(list->last); }
    void f() { jobs.run([] { List* list = acquire(); In(list, "z"); work(); Out(list); }); TracyVkCollect(context, cmd); }`));

test("nvpro_core's timers, in a sample without that library", () =>
  check(`void draw(VkCommandBuffer list) {
      auto cull = profiler.cmdFrameSection(list, "cull");
      m_profilerVK.timeRecurring("sky", list); // expect: discarded-guard
      auto id = profiler.cmdAsyncBeginSection(list, "sea");
      if (dry) return; // expect: unclosed-zone
      profiler.cmdAsyncEndSection(list, id);
    }`));

test("an engine's begin pairs with its end, though only the end has a library's name", () =>
  check(`namespace profiler {
      void BeginRange(Text name, Cmd cmd) { PIXBeginEvent(cmd, 0, name); }
      void EndRange(Cmd cmd) { PIXEndEvent(cmd); } }
    void sky(Cmd cmd) { profiler::BeginRange("sky", cmd); draw(); profiler::EndRange(cmd); }
    void fog(Cmd cmd) { profiler::BeginRange("a", cmd); profiler::EndRange(cmd); profiler::BeginRange("b", cmd); profiler::EndRange(); }
    void sea(Cmd cmd) { profiler::BeginRange("sea", cmd);
      if (dry) return; // expect: unclosed-zone
      profiler::EndRange(cmd); }`));

test("a cast to an entry point's type is no call of it", async () => {
  const { sites, unfollowed } = await check(`void load() {
      table.begin = PFN_vkCmdBeginDebugUtilsLabelEXT(lookUp("begin"));
      if (hasEnd) table.end = PFN_vkCmdEndDebugUtilsLabelEXT(lookUp("end"));
    }`);
  expect([sites, unfollowed]).toEqual([0, []]);
});

test("a call through a handle's operator->", () =>
  check(`struct Commands { virtual void OpenScope(const char* name) = 0; virtual void CloseScope() = 0; };
    struct Recorder : Commands {
      void OpenScope(const char* name) override { PIXBeginEvent(list, 0, name); }
      void CloseScope() override { PIXEndEvent(list); }
    };
    struct Extended { Commands* inner; Commands* operator->() { return inner; } void Blit(); };
    void sky(Extended cmd) {
      cmd->OpenScope("sky");
      if (night) return; // expect: unclosed-zone
      cmd->CloseScope();
    }`));

test.each(['_endLabel?.Invoke(cmd)', 'this._endLabel!.Invoke(cmd)', 'owner._endLabel.Invoke(cmd)'])(
  'a delegate that is called as %s',
  (end) =>
    check({
      'a.cs': `class Labels {
        void Load() { _beginLabel = Get("vkCmdBeginDebugUtilsLabelEXT"); _endLabel = Get("vkCmdEndDebugUtilsLabelEXT"); }
        void Sky(CommandBuffer cmd) {
          _beginLabel(cmd, &label);
          if (night) return; // expect: unclosed-zone
          ${end};
        }
      }`,
    }),
);
