import { test } from 'vitest';
import { checkQuiet } from '../../check-source';

const sdl = (source) =>
  source
    .replaceAll(/\bpush\((\w+)\)/g, 'SDL_PushGPUDebugGroup($1, "z")')
    .replaceAll(/\bpop\(/g, 'SDL_PopGPUDebugGroup(')
    .replaceAll(/\bcancel\(/g, 'SDL_CancelGPUCommandBuffer(');
const GUARD = `struct Group {
  Group(SDL_GPUCommandBuffer* cmd) : m_cmd(cmd) { push(cmd); }
  ~Group() { pop(m_cmd); }
};`;

test.each(
  Object.entries({
    'nested groups': 'void f() { push(cmd); push(cmd); if (a) { cancel(cmd); return; } pop(cmd); pop(cmd); }',
    'a result that is returned': 'bool f() { push(cmd); if (a) return cancel(cmd); pop(cmd); return true; }',
    'an else': 'void f() { push(cmd); if (a) pop(cmd); else cancel(cmd); }',
    'a loop':
      'void f() { while (run()) { auto* cmd = acquire(); push(cmd); if (a) { cancel(cmd); continue; } pop(cmd); } }',
    'a goto': 'void f() { push(cmd); if (a) goto fail; pop(cmd); return; fail: cancel(cmd); }',
    'another name': 'void f() { push(cmd); auto* same = cmd; if (a) { cancel(same); return; } pop(cmd); }',
    'a new buffer': 'void f() { push(cmd); if (a) { cancel(cmd); cmd = acquire(); push(cmd); } pop(cmd); }',
    'a pop before it': 'void f() { push(cmd); if (a) { pop(cmd); cancel(cmd); return; } pop(cmd); }',
    'a wrapper': `void Frame::giveUp() { cancel(m_cmd); }
      void Frame::draw() { push(m_cmd); if (a) { giveUp(); return; } pop(m_cmd); }`,
    'a wrapper that cancels when it fails': `bool ready(Buffer* cmd) { if (lost()) { cancel(cmd); return false; } return true; }
      void f() { push(cmd); if (!ready(cmd)) return; pop(cmd); }`,
    'a pair of functions': `void Frame::begin() { push(m_cmd); }
      void Frame::end() { if (m_lost) { cancel(m_cmd); return; } pop(m_cmd); }`,
    'a macro that returns': `#define GIVE_UP(c) do { cancel(c); return; } while (0)
      void f() { push(cmd); if (a) GIVE_UP(cmd); pop(cmd); }`,
    'a scope-exit helper': `void f() { bool sent = false; auto undo = gsl::finally([&] { if (!sent) cancel(cmd); });
      push(cmd); if (a) return; pop(cmd); sent = true; }`,
    'a destructor': `struct Recording { ~Recording() { if (raw) cancel(raw); } };
      void f() { Recording own; push(cmd); if (a) return; pop(cmd); }`,
    'a caller that is told of the failure': `bool record(Buffer* cmd) { push(cmd); if (a) return false; pop(cmd); return true; }
      void f() { auto* cmd = acquire(); if (!record(cmd)) cancel(cmd); }`,
    'a wrapped begin': `void openGroup(Buffer* cmd) { push(cmd); }
      void f() { openGroup(cmd); if (a) { cancel(cmd); return; } pop(cmd); }`,
    "Vulkan's reset": `void f() { vkCmdBeginDebugUtilsLabelEXT(cmd, &z);
      if (a) { vkResetCommandBuffer(cmd, 0); return; } vkCmdEndDebugUtilsLabelEXT(cmd); }`,
  }),
)('groups go with a cancelled buffer: %s', (_, source) => checkQuiet(sdl(source)));

test('also in C#', () =>
  checkQuiet({
    'A.cs': sdl('class A { void F() { SDL.push(cmd); if (a) { SDL.cancel(cmd); return; } SDL.pop(cmd); } }'),
  }));

test.each(
  Object.entries({
    'another buffer': `void f() { push(cmd);
      if (a) { cancel(upload); return; } // expect: unclosed-zone
      pop(cmd); }`,
    'another exit': `void f() { push(cmd); if (a) { cancel(cmd); return; }
      if (b) return; // expect: unclosed-zone
      pop(cmd); }`,
    "a callee's own buffer": `void upload() { auto* own = acquire(); if (b) cancel(own); }
      void f() { push(cmd); upload();
      if (a) return; // expect: unclosed-zone
      pop(cmd); }`,
    'a zone of a profiler': `void f() { nvtxRangePushA("z"); push(cmd);
      if (a) { cancel(cmd); return; } // expect: unclosed-zone
      pop(cmd); nvtxRangePop(); }`,
    'a pop after it': `void f() {
      push(cmd); // expect: zone-outlives-recording
      if (a) cancel(cmd);
      pop(cmd); }`,
    'a guard that pops after it': `${GUARD} void f() {
      Group group(cmd); // expect: zone-outlives-recording
      if (a) { cancel(cmd); return; } draw(); }`,
  }),
)('a cancel does not hide %s', (_, source) => checkQuiet(sdl(source)));
