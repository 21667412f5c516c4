import { expect, test } from 'vitest';
import { expectFix, fixed } from './fixes';

test('each job gets its missing begin or end, on its own list and once that is open', () =>
  expectFix(
    /^Split zone "gbuffer" into one on 'first' and one on 'second'$/,
    `
 void record(JobSystem& jobs, List* first, List* second) {
     jobs.run([&] {
         PIXBeginEvent(first, PIX_COLOR_DEFAULT, "gbuffer");
         drawTerrain(first); // Near to far.
+        PIXEndEvent(first);
     });
     jobs.run([&] {
         second->Reset(allocator, nullptr);
+        PIXBeginEvent(second, PIX_COLOR_DEFAULT, "gbuffer");
         drawMeshes(second);
         PIXEndEvent(second);
     });
 }`,
  ));

test.each([
  ['PIXBeginEvent(list, 0, name)', 'PIXEndEvent(list)', 1],
  // Zones that two threads record at once would share one stack.
  ['___tracy_emit_gpu_zone_begin_serial(data(list))', '___tracy_emit_gpu_zone_end_serial(data(list))', 0],
  ['list->BeginScopedLabel(name)', 'list->EndScopedLabel()', 0],
])('a wrapper of %s', async (begin, end, count) => {
  const results = await fixed(`void beginZone(List* list, const char* name) { ${begin}; }
    void endZone(List* list) { ${end}; }
    void record(List* a, List* b) {
      jobs.run([&] { beginZone(a, "z"); draw(a); });
      jobs.run([&] { draw(b); endZone(b); });
    }`);
  expect(Object.keys(results)).toHaveLength(count);
});
