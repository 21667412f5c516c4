import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withSources } from '../../server/cli/source';
import { mappedPaths } from '../../server/link/captured-path';
import { MarkerScanner } from '../../server/link/marker-scanner';
import { markersOfReport } from '../../server/link/markers';
import { NameIndex } from '../../server/link/name-index';
import { SourceLinker } from '../../server/link/source-linker';
import { Workspace } from '../../server/source/workspace/workspace';
import { folderWith } from './folder';

async function linesOf(file, text, name, kind) {
  const root = folderWith({ [file]: text });
  const sites = markersOfReport(await new Workspace([root]).check());
  const index = new NameIndex([...sites, ...(await new MarkerScanner().scan([root]))]);
  return index.find({ name, kind }).map(({ line }) => line);
}

const ENGINE = `#define MY_ZONE(color, name) ZoneScopedNC(name, color)
#define MY_PROFILE_FUNCTION() ZoneScoped
#define MY_TOKEN_ZONE(id) MY_ZONE(0, #id)
void beginPass(const char* name) { glPushDebugGroup(0, 0, -1, name); }
void Renderer::draw() {
  ZoneScoped;
  log("shadows"); // ZoneScopedN("comment");
  ZoneScopedN("shadows");
  beginPass("shadows");
  beginPass("Shadows");
  MY_ZONE(red, "wrapped");
  TRACE_EVENT("category",
              "event");
  puts("ZoneScopedN(\\"quoted\\")"); log("logged");
  PROFILE2("twice");
  PROFILE3("twice");
  MY_TOKEN_ZONE(Culling);
}
void Hud::draw() {
  MY_PROFILE_FUNCTION();
}
`;

test.each([
  ['shadows', 'gpu', [9]],
  ['shadows', 'cpu', [8]],
  ['Shadows', 'gpu', [10]],
  ['SHADOWS', 'gpu', [9, 10]],
  ['wrapped', 'cpu', [11]],
  ['wrapped', 'gpu', [11]],
  ['event', 'cpu', [12]],
  ['twice', 'cpu', [15, 16]],
  ['Culling', 'cpu', [17]],
  ['draw', 'cpu', [6, 20]],
  ['void gfx::Renderer::draw()', 'cpu', [6]],
  ['Hud::draw', 'cpu', [20]],
  ...['Menu::draw', 'late draw', 'category', 'comment', 'quoted', 'logged'].map((name) => [name, 'cpu', []]),
])('C++: %s on the %s is at %j', async (name, kind, lines) => {
  expect(await linesOf('a.cpp', ENGINE, name, kind)).toEqual(lines);
});

const UNREAL = `DECLARE_GPU_STAT_NAMED(Fog, TEXT("Volumetric Fog"));
DECLARE_GPU_STAT(Unused);
DECLARE_CYCLE_STAT(TEXT("Tick Fog"), STAT_TickFog, STATGROUP_Fog);
void Render(FRDGBuilder& Graph) {
  RDG_GPU_STAT_SCOPE(Graph, Fog);
  RDG_EVENT_SCOPE(Graph, "Cascade %d", Index);
  RDG_EVENT_SCOPE(Graph, "%s", Name);
  SCOPED_DRAW_EVENTF(Cmd, Slate, TEXT("SlateUI Title = %s"), Title);
  Graph.AddPass(RDG_EVENT_NAME("SceneUpdate: %u cards", Count), Params, Flags, Run);
  SCOPE_CYCLE_COUNTER(STAT_TickFog);
  TRACE_CPUPROFILER_EVENT_SCOPE(FFog::Render);
}
`;

test.each([
  ['Volumetric Fog', [5]],
  ['GPU/Fog', [5]],
  ['Unused', [2]],
  ['Cascade 3', [6]],
  ['Cascade shadows', []],
  ['%s', [7]],
  ['Slate', [8]],
  ['SlateUI Title = %s', [8]],
  ['SlateUI Title = Editor', [8]],
  ['SceneUpdate:', [9]],
  ['Tick Fog', [10]],
  ['FFog::Render', [11]],
])('Unreal: %s is at %j', async (name, lines) => {
  expect(await linesOf('a.cpp', UNREAL, name, 'gpu')).toEqual(lines);
});

test.each([
  ['a.rs', `fn f<'a>(x: &'a u8) {\n  profiling::scope!("step");\n}`],
  ['a.rs', '\n#[profiling::function]\nfn step() {}'],
  ['a.rs', 'fn step() {\n  puffin::profile_function!();\n}'],
  ['a.py', `# record_function("step")\nwith record_function('step'):\n  pass`],
  ['a.py', `import nvtx\nnvtx.push_range('step')\nnvtx.pop_range()`],
  ['a.py', `import nvtx\n@nvtx.annotate('step')\ndef f():\n  pass`],
  ['a.py', `import torch\nwith torch.cuda.nvtx.range('step'):\n  pass`],
  ['a.cs', 'class A { void F() {\r\n  Profiler.BeginSample("step");\r\n} }'],
  ['a.ts', `log('console.time("step")');\nconsole.time('step');`],
])('%s: %j', async (file, text) => {
  expect(await linesOf(file, text, 'step', 'cpu')).toEqual([2]);
});

test.each([
  ['a.cpp', 'void Ombre::dessinerÉcran() {\n  ZoneScoped;\n}', 'void Ombre::dessinerÉcran()'],
  ['a.cpp', '#define 計測_ZONE(名前) ZoneScopedN(#名前)\nvoid f() { 計測_ZONE(影); }', '影'],
  ['a.rs', '\n#[profiling::function]\nfn шаг() {}', 'шаг'],
])('names that are not ASCII, in %s: %j', async (file, text, name) => {
  expect(await linesOf(file, text, name, 'cpu')).toEqual([2]);
});

test('a second scan follows edits, saved or not', async () => {
  const root = folderWith({ 'a.cpp': 'PROFILE2("x");' });
  const path = join(root, 'a.cpp');
  const scanner = new MarkerScanner();
  expect(await scanner.scan([root])).toMatchObject([{ line: 1 }]);
  writeFileSync(path, '\nPROFILE2("x");');
  scanner.changedOnDisk();
  expect(await scanner.scan([root], new Map([[path, '\n\nPROFILE2("x");']]))).toMatchObject([{ line: 3 }]);
  expect(await scanner.scan([root])).toMatchObject([{ line: 2 }]);
});

describe('path mappings', () => {
  test('choose between copies, by the longest prefix of whole names', async () => {
    const root = folderWith({ 'old/a.cpp': ENGINE, 'new/a.cpp': ENGINE });
    const pathMappings = { 'd:/ci': 'old/..', 'd:/ci/old': '${workspaceFolder}/new', 'd:/ci/old/a': 'old' };
    const origin = { name: 'wrapped', file: String.raw`D:\CI\old\a.cpp`, line: 3 };
    const { places } = await new SourceLinker([root], [], { pathMappings }).find(origin);
    expect(places).toEqual([{ path: join(root, 'new/a.cpp'), line: 11, confirmed: true }]);
  });

  test('pass over a value that is no folder', () => {
    expect(mappedPaths('/ci/a.cpp', { '/ci': 3 }, [process.cwd()])).toEqual([]);
  });
});

describe('withSources', () => {
  const trace = { sites: [], sources: new Map() };

  test('gives a source only where one place in the folder is best', async () => {
    const file = join(folderWith({ 'src/a.cpp': ENGINE }), 'src/a.cpp');
    const zones = [{ name: 'event' }, { name: 'twice' }, { name: 'wrapped', file, line: 11 }];
    const rows = await withSources(zones, trace, folderWith({ 'src/a.cpp': `\n${ENGINE}` }));
    expect(rows.map(({ source }) => source)).toEqual([
      { file: 'src/a.cpp', line: 13 },
      undefined,
      { file: 'src/a.cpp', line: 12 },
    ]);
  });

  test('refuses what is no folder', async () => {
    const root = folderWith({ 'a.cpp': ENGINE });
    await expect(withSources([], trace, join(root, 'gone'))).rejects.toThrow('does not exist');
    await expect(withSources([], trace, join(root, 'a.cpp'))).rejects.toThrow('is not a folder');
  });
});
