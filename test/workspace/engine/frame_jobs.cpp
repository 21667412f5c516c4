#include "gpu_profiler.h"
#include "job_system.h"
#include "passes.h"

// Records four command lists in parallel, then submits them in order.
void RecordFrame(JobSystem& jobs, CommandQueue& queue, CommandList* lists[4], const Scene& scene)
{
    jobs.Schedule([&] {
        GpuZoneBegin(lists[0], "depth prepass");
        DrawDepth(lists[0], scene);
        GpuZoneEnd(lists[0]);
    });
    jobs.Schedule([&] {
        GpuZoneBegin(lists[1], "gbuffer");
        DrawTerrain(lists[1], scene);
    });
    jobs.Schedule([&] {
        DrawMeshes(lists[2], scene);
        GpuZoneEnd(lists[2]);
    });
    jobs.Schedule([&] {
        GpuZoneBegin(lists[3], "lighting");
        DrawLights(lists[3], scene);
        GpuZoneEnd(lists[3]);
    });

    jobs.WaitForAll();
    queue.Execute(lists, 4);
}
