#include <d3d12.h>
#include <pix3.h>
#include "emitter.h"

constexpr UINT kParticlesPerGroup = 64;

void SimulateParticles(ID3D12GraphicsCommandList* list, std::span<const Emitter> emitters)
{
    for (const Emitter& emitter : emitters)
    {
        PIXBeginEvent(list, PIX_COLOR(255, 160, 0), "simulate emitter");
        list->SetComputeRootConstantBufferView(0, emitter.constants);

        if (emitter.liveParticles == 0)
            continue;

        list->SetComputeRootUnorderedAccessView(1, emitter.particles);
        list->Dispatch((emitter.liveParticles + kParticlesPerGroup - 1) / kParticlesPerGroup, 1, 1);
        PIXEndEvent(list);
    }
}
