/** What depends on code that was not read stays quiet. */

import { expect, test } from 'vitest';
import { checkQuiet, diagnose } from '../../check-source';

const NO_FOLDER = [];
const sokol = (source) =>
  source.replaceAll('push;', 'sg_push_debug_group("z");').replaceAll('pop;', 'sg_pop_debug_group();');
const alone = (source) => checkQuiet(typeof source === 'string' ? sokol(source) : source, NO_FOLDER);

test.each(
  Object.entries({
    'an end': 'void Renderer::Present() { swap(); pop; }',
    'a begin': 'void Renderer::Acquire() { wait(); push; }',
    'an end after a zone of its own': 'void Renderer::Present() { push; swap(); pop; pop; }',
    'a begin before a zone of its own': 'void Renderer::Acquire() { push; push; wait(); pop; }',
    'an end on each path': 'void present() { if (lost) { pop; return; } swap(); pop; }',
    'an end in a helper': 'static void flip() { swap(); pop; } void present() { flush(); flip(); }',
    'a begin that a callee may end': 'void frame() { push; draw(); present(); }',
    'a begin that is taken back on failure': `bool Renderer::Acquire() { push;
      if (!wait()) { pop; return false; } return true; }`,
    'a begin that is taken back on an exception':
      'void acquire() { push; try { wait(); } catch (...) { pop; throw; } }',
    'an end in a job': 'void present() { pool.enqueue([] { prepare(); pop; }); }',
    'a context': 'void f() { ctx = TracyVkContext(a, b, c, d); TracyVkZone(ctx, cmd, "z"); draw(); }',
    'a pass that a callee may end': `void f() { { TracyVkZone(ctx, cmd, "z");
      vkCmdBeginRenderPass(cmd, &pass, 0); composite(cmd); } TracyVkCollect(ctx, cmd); }`,
    'a pass that a callee may begin': `void f() { TracyVkCollect(ctx, cmd); { TracyVkZone(ctx, cmd, "z");
      clear(cmd); vkCmdEndRenderPass(cmd); } }`,
    Rust: {
      'a.rs': 'impl Renderer { fn present(&mut self) { self.blit(); self.encoder.pop_debug_group(); } }',
    },
    'C#': { 'A.cs': 'class Renderer { void Setup() { Clear(); cmd.BeginSample("frame"); } }' },
    TypeScript: { 'a.ts': 'export function present(encoder) { blit(); encoder.popDebugGroup(); }' },
    'Objective-C': {
      'a.mm': 'void present(id<MTLCommandBuffer> buffer) { blit(); [buffer popDebugGroup]; }',
    },
  }),
)('in a file alone, %s is quiet', (_, source) => alone(source));

test.each(
  Object.entries({
    'an early return': 'void present() { push;\nif (a) return; // expect: unclosed-zone\npop; }',
    'an end under a condition': 'void present() {\npush; // expect: unclosed-zone\nif (a) pop; }',
    'an end on success only': `bool draw() {
      push; // expect: unclosed-zone
      if (ready()) { work(); pop; return true; } return false; }`,
    'a begin under a condition': 'void present() { if (a) push;\npop; } // expect: unmatched-end',
    'an end twice on a path': 'void present() { push; if (a) pop;\npop; } // expect: unmatched-end',
    'a token that is lost':
      'void beginUpload() { auto id = roctxRangeStartA("z"); copy(); } // expect: unclosed-zone',
    'a range that is lost':
      'void upload() { auto id = nvtxRangeStartA("z"); copy(); } // expect: unclosed-zone',
    'a list that is submitted with a zone open': `void frame() {
      SDL_PushGPUDebugGroup(cmd, "z"); // expect: zone-outlives-recording
      draw(cmd); SDL_SubmitGPUCommandBuffer(cmd); }`,
    'a collect inside a pass': `void f() { TracyVkZone(ctx, cmd, "z"); vkCmdBeginRenderPass(cmd, &pass, 0);
      TracyVkCollect(ctx, cmd); // expect: collect-in-render-pass
      vkCmdEndRenderPass(cmd); }`,
    'an end on another thread':
      'void f() { push; std::thread([] { pop; }).join(); } // expect: cross-thread-zone',
  }),
)('in a file alone, %s is reported', (_, source) => alone(source));

test.each([
  ['void present() { swap(); pop; }', 'push; present();'],
  [
    'void f() { ctx = TracyVkContext(a, b, c, d); TracyVkZone(ctx, cmd, "z"); draw(); }',
    'TracyVkCollect(ctx, cmd);',
  ],
])('a function that is past a limit may answer %s', async (source, answer) => {
  const tooDeep = `void frame() { ${answer} ${'{'.repeat(2000)} draw(); ${'}'.repeat(2000)} }`;
  expect(await diagnose({ 'a.cpp': sokol(source), 'b.cpp': sokol(tooDeep) })).toMatchObject([
    { rule: 'not-checked' },
  ]);
});
