import { expect, test } from 'vitest';
import { diagnose, workspaceOf } from '../../check-source';

test.each([
  ['vkCmdBeginDebugUtilsLabelEXT(cmd, label("z"))', 'vkCmdEndDebugUtilsLabelEXT(cmd)'],
  ['qvkCmdBeginDebugUtilsLabelEXT(cmd, label("z"))', 'table.vkCmdEndDebugUtilsLabelEXT(cmd)'],
  ['vk->CmdBeginDebugUtilsLabelEXT(cmd, label("z"))', 'vk->CmdEndDebugUtilsLabelEXT(cmd)'],
  ['table.vk_cmd_begin_debug_utils_label(cmd, label("z"))', 'table.vk_cmd_end_debug_utils_label(cmd)'],
  ['vkQueueBeginDebugUtilsLabelEXT(queue, label("z"))', 'vkQueueEndDebugUtilsLabelEXT(queue)'],
  ['vkCmdDebugMarkerBeginEXT(cmd, marker("z"))', 'vkCmdDebugMarkerEndEXT(cmd)'],
  ['cmd.beginDebugUtilsLabelEXT({"z"})', 'cmd.endDebugUtilsLabelEXT()'],
  ['PIXBeginEvent(list.Get(), PIX_COLOR_DEFAULT, L"z")', 'PIXEndEvent(list.Get())'],
  ['PIXBeginEvent(PIX_COLOR_DEFAULT, "z", frame)', 'PIXEndEvent()'],
  ['PIXBeginEventOnCommandList(list, 0, "z")', 'PIXEndEventOnCommandList(list)'],
  ['vk.QueueBeginDebugUtilsLabel(queue, label("z"))', 'vk.QueueEndDebugUtilsLabel(queue)'],
  ['IDeviceContext_BeginDebugGroup(context, "z", 0)', 'IDeviceContext_EndDebugGroup(context)'],
  ['gs_debug_marker_begin(colour, "z")', 'gs_debug_marker_end()'],
  ['commandList->BeginEvent(1, "z", 2)', 'commandList->EndEvent()'],
  ['ID3DUserDefinedAnnotation* u = get(); u->BeginEvent(L"z")', 'u->EndEvent()'],
  ['D3DPERF_BeginEvent(0, L"z")', 'D3DPERF_EndEvent()'],
  ['glad_glPushDebugGroupKHR(source, 0, -1, "z")', 'glPopDebugGroup()'],
  ['glPushGroupMarkerEXT(0, "z")', 'glPopGroupMarkerEXT()'],
  ['encoder->pushDebugGroup(MTLSTR("z"))', 'encoder->popDebugGroup()'],
  ['wgpuRenderPassEncoderPushDebugGroup(pass, "z")', 'wgpuRenderPassEncoderPopDebugGroup(pass)'],
  ['pass.PushDebugGroup("z")', 'pass.PopDebugGroup()'],
  ['nvtxRangePush("z")', 'nvtxRangePop()'],
  ['nvtxDomainRangePushEx(domain, attributes("z"))', 'nvtxDomainRangePop(domain)'],
  ['auto id = nvtx3::start_range("z")', 'nvtx3::end_range(id)'],
  ['roctxRangePush("z")', 'roctxRangePop()'],
  ['rmt_BeginD3D12Sample(bind, list, z)', 'rmt_EndD3D12Sample()'],
  ['rmt_BeginCUDASample(z, stream)', 'rmt_EndCUDASample(stream)'],
  ['MICROPROFILE_GPU_ENTERI("group", "z", 0)', 'MICROPROFILE_GPU_LEAVE()'],
  ['MICROPROFILE_GPU_ENTERI_L(log, "z", 0)', 'MICROPROFILE_GPU_LEAVE_L(log)'],
  ['OPTICK_PUSH("z")', 'OPTICK_POP()'],
  ['TracyCZoneN(zone, "z", 1)', 'TracyCZoneEnd(zone)'],
  ['___tracy_emit_gpu_zone_begin_alloc_serial(data("z"))', '___tracy_emit_gpu_zone_end_serial(data())'],
  ['SDL_PushGPUDebugGroup(cmd, "z")', 'SDL_PopGPUDebugGroup(cmd)'],
  ['nvrhi::ICommandList* c = get(); c->beginMarker("z")', 'c->endMarker()'],
  ['m_pImmediateContext->BeginDebugGroup("z")', 'm_pImmediateContext->EndDebugGroup()'],
  ['RD::get_singleton()->draw_command_begin_label("z")', 'RD::get_singleton()->draw_command_end_label()'],
  ['context->BeginScopedLabel("z")', 'context->EndScopedLabel()'],
  ['g_Profiler2GPU.RegionEnter(context, "z")', 'g_Profiler2GPU.RegionLeave(context, "z")'],
  ['RHICmdList.PushEvent(TEXT("z"), FColor::Red)', 'RHICmdList.PopEvent()'],
  ['FDrawEvent event; BEGIN_DRAW_EVENTF(RHICmdList, z, event, TEXT("%d"), 1)', 'STOP_DRAW_EVENT(event)'],
  [
    'TOptional<FRHIBreadcrumbEventManual> event; event.Emplace(RHICmdList, TEXT("z"))',
    'event->End(RHICmdList)',
  ],
  ['encoder->beginDebugEvent("z", black)', 'encoder->endDebugEvent()'],
  ['GPU_ZONE_BEGIN("z")', 'GPU_ZONE_END()'],
  ['profiler.pushGpuMarker(cmd, "z")', 'profiler.popGpuMarker(cmd)'],
  ['begin_gpu_scope("z")', 'end_gpu_scope()'],
])('%s', async (begin, end) => {
  expect(await diagnose(`void f() { ${begin}; draw(); ${end}; }`)).toEqual([]);
  expect(await diagnose(`void f() { ${begin}; if (x) return; ${end}; }`)).toMatchObject([
    { rule: 'unclosed-zone', message: expect.stringMatching(/zone ["']z["']/) },
  ]);
});

const sitesIn = async (statement: string) => workspaceOf(`void f() { ${statement}; if (x) return; }`).check();

test.each([
  'TracyGpuZoneC("z", 0xff)',
  'TracyVkNamedZoneCS(ctx, zone, cmd, "z", 0xff, 8, true)',
  'TracyD3D11ZoneTransient(ctx, zone, name, true)',
  'TracyD3D12Zone(ctx, list, "z")',
  'TracyMetalZone(ctx, descriptor, "z")',
  'TracyCLZone(ctx, "z")',
  'TracyWebGPUZone(ctx, encoder, descriptor, "z")',
  'PIXScopedEvent(list, 0, "z")',
  'NVTX3_FUNC_RANGE()',
  'OPTICK_GPU_EVENT("z")',
  'MICROPROFILE_SCOPEGPUI("z", 0)',
  'rmt_ScopedOpenGLSample(z)',
  'ScopedDebugGroup group{context, "z"}',
  'ScopedGPUProfilingF(cmd)',
  'wi::profiler::ScopedRangeGPU range("z", cmd)',
  'PROFILE3_GPU(context, "z")',
  'SCOPED_DRAW_EVENT(RHICmdList, Z)',
  'RDG_EVENT_SCOPE(GraphBuilder, "z")',
])('the guard %s closes itself', async (guard) => {
  const { sites, diagnostics } = await sitesIn(guard);
  expect(sites).toBe(1);
  expect(diagnostics.filter(({ rule }) => rule === 'unclosed-zone')).toEqual([]);
});

test.each([
  'ImGui::Begin("window")',
  'parser.BeginEvent(token)',
  'queue.PushEvent(event)',
  'BeginGpuFrame()',
  'SetGpuRangeStart(address)',
  'BeginZone("cpu")',
  'PIXSetMarker(list, 0, "point")',
  'auto entry = &glPopDebugGroup',
])('%s is no markup', async (statement) => {
  expect(await sitesIn(statement)).toMatchObject({ sites: 0, diagnostics: [] });
});
