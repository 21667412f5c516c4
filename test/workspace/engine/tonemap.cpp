#include <d3d12.h>
#include <pix3.h>
#include "post_process.h"

bool Tonemap(ID3D12GraphicsCommandList* list, const TonemapPass& pass, const bool annotate)
{
    if (annotate)
        PIXBeginEvent(list, PIX_COLOR(200, 40, 60), "tonemap");

    if (!pass.pipeline)
    {
        if (annotate)
            PIXEndEvent(list);
        return false;
    }

    list->SetPipelineState(pass.pipeline);
    list->DrawInstanced(3, 1, 0, 0);

    if (annotate)
        PIXEndEvent(list);
    return true;
}
