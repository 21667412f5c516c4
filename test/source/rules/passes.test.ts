import { expect, test } from 'vitest';
import { checkQuiet, diagnose } from '../../check-source';

const WRONG = '// expect: cross-command-list';

const sdl = (body) =>
  `void f() {\n${body}\n}`
    .replaceAll('push;', 'SDL_PushGPUDebugGroup(cmd, "z");')
    .replaceAll('pop;', 'SDL_PopGPUDebugGroup(cmd);')
    .replaceAll('begin;', 'pass = SDL_BeginGPURenderPass(cmd, &target, 1, nullptr);')
    .replaceAll('end;', 'SDL_EndGPURenderPass(pass);');

test.each([
  'push; begin; push; draw(pass); pop; end; pop;',
  'push; begin; finishPass(pass); pop;',
  'push; if (a) begin; draw(); if (a) end; pop;',
  'begin; push; if (a) { pop; finishPass(pass); return; } pop; end;',
  'push; pass = SDL_BeginGPUCopyPass(upload); pop; SDL_EndGPUCopyPass(pass);',
  `begin; push; draw(pass); end;\npop; ${WRONG}`,
  `push; begin; draw(pass);\npop; ${WRONG}\nend;`,
  `begin; push; end; begin;\npop; ${WRONG}\nend;`,
  `auto* copy = SDL_BeginGPUCopyPass(cmd); push; SDL_EndGPUCopyPass(copy);\npop; ${WRONG}`,
])("SDL's groups stay on one side of a pass: %s", (body) => checkQuiet(sdl(body)));

const webgpu = (body) => ({
  'a.ts': `function f(encoder: GPUCommandEncoder) {\n${body}\n}`
    .replaceAll('push;', "encoder.pushDebugGroup('z');")
    .replaceAll('pop;', 'encoder.popDebugGroup();')
    .replaceAll('begin;', 'let pass = encoder.beginRenderPass({ view: context.getCurrentTexture() });')
    .replaceAll('end;', 'pass.end();'),
});

test.each([
  "push; begin; pass.pushDebugGroup('y'); pass.popDebugGroup(); end; pop;",
  'push; begin; if (dry) { end; pop; return; } end; pop;',
  'push; begin; if (dry) { finish(pass); pop; return; } end; pop;',
  'push; begin; finish(pass); pop; pass = next(encoder); end;',
  'push; const pass = other.beginComputePass(); pop; end;',
  'push; encoder.beginComputePass().end(); pop;',
  `push; begin;\npop; ${WRONG}\nend;`,
  `begin;\npush; ${WRONG}\nend; pop;`,
  `begin;\nif (debug) push; ${WRONG}\ndraw(pass); if (debug) pop; end;`,
  `push; begin; if (dry) {\npop; ${WRONG}\nend; return; } end; pop;`,
])('a WebGPU pass locks its encoder: %s', (body) => checkQuiet(webgpu(body)));

test.each([
  [
    'a.cpp',
    `void f() { wgpuCommandEncoderPushDebugGroup(encoder, z); auto pass = wgpuCommandEncoderBeginComputePass(encoder, 0);
      wgpuCommandEncoderPopDebugGroup(encoder); wgpuComputePassEncoderEnd(pass); }`,
  ],
  [
    'a.cpp',
    `void f(wgpu::CommandEncoder e) { e.PushDebugGroup("z"); wgpu::RenderPassEncoder pass = e.BeginRenderPass(&d);
      e.PopDebugGroup(); pass.End(); }`,
  ],
  [
    'A.cs',
    `class A { void F() { api.CommandEncoderPushDebugGroup(encoder, z); var pass = api.CommandEncoderBeginRenderPass(encoder, d);
      api.CommandEncoderPopDebugGroup(encoder); api.RenderPassEncoderEnd(pass); } }`,
  ],
])('and a pop on it is an error in %s', async (name, source) =>
  expect(await diagnose({ [name]: source })).toMatchObject([
    { rule: 'cross-command-list', severity: 'error', message: expect.stringContaining('locks') },
  ]),
);
