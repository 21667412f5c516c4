import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { findKernels, kernelNameIn } from '../../server/link/kernels';
import { markersOfReport } from '../../server/link/markers';
import { ZoneLocator } from '../../server/link/zone-locator';
import { Workspace } from '../../server/source/workspace/workspace';
import { folderWith } from './folder';

test.each([
  ['void vllm::rotary_kernel<c10::BFloat16, true>(long const*, int)', 'rotary_kernel'],
  ['void (anonymous namespace)::store<2048l, 4>((anonymous namespace)::Params)', 'store'],
  ['_ZN5aiter24add_rmsnorm_quant_kernelIDF16bDF16bLi64EEvPT0_', 'add_rmsnorm_quant_kernel'],
  ['_Z5saxpyifPf6Params', 'saxpy'],
  ['_ZL5saxpyifPf', 'saxpy'],
  ['saxpy(int, float) [clone .kd]', 'saxpy'],
  ['saxpy.kd', 'saxpy'],
  ['Memcpy HtoD (Pageable -> Device)', undefined],
  ['shadow update', undefined],
])('the kernel of %s', (zone, name) => expect(kernelNameIn(zone)).toBe(name));

test('definitions are found, and not declarations, attributes or comments', () => {
  const cuda = `__global__ void declared(int n);
    // __global__ void commented() {}
    template <typename T> __global__ void __launch_bounds__(max(1, 2))
    bounded(T* x) {}
    extern "C" __global__ BOUNDS(4) void special<float>(float* x) {}`;
  const python = `@triton.autotune(configs=[Config({})])
@triton.jit(do_not_specialize=["n"])
def add(x): pass
@triton.jit
@wrapped(1)
def scale(x): pass
@torch.jit.script
def host(x): pass`;
  const found = [...findKernels('a.cu', cuda), ...findKernels('a.py', python)];
  expect(found.map(({ name, line }) => `${name}:${line}`)).toEqual([
    'bounded:4',
    'special:5',
    'add:3',
    'scale:6',
  ]);
});

const FILES = {
  'net/model.py': `import torch
class Net:
    def forward(self, x):
        x = self.norm(x)
        return torch.relu(x)
def train():
    with torch.profiler.record_function("update"):
        step()
`,
  'ops/relu.cu': '#include "ops.h"\n__global__ void relu_kernel(float* x) {}\n',
  'env/site-packages/torch/nn/functional.py': 'def relu(x):\n    pass\n',
};
const frame = (file, line, name) => ({
  name: `${file}(${line}): ${name}`,
  kind: 'cpu',
  file,
  line,
  function: name,
});
const named = (name) => ({ name, kind: 'cpu' });

async function placesOf(name, callersIn) {
  const root = folderWith(FILES);
  const locator = new ZoneLocator(async () => markersOfReport(await new Workspace([root]).check()));
  const [{ places }] = await locator.locate([{ name, kind: 'gpu', callers: callersIn(root) }], [root], {});
  return places.map(({ role, path, line }) => `${role} ${basename(path)}:${line}`);
}

test("a kernel leads past the library to the user's call, and to its own definition", async () =>
  expect(
    await placesOf('void relu_kernel(float*)', (root) => [
      named('cudaLaunchKernel'),
      named('aten::relu'),
      frame(`${root}/env/site-packages/torch/nn/functional.py`, 1, 'relu'),
      frame('/on/the/cluster/net/model.py', 3, 'forward'),
      named('update'),
    ]),
  ).toEqual(['launch model.py:5', 'kernel relu.cu:2']));

test('it leads to the function where the call cannot be told', async () =>
  expect(
    await placesOf('gemm', () => [named('nn.Module: Norm_0'), frame('net/model.py', 3, 'forward')]),
  ).toEqual(['launch model.py:3']));

test('without call stacks it leads to the nearest range', async () =>
  expect(
    await placesOf('gemm', () => [named('cudaLaunchKernel'), named('aten::mm'), named('update')]),
  ).toEqual(['launch model.py:7']));
