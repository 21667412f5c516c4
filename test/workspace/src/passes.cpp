// A frame of four passes on a simulated GPU, so that it runs anywhere.
// Usage: passes [CASCADES]   Each shadow cascade costs the GPU 0.75 ms.
#include <random>
#include "c_gpu.h"

constexpr int kFrames = 150;
constexpr int kQueriesPerFrame = 8;

static void record_passes(int query)
{
    ZoneScopedN("record passes");

    GPU_BEGIN(0, "shadows", query++);
    work_us(300);
    GPU_END(0, query++);

    GPU_BEGIN(0, "gbuffer", query++);
    work_us(400);
    GPU_END(0, query++);

    GPU_BEGIN(0, "lighting", query++);
    work_us(200);
    GPU_END(0, query++);

    GPU_BEGIN(0, "post", query++);
    work_us(100);
    GPU_END(0, query++);
}

static void update()
{
    ZoneScopedN("update");
    work_us(800);
}

static void wait_for_gpu(int64_t done)
{
    ZoneScopedN("wait for GPU");
    sleep_until_ns(done);
}

int main(int argc, char** argv)
{
    const int cascades = argc > 1 ? atoi(argv[1]) : 2;
    const double pass_ms[] = {0.75 * cascades, 4.0, 5.5, 1.5};
    std::mt19937 random(cascades);
    std::normal_distribution<double> jitter(1, 0.015);

    wait_for_profiler();
    gpu_context(0, "graphics queue", now_ns(), 1, kVulkan);
    int64_t gpu_done = now_ns();
    FrameMark;
    for (int frame = 0; frame < kFrames; frame++)
    {
        const int first = frame * kQueriesPerFrame;
        update();
        record_passes(first);

        // The CPU stays one frame ahead.
        const int64_t previous_done = gpu_done;
        gpu_done = std::max(gpu_done, now_ns());
        for (int pass = 0; pass < 4; pass++)
        {
            gpu_time(0, first + 2 * pass, gpu_done += 10000);
            gpu_time(0, first + 2 * pass + 1, gpu_done += int64_t(pass_ms[pass] * jitter(random) * kMs));
        }
        wait_for_gpu(previous_done);
        FrameMark;
    }
}
