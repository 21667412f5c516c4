// A million zones a second, in 50 frames. It prints how long their fixed work took, and when it was done.
// Usage: million-zones SECONDS
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <tracy/Tracy.hpp>

using namespace std::chrono;

static volatile uint32_t state = 1;

static void step()
{
    ZoneScopedN("step");
    uint32_t x = state;
    for (int i = 0; i < 100; i++) x = x * 1664525u + 1013904223u + (x >> 13);
    state = x;
}

int main(int, char** argv)
{
    while (!TracyIsConnected) std::this_thread::sleep_for(2ms);
    duration<double, std::milli> busy{};
    const auto start = steady_clock::now();
    for (int frame = 0; frame < 50 * atoi(argv[1]); frame++)
    {
        std::this_thread::sleep_until(start + frame * 20ms);
        const auto begin = steady_clock::now();
        for (int zone = 0; zone < 20000; zone++) step();
        FrameMark;
        busy += steady_clock::now() - begin;
    }
    const duration<double, std::milli> done = system_clock::now().time_since_epoch();
    printf("{ \"busyMs\": %f, \"doneAtMs\": %f }\n", busy.count(), done.count());
}
