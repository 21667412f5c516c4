/** The contracts of docs/contracts.md, and the finer points of the headers behind them. */

import { describe, expect, test } from 'vitest';
import { check, checkQuiet, diagnose } from '../../check-source';

const inRust = (body) => ({ 'a.rs': `async fn f(pool: &ThreadPool) {\n${body}\n}` });
const inCSharp = (body) => ({ 'A.cs': `class A { void F() {\n${body}\n} }` });

async function expectOnly(files, rule, severity, words) {
  expect(await diagnose(files)).toMatchObject([{ rule, severity, message: expect.stringContaining(words) }]);
}

describe('across threads', () => {
  test.each([
    ['annotation->BeginEvent(L"z")', 'annotation->EndEvent()', 'info', 'take turns'],
    ['D3DPERF_BeginEvent(0, L"z")', 'D3DPERF_EndEvent()', 'info', 'take turns'],
    ['encoder->pushDebugGroup(z)', 'encoder->popDebugGroup()', 'info', 'take turns'],
    ['encoder->beginDebugEvent("z", black)', 'encoder->endDebugEvent()', 'info', 'take turns'],
    [
      'vkQueueBeginDebugUtilsLabelEXT(queue, &z)',
      'vkQueueEndDebugUtilsLabelEXT(queue)',
      'info',
      'take turns',
    ],
    ['MICROPROFILE_GPU_ENTERI_L(log, "z", 0)', 'MICROPROFILE_GPU_LEAVE_L(log)', 'info', 'take turns'],
    ['MICROPROFILE_GPU_ENTERI("g", "z", 0)', 'MICROPROFILE_GPU_LEAVE()', 'warning', 'one global log'],
    ['glPushDebugGroup(source, 0, -1, "z")', 'glPopDebugGroup()', 'warning', 'current on its thread'],
    ['GS_DEBUG_MARKER_BEGIN(red, "z")', 'GS_DEBUG_MARKER_END()', 'warning', 'current on its thread'],
    ['sg_push_debug_group("z")', 'sg_pop_debug_group()', 'warning', 'from one thread'],
    ['rd->draw_command_begin_label("z")', 'rd->draw_command_end_label()', 'warning', 'render thread'],
    ['context->BeginScopedLabel("z")', 'context->EndScopedLabel()', 'warning', 'back end'],
    ['auto* zone = new tracy::GpuCtxScope(&at, true)', 'delete zone', 'error', 'in the order'],
  ])('%s', (begin, end, severity, words) =>
    expectOnly(
      `void f() { ${begin}; std::thread([&] { ${end}; }).join(); }`,
      'cross-thread-zone',
      severity,
      words,
    ),
  );

  test.each([
    'executor.silent_dependent_async(JOB, first)',
    'taskflow.for_each_by_index(range, JOB)',
    'dispatch_async_f(queue, context, JOB)',
    'enki::LambdaPinnedTask task(1, JOB)',
  ])('%s is another thread', (spawn) =>
    check(
      `void f() { nvtxRangePushA("z"); ${spawn.replace('JOB', '[&] { nvtxRangePop(); }')}; } // expect: cross-thread-zone`,
    ),
  );

  test.each([
    'pool.join(|| JOB, || work())',
    'pool.scope(|s| JOB)',
    'views.par_iter().inspect(|v| { JOB; }).count()',
    'tasks.spawn_blocking_on(|| JOB, &runtime)',
  ])('%s is another thread in Rust', (spawn) =>
    check(inRust(`range_push!("z");\n${spawn.replace('JOB', 'range_pop!()')}; // expect: cross-thread-zone`)),
  );

  test.each(['rayon::in_place_scope(|s| JOB)', 'tokio::task::block_in_place(|| JOB)'])('%s is not', (call) =>
    checkQuiet(inRust(`nvtx::range_push!("z"); ${call.replace('JOB', 'nvtx::range_pop!()')};`)),
  );

  test('two tasks that are pinned to one thread do not cross', () =>
    checkQuiet(`void f() { enki::LambdaPinnedTask first(1, [&] { nvtxRangePushA("z"); });
      enki::LambdaPinnedTask second(1, [&] { nvtxRangePop(); }); }`));

  test("the nvtx crate's range! is ended by its id, on any thread", () =>
    checkQuiet(inRust('let _range = nvtx::range!("z"); upload().await;')));

  test('its LocalRange is not', () =>
    check(inRust('let _range = nvtx::LocalRange::new("z");\nupload().await; // expect: cross-thread-zone')));
});

describe('across lists', () => {
  test.each([
    ['PIXBeginEvent(first, 0, "z")', 'PIXEndEvent(second)', 'info'],
    ['PIXBeginEvent(first, 0, "z")', 'PIXEndEvent()', 'warning'],
    ['firstList->beginMarker("z")', 'secondList->endMarker()', 'info'],
    ['RHICmdList.PushEvent(TEXT("z"), red)', 'OtherCmdList.PopEvent()', 'info'],
    ['first->pushDebugGroup(z)', 'second->popDebugGroup()', 'warning'],
    ['SDL_PushGPUDebugGroup(first, "z")', 'SDL_PopGPUDebugGroup(second)', 'warning'],
    ['graphicsQueue.beginDebugUtilsLabelEXT(z)', 'computeQueue.endDebugUtilsLabelEXT()', 'error'],
  ])('%s; %s', (begin, end, severity) =>
    expectOnly(`void f() { ${begin}; ${end}; }`, 'cross-command-list', severity, 'ends on'),
  );

  test.each([
    ['cmd.BeginSample("z")', 'lastCmd.EndSample("z")', 'named buffer'],
    ['commandList.BeginProfile(red, "z")', 'otherCommandList.EndProfile()', 'on one queue'],
  ])('%s; %s', (begin, end, words) =>
    expectOnly(inCSharp(`${begin}; ${end};`), 'cross-command-list', 'info', words),
  );
});

describe('an end too many', () => {
  test.each([
    ['rmt_BeginOpenGLSample(z)', 'rmt_EndOpenGLSample()', 'error', 'asserts'],
    ['TracyCZoneN(zone, "z", 1)', 'TracyCZoneEnd(zone)', 'error', 'ended twice'],
    ['rd->draw_command_begin_label("z")', 'rd->draw_command_end_label()', 'warning', 'another label'],
  ])('after %s', (begin, end, severity, words) =>
    expectOnly(`void f() { ${begin}; if (x) { ${end}; } ${end}; }`, 'unmatched-end', severity, words),
  );
});

test("a C zone that stays open ends Tracy's capture", () =>
  expectOnly(
    'void f() { TracyCZoneN(zone, "z", 1); if (x) return; TracyCZoneEnd(zone); }',
    'unclosed-zone',
    'error',
    'ends the capture',
  ));

describe('the list and the name of a guard', () => {
  const SPELLED_OUT = 'ctx, line, "a.cpp", 5, "f", 1, "z", 1';

  test.each([
    ['rmt_ScopedVulkanSample(bind, cmd, z)', 'vkEndCommandBuffer(cmd)'],
    ['rmt_BeginD3D12Sample(bind, list, z)', 'list->Close(); rmt_EndD3D12Sample()'],
    [`tracy::VkCtxScope zone(${SPELLED_OUT}, cmd, true)`, 'vkEndCommandBuffer(cmd)'],
    [`tracy::D3D12ZoneScope zone(${SPELLED_OUT}, list, true)`, 'list->Close()'],
    [
      'tracy::WebGPUZoneScope zone(ctx, encoder, pass, at("z"), true)',
      'wgpuCommandEncoderFinish(encoder, 0)',
    ],
    ['PIXScopedEventObject<ID3D12GraphicsCommandList> event(list, 0, "z")', 'list->Close()'],
  ])('%s', async (guard, finish) => {
    expect(await diagnose(`void f() { ${guard}; draw(); ${finish}; }`)).toMatchObject([
      { rule: 'zone-outlives-recording', message: expect.stringMatching(/zone ["']z["']/i) },
    ]);
  });

  test("PIX's scope without a list", () =>
    expectOnly(
      'Task f() { PIXScopedEvent(colour, name); co_await upload(); }',
      'cross-thread-zone',
      'warning',
      "Zone 'name'",
    ));
});

test.each(['vkCmdEndRendering2EXT(cmd, &end)', 'vkCmdEndRendering2KHR(cmd, &end)'])(
  '%s leaves a pass',
  (end) =>
    checkQuiet(`void f() { { TracyVkZone(ctx, cmd, "z"); vkCmdBeginRendering(cmd, &pass); draw(); ${end}; }
    TracyVkCollect(ctx, cmd); }`),
);

test("0 A.D.'s regions without a context", () =>
  expectOnly(
    'void f() { g_Profiler2GPU.RegionEnter("sky"); g_Profiler2GPU.RegionLeave("sea"); }',
    'mismatched-end',
    'warning',
    'ignores the name',
  ));

test.each([
  ['rd.DrawCommandBeginLabel("z", Colors.Red)', 'rd.DrawCommandEndLabel()'],
  ['SDL.SDL_PushGPUDebugGroup(cmd, "z")', 'SDL.SDL_PopGPUDebugGroup(cmd)'],
])('%s is known in C#', (begin, end) =>
  check(inCSharp(`${begin};\nif (a) return; // expect: unclosed-zone\n${end};`)),
);
