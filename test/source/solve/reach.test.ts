import { expect, test } from 'vitest';
import { check, checkQuiet, diagnose, workspaceOf } from '../../check-source';

const MARKER = `void VkMarker::Begin(const char* name) { vkCmdBeginDebugUtilsLabelEXT(cmd, label(name)); }
  void VkMarker::End() { vkCmdEndDebugUtilsLabelEXT(cmd); }`;

const layers = (count: number, work: string) =>
  Array.from({ length: count }, (_, at) => `void step${at + 1}() { ${work} step${at}(); }`).join('\n');

test('an end that functions make in passing is followed only so far', async () => {
  const sitesWith = async (count: number) =>
    (
      await workspaceOf(`${MARKER}
        void open() { VkMarker::Begin("batch"); }
        void step0() { VkMarker::End(); }
        void frame() { open(); draw(); step0(); }
        ${layers(count, 'if (pending) flush();')}`).check()
    ).sites;
  expect(await sitesWith(40)).toBe(await sitesWith(10));
});

test('an end that functions only forward is followed all the way', () =>
  check(`${MARKER}
    void step0() { VkMarker::End(); }
    ${layers(10, '')}
    void sky() { VkMarker::Begin("sky");
      if (night) return; // expect: unclosed-zone
      step10(); }`));

test.each([
  ['ID3D11DeviceContext', 'D3D11Marker'],
  ['VkQueryHolder', 'VkMarker'],
])("a call on a %s is not %s's, though both name an API", (type, marker) =>
  checkQuiet(`${MARKER.replaceAll('VkMarker', marker)}
    void sample(${type}* context) { context->Begin(counter); if (failed) return; context->End(); }`),
);

test('an end wrapper needs no visible begin where no call of it can be paired', () =>
  checkQuiet(`void api_begin(Cmd c, const char* name) { vkCmdBeginDebugUtilsLabelEXT(c, label(name)); }
    void api_end(Cmd c) { vkCmdEndDebugUtilsLabelEXT(c); }
    DEFINE_WRAPPER(Recorder, begin_label)
    void Recorder::end_label() { api_end(cmd); }
    void run(Recorder& recorder) { for (auto& task : tasks) { task.run(); recorder.end_label(); } }`));

const regions = (repeat: string) => `
  void Context::pushRegion(Label label) { vkCmdBeginDebugUtilsLabelEXT(cmd, &label); stack.push_back(label); }
  void Context::popRegion(Kind kind) {
    ${repeat} vkCmdEndDebugUtilsLabelEXT(cmd);
  }
  void Pass::label(Context& context) { describe(targets); context.pushRegion(make("pass")); }
  void Pass::run(Context& context) { bind(targets); label(context); }`;

test("a class's own stack of zones may be unwound from anywhere", async () => {
  await checkQuiet(regions('for (int i = find(kind); i < stack.size(); i++)'));
  expect((await diagnose(regions(''))).map(({ rule }) => rule)).toEqual(['unclosed-zone']);
});

test('one task may begin a frame that another ends, if the end counts the depth', () =>
  checkQuiet(`void Device::StartFrame() { if (depth++ == 0) glPushDebugGroup(0, 0, -1, "frame"); }
    void Device::EndFrame() { if (--depth == 0) { collect(); glPopDebugGroup(); } }
    void pick(Device* device) { device->StartFrame(); draw(); device->EndFrame(); }
    void InputTask::Prepare(Device* device) { allocate(); device->StartFrame(); }
    void PresentTask::Execute(Device* device) { present(); device->EndFrame(); }`));

test("an end that closes a guard's zone on a list of unknown name says so", async () => {
  const [{ message }, ...others] = await diagnose(`
    void startEvent(Cmd cmd, const char* name) { vkCmdBeginDebugUtilsLabelEXT(cmd, label(name)); }
    void endEvent(Cmd cmd) { vkCmdEndDebugUtilsLabelEXT(cmd); }
    struct Scoped { Scoped(const char* name) { startEvent(mCmd, name); } ~Scoped() { endEvent(mCmd); } };
    void ui(Cmd cmd) { Scoped scoped("ui"); draw(); if (paused) endEvent(cmd); }`);
  expect(others).toEqual([]);
  expect(message).toContain('it closes zone "ui", which its guard then ends again');
});

test("what one override does in passing is not put down to another's callers", () =>
  checkQuiet(`struct Task {}; struct InputTask : Task {}; struct SkyTask : Task {}; struct OutputTask : Task {};
    void InputTask::Prepare() { allocate(); glPushDebugGroup(0, 0, -1, "frame"); }
    void SkyTask::Prepare() { allocate(); }
    void OutputTask::Prepare() { allocate(); }
    void OutputTask::Finish() { present(); glPopDebugGroup(); }
    void frame(InputTask* first, OutputTask* last) { first->Prepare(); draw(); last->Finish(); }
    void warmUp(Task* task) { task->Prepare(); }`));

test('a label that is postponed until its encoder is made', () =>
  check({
    'a.mm': `void Blit::PushGroup(const char* label) {
        if (_encoder) [_encoder pushDebugGroup:@(label)]; else _label = [@(label) copy];
      }
      void Blit::PopGroup() { if (_encoder) [_encoder popDebugGroup]; }
      void Blit::MakeEncoder() {
        if (!_encoder) { _encoder = [_buffer blitCommandEncoder]; if (_label) [_encoder pushDebugGroup:_label]; }
      }
      void Blit::Copy() { MakeEncoder(); [_encoder copyFromBuffer:from]; }
      void upload(Blit& blit) { blit.PushGroup("upload"); blit.Copy();
        if (failed) return; // expect: unclosed-zone
        blit.PopGroup(); }`,
  }));

test('a block after a macro with no arguments is code', () =>
  check(`void sky() { AUTORELEASE_SCOPE
    { glPushDebugGroup(0, 0, -1, "sky"); }
    if (night) return; // expect: unclosed-zone
    glPopDebugGroup(); }`));

test.each([
  ['push_debug_group_khr(SOURCE, 0, "sky")', 'pop_debug_group_khr()'],
  ['push_group_marker_ext("sky")', 'pop_group_marker_ext()'],
])("gleam's %s", (begin, end) =>
  check({
    'a.rs': `fn sky(gl: &dyn Gl) { gl.${begin};
      if night { return; } // expect: unclosed-zone
      gl.${end}; }`,
  }),
);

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

test("a loader's own spelling of an OpenGL entry point", () =>
  check(`void sky() { GL_PushDebugGroupFunc(SOURCE, 0, -1, "sky");
    if (night) return; // expect: unclosed-zone
    GL_PopDebugGroupFunc(); }`));

test("a Direct3D 11 context's events in C#", () =>
  check({
    'a.cs': `class Sky { void Draw() { DeviceContext.BeginEventInt(name, 0);
      if (night) return; // expect: unclosed-zone
      DeviceContext.EndEvent(); } }`,
  }));

test("a profiler's own end_scope is not wgpu-profiler's", async () => {
  const diagnostics = await diagnose({
    'a.rs': `impl Timer { fn end_scope(&self, handle: Handle) { self.log(handle); } }
      struct Guard { profiler: Timer, handle: Handle }
      impl Drop for Guard { fn drop(&mut self) { self.profiler.end_scope(self.handle); } }`,
  });
  expect(diagnostics).toEqual([]);
});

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
