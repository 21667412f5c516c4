import { execFileSync } from 'node:child_process';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SourceLinker } from '../../server/link/source-linker';
import { MAX_SOURCE_BYTES } from '../../server/source/workspace/files';
import { folderWith } from './folder';

const PASSES = `#include "passes.h"
void Renderer::shadows(Cmd cmd)
{
    ZoneScoped;
    TracyVkZone(ctx, cmd, "cascades");
    bindPipeline(cmd, depthOnly);
    drawCasters(cmd);
}
void Renderer::update()
{
    ZoneScoped;
    uploadCamera();
    TracyVkZoneTransient(ctx, zone, cmd, layer.name, true);
    uploadLights();
}
`;
const file = '/ci/engine/gfx/passes.cpp';
const cascades = { name: 'cascades', function: 'shadows', file, line: 5 };
const update = { name: 'update', function: 'update', file, line: 11 };
const runTimeName = { name: 'layer 3', function: 'update', file, line: 13 };

async function find(files, origin) {
  const root = folderWith(files);
  const { places } = await new SourceLinker([root]).find(origin);
  return places.map(({ path, line }) => `${relative(root, path).replaceAll('\\', '/')}:${line}`);
}

describe('paths', () => {
  test.each([
    String.raw`D:\a\Engine\GFX\Passes.CPP`,
    String.raw`..\..\gfx\passes.cpp`,
    '/ci/build/../gfx/./passes.cpp',
    'gfx/passes.cpp',
  ])('%s resolves by its longest suffix', async (file) => {
    const files = { 'src/gfx/passes.cpp': PASSES, 'old/passes.cpp': PASSES };
    expect(await find(files, { ...cascades, file })).toEqual(['src/gfx/passes.cpp:5']);
  });

  test('the exact path wins, also outside the workspace', async () => {
    const path = join(folderWith({ 'passes.cpp': PASSES }), 'passes.cpp');
    const linker = new SourceLinker([folderWith({ 'passes.cpp': PASSES })]);
    expect((await linker.find({ ...cascades, file: path })).places).toEqual([
      { path, line: 5, confirmed: true },
    ]);
  });

  test('an exact path that is now another file gives way, and is only a last resort', async () => {
    const path = join(folderWith({ 'passes.cpp': 'int other;\n'.repeat(9) }), 'passes.cpp');
    const origin = { ...cascades, file: path };
    expect(await find({ 'passes.cpp': PASSES }, origin)).toEqual(['passes.cpp:5']);
    const linker = new SourceLinker([]);
    expect((await linker.find(origin)).places).toEqual([{ path, line: 5, confirmed: false }]);
    expect(await linker.find({ ...origin, embeddedSource: PASSES })).toEqual({
      places: [],
      rejected: [path],
    });
  });

  test('a longer suffix without the zone loses to a shorter one with it', async () => {
    const files = { 'gfx/passes.cpp': 'int other;', 'render/passes.cpp': PASSES };
    expect(await find(files, cascades)).toEqual(['render/passes.cpp:5']);
  });

  test('equals in several roots are all offered, each once', async () => {
    const [a, b] = [folderWith({ 'gfx/passes.cpp': PASSES }), folderWith({ 'gfx/passes.cpp': PASSES })];
    const { places } = await new SourceLinker([a, b, join(a, 'gfx')]).find(cascades);
    expect(places.map(({ path }) => path)).toEqual([join(a, 'gfx/passes.cpp'), join(b, 'gfx/passes.cpp')]);
  });

  test('a folder that git ignores is still reached', async () => {
    expect(await find({ '.gitignore': 'gfx', 'gfx/passes.cpp': PASSES }, cascades)).toEqual([
      'gfx/passes.cpp:5',
    ]);
  });

  test('a file name is never a pattern', async () => {
    const files = { 'a.cpp': PASSES, '[a].cpp': PASSES };
    expect(await find(files, { ...cascades, file: '/ci/[a].cpp' })).toEqual(['[a].cpp:5']);
    expect(await find(files, { ...cascades, file: '/ci/*.cpp' })).toEqual([]);
  });

  test.each([undefined, '', '/', '..', 'a\0.cpp'])('%j finds nothing', async (file) => {
    expect(await find({ 'passes.cpp': PASSES }, { ...cascades, file })).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')(
    'only regular text files of bounded size are opened',
    async () => {
      const root = folderWith({
        'folder/a': '',
        binary: `${PASSES}\0`,
        huge: PASSES.padEnd(MAX_SOURCE_BYTES + 1),
      });
      execFileSync('mkfifo', [join(root, 'pipe')]);
      for (const name of ['folder', 'binary', 'huge', 'pipe']) {
        const search = await new SourceLinker([root]).find({ ...cascades, file: join(root, name) });
        expect(search).toEqual({ places: [], rejected: [] });
      }
    },
  );
});

test("another back end's function of the same name is not the zone's", async () => {
  const files = { 'metal/device.rs': 'fn create_pipeline() {\n    profiling::scope!(label);\n}' };
  const zone = {
    name: 'vkCreatePipelines',
    function: 'create_pipeline',
    file: '/ci/vulkan/device.rs',
    line: 90,
  };
  expect(await find(files, zone)).toEqual([]);
});

describe('a common word', () => {
  const zone = {
    name: 'update',
    function: 'wgpu::device::update',
    file: '/cargo/wgpu/device/mod.rs',
    line: 90,
  };

  test.each([
    '// "update"\nlet x = update();',
    'fn update() {\n    tick();\n}',
    'fn on_key() {\n    send("update");\n}',
  ])('does not make %j the right mod.rs', async (text) => {
    expect(await find({ 'ui/mod.rs': text, 'device/mod.rs': text }, zone)).toEqual([]);
  });

  test('on a marker counts only if the folder or the function concurs', async () => {
    const text = 'fn tick() {\n    profiling::scope!("update");\n}';
    expect(await find({ 'ui/mod.rs': text }, zone)).toEqual([]);
    expect(await find({ 'device/mod.rs': text }, zone)).toEqual(['device/mod.rs:2']);
    expect(await find({ 'ui/mod.rs': text.replace('tick', 'update') }, zone)).toEqual(['ui/mod.rs:2']);
  });

  test('as a function is enough under a long suffix, where logging is not taken for its marker', async () => {
    const files = { 'wgpu/src/device/mod.rs': 'fn update() {\n    trace_sync(state);\n}' };
    expect(await find(files, { ...zone, file: '/ci/wgpu/src/device/mod.rs' })).toEqual([
      'wgpu/src/device/mod.rs:1',
    ]);
  });

  test("does not count in another class's method", async () => {
    expect(await find({ 'gfx/passes.cpp': PASSES }, { ...update, function: 'Audio::update' })).toEqual([]);
  });
});

describe.each([
  ['by name', undefined],
  ['by embedded copy', PASSES.replaceAll('\n', '\r\n')],
])('moved lines, %s', (_, embeddedSource) => {
  const lineIn = async (text, zone) => find({ 'gfx/passes.cpp': text }, { ...zone, embeddedSource });

  // A shift of 7 puts the first function's `ZoneScoped` on the line recorded for the second's.
  test.each([0, 1, 7, 200])('lands on the marker %i lines down', async (shift) => {
    for (const zone of [cascades, update, runTimeName]) {
      expect(await lineIn('\n'.repeat(shift) + PASSES, zone)).toEqual([
        `gfx/passes.cpp:${zone.line + shift}`,
      ]);
    }
  });

  test('passes over a marker that is commented out', async () => {
    const text = PASSES.replace('    TracyVkZone(', '    // TracyVkZone(ctx, cmd, "cascades");\n$&');
    expect(await lineIn(text, cascades)).toEqual(['gfx/passes.cpp:6']);
  });

  test('follows a marker that was edited', async () => {
    const text = `\n\n${PASSES.replace('Zone(ctx, cmd, "cascades"', 'ZoneC(ctx, cmd, "cascades", red')}`;
    expect(await lineIn(text, cascades)).toEqual(['gfx/passes.cpp:7']);
  });

  test('reads UTF-16 with CRLF', async () => {
    const bytes = Buffer.from(`\ufeff${PASSES.replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(await lineIn(bytes, update)).toEqual(['gfx/passes.cpp:11']);
  });

  test('follows unsaved edits', async () => {
    const root = folderWith({ 'gfx/passes.cpp': PASSES });
    const linker = new SourceLinker([root], [[join(root, 'gfx/passes.cpp'), `\n${PASSES}`]]);
    expect((await linker.find({ ...cascades, embeddedSource })).places[0].line).toBe(6);
  });
});

describe('an embedded copy', () => {
  const zone = { ...cascades, embeddedSource: PASSES };

  test("rules out another back end's file with the same names", async () => {
    const metal = 'void Renderer::shadows(Encoder e)\n{\n    TracyMetalZone(e, "cascades");\n}';
    expect(await find({ 'metal/passes.cpp': metal }, zone)).toEqual([]);
  });

  test('settles a tie', async () => {
    const files = { 'a/passes.cpp': PASSES.replace('uploadLights', 'uploadProbes'), 'b/passes.cpp': PASSES };
    expect(await find(files, zone)).toEqual(['b/passes.cpp:5']);
  });

  test('still agrees when the code around the zone is rewritten', async () => {
    const rest = Array.from({ length: 40 }, (_, i) => `int setting${i};\n`).join('');
    const rewritten = 'void Renderer::shadows()\n{\n    GPU_ZONE("cascades");\n}\n';
    const origin = { ...zone, embeddedSource: PASSES + rest };
    expect(await find({ 'gfx/passes.cpp': rewritten + rest }, origin)).toEqual(['gfx/passes.cpp:3']);
  });
});
