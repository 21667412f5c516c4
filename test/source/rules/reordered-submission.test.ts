import { test } from 'vitest';
import { check, checkQuiet } from '../../check-source';

test('follows draws into other functions, and reports the zone once', () =>
  check({
    'mesh.cpp': 'void Mesh::submitAll() { bgfx::setState(state); bgfx::submit(view, program); }',
    'scene.cpp': `void scene(Mesh& mesh, bgfx::Encoder* encoder) {
      TracyGpuZone("scene"); // expect: reordered-submission
      mesh.submitAll();
      encoder->submit(view, program);
    }`,
  }));

test('a CPU range, or a zone around something else, is fine', () =>
  checkQuiet(`void f() {
    nvtxRangePushA("cpu"); bgfx::submit(view, program); nvtxRangePop();
    TracyGpuZone("own"); queue.submit(work);
  }`));
