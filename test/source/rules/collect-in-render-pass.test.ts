import { test } from 'vitest';
import { check } from '../../check-source';

const LIST = `void List::BeginPass() { EndPass(); vkCmdBeginRendering(cmd, &info); inPass = true; }
  void List::EndPass() { if (inPass) vkCmdEndRendering(cmd); inPass = false; }
  void List::CollectTimes() { TracyVkCollect(ctx, cmd); }`;

test('through wrappers of the pass and of the collect', () =>
  check({
    'list.cpp': LIST,
    'use.cpp': `void wrong(List& list) { list.BeginPass(); list.CollectTimes(); list.EndPass(); } // expect: collect-in-render-pass
      void perhaps(List& list) { list.CollectTimes(); list.EndPass(); } // expect: info collect-in-render-pass
      void before(List& list) { list.CollectTimes(); list.BeginPass(); list.EndPass(); }
      void after(List& list) { list.BeginPass(); list.EndPass(); list.CollectTimes(); }`,
  }));

test('only the buffer that is in the pass counts', () =>
  check(`void f() {
    vkCmdBeginRenderPass(cmd, &pass, contents);
    TracyVkCollect(ctx, uploads);
    TracyVkCollect(ctx, cmd); // expect: collect-in-render-pass
    vkCmdEndRenderPass(cmd);
  }`));
