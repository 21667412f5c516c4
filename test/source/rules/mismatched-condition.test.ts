import { expect, test } from 'vitest';
import { check, checkQuiet, diagnose, inFunction } from '../../check-source';

const wrappers = (begin: string, end: string) =>
  `void List::BeginLabel(const char* name) { ${begin} }\nvoid List::EndLabel() { ${end} }`
    .replace('PUSH', 'nvtxRangePushA(name)')
    .replace('POP', 'nvtxRangePop()');

test.each([
  ['if (m_markers) PUSH;', 'POP;'],
  ['PUSH;', 'if (m_markers) POP;'],
  ['if (!settings.markers) return; PUSH;', 'if (!settings.timing) return; POP;'],
  ['if (m_on && m_verbose) PUSH;', 'if (m_on) POP;'],
  ['\n#if PROFILE\nPUSH;\n#endif\n', '\n#if DEBUG\nPOP;\n#endif\n'],
  ['if (TracyCIsConnected) PUSH;', 'if (TracyCIsConnected) POP;'],
  ['if (auto* api = query()) PUSH;', 'if (m_paused) return; if (auto* api = query()) POP;'],
  ['if (m_wide) nvtxRangePushW(name); else PUSH;', 'if (m_wide) POP;'],
  ['if (name) { PUSH; m_open = true; }', 'if (m_open) { if (m_paused) return; POP; }'],
])('wrappers that disagree: %s and %s', async (begin, end) => {
  expect(await diagnose(wrappers(begin, end))).toMatchObject([
    { rule: 'mismatched-condition', related: [{}] },
  ]);
});

test.each([
  ['if (m_markers) PUSH;', 'if (!m_markers) return; POP;'],
  ['if (!nvtxRangePushA) return; PUSH;', 'if (!api.nvtxRangePop) return; POP;'],
  ['if (m_markers) { PUSH; m_depth++; }', 'if (m_depth > 0) { m_depth--; POP; }'],
  ['if (m_markers) { PUSH; m_names.push_back(name); }', 'if (!m_names.empty()) { POP; m_names.pop_back(); }'],
  ['if (m_wide) nvtxRangePushW(name); else PUSH;', 'POP;'],
  ['if (m_wide) nvtxRangePushW(name); else PUSH;', 'if (m_wide) { POP; return; } POP;'],
  ['auto* api = query(); if (api) PUSH;', 'if (g_api) POP;'],
  ['if (supported()) { PUSH; m_open = true; }', 'if (m_open) { if (g_supported) POP; }'],
  ['PUSH; m_open = true;', 'if (m_empty) return; if (m_open) POP;'],
  ['m_id = name; if (name) PUSH;', 'if (m_id) POP;'],
  ['\n#ifdef RELEASE\n(void)name;\n#else\nPUSH;\n#endif\n', '\n#ifndef RELEASE\nPOP;\n#endif\n'],
])('wrappers that agree: %s and %s', (begin, end) => checkQuiet(wrappers(begin, end)));

test('a guard class', () =>
  check(`Label::Label(const char* name) { if (g_markers) nvtxRangePushA(name); }
    Label::~Label() { if (g_timing) nvtxRangePop(); } // expect: mismatched-condition`));

test('macros, once and not at each use', () =>
  check(`#define ZONE_BEGIN(name) if (supported) nvtxRangePushA(name)
#define ZONE_END() nvtxRangePop() // expect: mismatched-condition
void a() { ZONE_BEGIN("a"); draw(); ZONE_END(); }`));

test.each([
  'if (a) push("z");\na = reload();\nif (a) pop();',
  'if (g_on.load()) push("z");\ndraw();\nif (g_on.load()) pop();',
])('a condition that changes: %s', (body) => check(inFunction(`${body} // expect: mismatched-condition`)));

test('a connection that is read once', () =>
  checkQuiet(inFunction('const bool on = TracyCIsConnected; if (on) push("z"); draw(); if (on) pop();')));

test('a second layer of wrappers that adds a condition to the end alone', () =>
  check(`void List::BeginRender(const char* name) { if (g_markers) nvtxRangePushA(name); }
    void List::BeginCompute(const char* name) { BeginRender(name); }
    void List::EndRender() { if (g_markers) nvtxRangePop(); }
    void List::EndCompute() { if (g_async) return; EndRender(); } // expect: mismatched-condition`));

test.each([
  ['MARKERS', ''],
  ['TIMING', '// expect: mismatched-condition'],
])("an end whose macro is defined under %s, and a begin under '#ifdef MARKERS'", (flag, expected) =>
  check(`#ifdef ${flag}
#define CLOSE() nvtxRangePop()
#else
#define CLOSE()
#endif
Stage::Stage(const char* title) {
#ifdef MARKERS
  nvtxRangePushA(title);
#endif
}
Stage::~Stage() { CLOSE(); } ${expected}`),
);

test("an end that forwards to a function with the begin's '#if' inside", () =>
  checkQuiet(`void pop() {
#ifdef MARKERS
  nvtxRangePop();
#endif
}
void Plugin::BeginGroup(const char* name) {
#ifdef MARKERS
  nvtxRangePushA(name);
#endif
}
void Plugin::EndGroup() { pop(); }`));

test("a pass's end tests the flag of the pass's begin, and is no end for the wrapper beside it", () =>
  checkQuiet(`void Pass::PushGroup(const char* name) { nvtxRangePushA(name); }
    void Pass::PopGroup() { nvtxRangePop(); }
    void Pass::Begin(const Options& options) {
      if (options.name) { PushGroup(options.name); m_isNamed = true; }
      ${'if (options.target) attach(viewOf(options.target), options.load);\n'.repeat(60)}
    }
    void Pass::EndEncoding() { if (m_isNamed) PopGroup(); m_isNamed = false; }
    Pass* List::StartPass(const Options& options) { if (m_isBusy) return nullptr; m_pass->Begin(options); return m_pass; }`));

test.each([
  ['debug_assertions', ''],
  ['feature = "timing"', '// expect: mismatched-condition'],
])("a Drop under '#[cfg(%s)]', and a begin under '#[cfg(debug_assertions)]'", (predicate, expected) =>
  check({
    'a.rs': `struct Label { cmd: vk::CommandBuffer }
      impl Label {
        fn new(cmd: vk::CommandBuffer, name: &str) -> Self {
          #[cfg(debug_assertions)]
          utils().cmd_begin_debug_utils_label(cmd, &label(name));
          Self { cmd }
        }
      }
      #[cfg(${predicate})]
      impl Drop for Label { fn drop(&mut self) { utils().cmd_end_debug_utils_label(self.cmd); } } ${expected}`,
  }),
);

test("a condition that the end's macro tests is one of the end's", () =>
  checkQuiet(`#define UNLABEL(encoder) if (labelsOn()) { encoder->popDebugGroup(); }
    void Copies::In(Text name) { if (!labelsOn()) return; m_encoder->pushDebugGroup(name); }
    void Copies::Out() { UNLABEL(m_encoder) }`));

test('a function that flushes under a condition of its own is no counterpart to compare with', () =>
  checkQuiet(`void Gpu::BeginPass(Pass pass) { nvtxRangePushA(pass.name); m_pass = pass; }
    void Gpu::EndPass() { if (!m_pass) return; nvtxRangePop(); m_pass = nullptr; }
    Gpu::~Gpu() { if (g_display) { clearDisplay(); EndPass(); } release(); }`));

test.each([
  ['its own', '', 'bool owns = true;'],
  ["its base's", ': Base', ''],
])('a guard that can be moved tests %s flag', (_, bases, flag) =>
  checkQuiet(`struct Base { Base(Base&& other) { other.owns = false; } bool owns = true; };
    struct Zone ${bases} {
      Zone(const char* name) { nvtxRangePushA(name); }
      ~Zone() { if (owns) nvtxRangePop(); }
      ${flag}
    };`),
);

test("a guard's destructor tests what is not its own", () =>
  check(`struct Zone {
    Zone(const char* name) { nvtxRangePushA(name); }
    ~Zone() { if (owns && g_profiling) nvtxRangePop(); } // expect: mismatched-condition
    bool owns = true;
  };`));

test('each wrapper asks for its own entry point', () =>
  checkQuiet(wrappers('if (caps.hasPushGroup) PUSH;', 'if (caps.hasPopGroup) POP;')));
