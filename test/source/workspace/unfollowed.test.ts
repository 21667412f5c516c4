import { expect, test } from 'vitest';
import { checkJson } from '../../../server/cli/check-json';
import { checkSarif } from '../../../server/cli/check-sarif';
import { checkText } from '../../../server/cli/check-text';
import { insertionsFor } from '../../../server/source/workspace/configuration/additions';
import { hasMarkup } from '../../../server/source/workspace/markup-search';
import { pathOf, workspaceOf } from '../../check-source';
import { folderWith } from '../../link/folder';
import { project } from './project';

const sky = (body: string) => `void sky(Shader& shader) {\n${body}\n}\n`;
const leaky = (begin: string, end: string) => sky(`  ${begin};\n  if (night) return;\n  ${end};`);
const BLIND = leaky('cmd.enterRegion("sky")', 'cmd.leaveRegion()');
const REGION = { begin: 'enterRegion', end: 'leaveRegion' };

const entriesOf = async (files) => (await workspaceOf(files).check()).unfollowed.map(({ entry }) => entry);

const added = (text: string, key, items) =>
  insertionsFor({ text, key, items }).reduceRight(
    (whole, each) => whole.slice(0, each.offset) + each.text + whole.slice(each.offset),
    text,
  );

test.each([
  ['a pair on a command list', { 'a.cpp': BLIND }, REGION],
  [
    'macros that take a command list',
    { 'a.cpp': leaky('PERF_START(cmdList, "sky")', 'PERF_STOP(cmdList)') },
    { begin: 'PERF_START', end: 'PERF_STOP' },
  ],
  [
    'a GPU timer whose zones are numbers',
    {
      'a.cpp': leaky(
        'context->gpu_timestamp_begin(pass, channel)',
        'context->gpu_timestamp_end(pass, channel)',
      ),
    },
    { begin: 'gpu_timestamp_begin', end: 'gpu_timestamp_end' },
  ],
  [
    'a profiler that is given a list and a constant',
    { 'a.cpp': leaky('loadTexture(); profiler.begin(cmd, Pass::Sky)', 'profiler.end(cmd, Pass::Sky)') },
    { begin: 'profiler.begin', end: 'profiler.end' },
  ],
  [
    'bare verbs on a GPU profiler',
    { 'a.cpp': leaky('m_gpuProfiler->begin(pass.name)', 'm_gpuProfiler->end()') },
    { begin: 'm_gpuProfiler.begin', end: 'm_gpuProfiler.end' },
  ],
  [
    'a GPU timer that is given no name, but not a container of them',
    {
      'a.cpp': leaky('sort(gpuTimers.begin(), gpuTimers.end()); fogGpuTimer->begin()', 'fogGpuTimer->end()'),
    },
    { begin: 'fogGpuTimer.begin', end: 'fogGpuTimer.end' },
  ],
  [
    'a wrapper that only writes timestamps, and gives a token',
    {
      'a.cpp': leaky('int id = BeginRange("sky")', 'EndRange(id)'),
      'b.cpp': 'int BeginRange(const char* name) { glQueryCounter(ids[n], GL_TIMESTAMP); return n++; }',
    },
    { begin: 'BeginRange', end: 'EndRange', handle: { begin: 'result', end: 0 } },
  ],
  [
    'an object named after a class that writes timestamps',
    {
      'a.cpp': leaky('m_timer.Start("sky")', 'm_timer.Stop()'),
      'b.cpp': 'void PassTimer::Start(const char* name) { vkCmdWriteTimestamp(list, stage, pool, n++); }',
    },
    { begin: 'm_timer.Start', end: 'm_timer.Stop' },
  ],
  [
    "a library's pair, in a file that speaks only of timestamp queries",
    {
      'a.cpp':
        'void f() { gfxBeginEvent(gfx, "sky"); gfxTimestampQuery(gfx); if (night) return; gfxEndEvent(gfx); }',
    },
    { begin: 'gfxBeginEvent', end: 'gfxEndEvent' },
  ],
  [
    "a library's pair that only graphics code calls",
    {
      'a.cpp': leaky('skg_event_begin("sky")', 'skg_event_end()'),
      'b.cpp': 'void sea(Texture t) { skg_event_begin("sea"); draw(t); skg_event_end(); }',
    },
    { begin: 'skg_event_begin', end: 'skg_event_end' },
  ],
  [
    'a wrapper that queues a command',
    {
      'a.cpp': leaky('stream.beginProfileBlock("sky")', 'stream.endProfileBlock()'),
      'b.cpp': 'void DrawStream::beginProfileBlock(const char* name) { write(GPU_BLOCK, name); }',
    },
    { begin: 'beginProfileBlock', end: 'endProfileBlock' },
  ],
  [
    'a name that a CPU profiler has too',
    {
      'a.cpp': leaky('ProfilerGPU::PushTiming("sky")', 'ProfilerGPU::PopTiming()'),
      'b.cpp': leaky('ProfilerCPU::PushTiming("sky")', 'ProfilerCPU::PopTiming()'),
    },
    { begin: 'ProfilerGPU::PushTiming', end: 'ProfilerGPU::PopTiming' },
  ],
  [
    'a pair in a script',
    { 'a.ts': "function sky() {\n  gpuTimer.start('sky');\n  if (night) return;\n  gpuTimer.stop();\n}" },
    { begin: 'gpuTimer.start', end: 'gpuTimer.stop' },
  ],
])('%s: the proposed line finds the leak', async (_, files, entry) => {
  expect(await hasMarkup({ paths: [folderWith(files)] })).toBe(true);
  const before = await project(files).workspace.check();
  expect(before.diagnostics).toEqual([]);
  expect(before.unfollowed.map((each) => each.entry)).toEqual([entry]);

  const after = await project({
    ...files,
    '.gpu-zones.json': added('', 'markup', [entry]),
  }).workspace.check();
  expect(after.diagnostics.map(({ rule }) => rule)).toEqual(['unclosed-zone']);
  expect(after.unfollowed).toEqual([]);
});

test.each([
  ['a.cpp', sky('PROFILE_GPU("sky");'), { guard: 'PROFILE_GPU' }],
  ['a.cpp', sky('GPU_SCOPE(Sky);'), { guard: 'GPU_SCOPE' }],
  ['a.cpp', sky('SCOPE_profile_gpu("sky");'), { guard: 'SCOPE_profile_gpu', macro: true }],
  ['a.cpp', sky('ScopedTimer timer{"sky", commandList};'), { guard: 'ScopedTimer' }],
  ['a.py', 'def sky():\n  with gpu_timer("sky"):\n    draw()\n', { guard: 'gpu_timer' }],
  ['a.cs', 'class A { void Sky() { using (new GpuZone("sky")) { Draw(); } } }', { guard: 'GpuZone' }],
  ['a.rs', 'fn sky() { let _zone = GpuScope::new(encoder, "sky"); }', { guard: 'GpuScope' }],
  ['a.cs', 'class A { void Sky() { using var z = new GpuScope(list, "sky"); } }', { guard: 'GpuScope' }],
])('a guard is proposed in %s: %s', async (name, text, entry) => {
  expect(await entriesOf({ [name]: text })).toEqual([entry]);
  const configured = project({ [name]: text, '.gpu-zones.json': added('', 'markup', [entry]) });
  expect((await configured.workspace.check()).sites).toBe(1);
});

test.each([
  sky('ImGui::Begin("GPU profiler"); ImGui::PushID("a"); ImGui::PopID(); ImGui::End();'),
  sky('find(gpuEvents.begin(), gpuEvents.end(), "sky");'),
  sky('alPushDebugGroupEXT(AL_DEBUG_SOURCE_APPLICATION_EXT, 0, -1, "wind"); alPopDebugGroupEXT();'),
  sky('device.beginTransaction("save"); device.endTransaction();'),
  sky('PROFILE_SCOPE("wait for GPU"); Profiler::BeginSample("draw"); Profiler::EndSample();'),
  sky('renderer.beginCpuZone("sky"); renderer.endCpuZone();'),
  sky('/*\ncmd.enterRegion("sky");\ncmd.leaveRegion();\n*/'),
  sky('GPU_MARKER("here"); auto place = GPU_SCOPE_LOCATION("sky"); GpuTimer timer("sky"); timer.start();'),
  sky('a = PFN_BeginDebugLabel(load("begin")); b = PFN_EndDebugLabel(load("end"));'),
  `#define PROFILE_SCOPE_RENDER(name) OPTICK_EVENT(name, Rendering)\n${sky('PROFILE_SCOPE_RENDER("sky");')}`,
  `#define VK_PROFILE(fn) OPTICK_EVENT(fn)\n${sky('VK_PROFILE("sky");')}`,
  'class Buffer { ScopedRenderEncoder encoder(Pass& pass, const std::string& name = "main"); };',
  sky('m_scope = RHI::ScopeId("sky");'),
  `API void\ncmd_begin_region(Cmd cmd, Label* label);\nAPI void\ncmd_end_region(Cmd cmd);\n${sky('')}`,
  'void page() { renderer.beginSection("Usage"); renderer.endSection(); }',
  'void push(const char* name) { gfx_push_marker(name); }\nvoid pop() { gfx_pop_marker(); }',
])('nothing is said of %s', async (text) => {
  expect(await entriesOf(text)).toEqual([]);
  expect(await hasMarkup({ paths: [folderWith({ 'a.cpp': text })] })).toBe(false);
});

test('a pair that several files of graphics call is proposed, unless the project defines it without a GPU', async () => {
  const inTwoFiles = (extension, text) => ({ [`a.${extension}`]: text, [`b.${extension}`]: text });
  const marks = "function sky(webgl) { webgl.timer.mark('sky'); draw(); webgl.timer.markEnd('sky'); }";
  expect(await entriesOf(inTwoFiles('js', marks))).toEqual([{ begin: 'timer.mark', end: 'timer.markEnd' }]);

  const timings = inTwoFiles('cpp', sky('watch.startTiming("sky"); watch.stopTiming("sky");'));
  const stopwatch = 'void Watch::startTiming(const std::string& what) { starts[what] = now(); }';
  expect(await entriesOf(timings)).toHaveLength(1);
  expect(await entriesOf({ ...timings, 'watch.cpp': stopwatch })).toEqual([]);
});

test('nothing is said of the methods of a TypeScript interface', async () => {
  const declarations =
    'interface GpuCommands {\n  enterGpuRegion(label: string): void;\n  leaveGpuRegion(): void;\n}';
  expect(await entriesOf({ 'gpu.d.ts': declarations })).toEqual([]);
});

test("nothing is said of a library's pair that other code calls too", async () => {
  const use = (parameter) => `void f(${parameter}) { lib_event_begin("f"); work(); lib_event_end(); }`;
  expect(await entriesOf({ 'a.cpp': use('Shader s'), 'b.cpp': use('Sound s') })).toEqual([]);
});

test('nothing is said of wrappers that are understood, nor of what they call besides', async () => {
  const wrappers = `
    void Cmd::enterRegion(const char* name) { glPushDebugGroup(0, 0, -1, name); gpuTimer.start("region"); }
    void Cmd::leaveRegion() { gpuTimer.stop(); glPopDebugGroup(); }`;
  expect(await entriesOf({ 'a.cpp': BLIND, 'b.cpp': wrappers })).toEqual([]);
});

test('proposals follow edits and dismissals', async () => {
  const workspace = workspaceOf(BLIND);
  const countAfter = async (name, text) => {
    workspace.setDocument(pathOf(name), text);
    return (await workspace.check()).unfollowed.map(({ calls }) => calls);
  };
  expect(await countAfter('b.cpp', BLIND)).toEqual([2]);
  expect(await countAfter('a.cpp', '')).toEqual([1]);
  expect(await countAfter('.gpu-zones.json', added('', 'notMarkup', ['enterRegion']))).toEqual([]);
});

test('check says so in its last line and its JSON, and prints lines that can be pasted', async () => {
  const report = await project({ 'a.cpp': BLIND }).workspace.check();
  const text = checkText(report, false);
  expect(text).toMatch(/\nProblems: 0\..* 1 call looks like GPU markup and is not checked\.$/);
  expect(checkJson(report).unfollowed).toMatchObject([{ entry: REGION, calls: 1, line: 2, column: 7 }]);
  const [invocation] = checkSarif(report, report).runs[0].invocations;
  expect(invocation.toolConfigurationNotifications[0].message.text).toContain('enterRegion');
  const pasted = project({
    'a.cpp': BLIND,
    '.gpu-zones.json': `{${/"markup": \[[^]*\n {2}\]/.exec(text)[0]}}`,
  });
  expect(await pasted.problems()).toEqual(['a.cpp:3 unclosed-zone']);
});

test.each([
  ['// Ours.', '// Ours.\n{\n  "notMarkup": [\n    "b"\n  ]\n}\n'],
  ['{}', '{\n  "notMarkup": [\n    "b"\n  ]\n}'],
  [
    '{\r\n\t"version": 1 // a, b\r\n}',
    '{\r\n\t"version": 1, // a, b\r\n\t"notMarkup": [\r\n\t\t"b"\r\n\t]\r\n}',
  ],
  ['{\n  "notMarkup": [\n    "a", // A.\n  ],\n}', '{\n  "notMarkup": [\n    "a", // A.\n    "b"\n  ],\n}'],
  ['{ "notMarkup": ["a"] }', '{ "notMarkup": ["a",\n    "b"\n  ] }'],
])('an addition to %j keeps all that is there', (before, after) => {
  expect(added(before, 'notMarkup', ['b'])).toBe(after);
});

test('a configuration with a mistake is left alone', () => {
  expect(() => added('{ "markup": {} }', 'markup', [REGION])).toThrow('must be a list');
});

test("nothing is said of Unity's CPU profiler, however many files about graphics call it", async () => {
  const build = (name) => `using UnityEngine.Profiling;
    class ${name} { void Build(Material material, Shader shader, Texture texture, Renderer renderer) {
      Profiler.BeginSample("build"); material.SetTexture("main", texture); Profiler.EndSample(); } }`;
  const files = ['Atlas', 'Glyphs', 'Layout', 'Mesher'].map((name) => [`${name}.cs`, build(name)]);
  expect(await entriesOf(Object.fromEntries(files))).toEqual([]);
});

test('an object of a GPU timer is proposed without a name, unless it is used again', async () => {
  const body = 'ScopedGPUTimer scope(timerFor(SKY)); GpuTimer timer(device); timer.restart(); draw();';
  expect(await entriesOf({ 'a.cpp': sky(body) })).toEqual([{ guard: 'ScopedGPUTimer' }]);
});
