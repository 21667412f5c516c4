import { expect, onTestFinished, test } from 'vitest';
import { openEditor } from './editor';
import { TracePanel } from './trace-panel';

const MODEL = `import torch

def forward(x):
    x = x * 2
    return torch.relu(x)
`;
const KERNEL = '#include "ops.h"\n\n__global__ void relu_kernel(float* x) {}\n';

const onCpu = (name, cat, ts, dur, args) => ({ ph: 'X', name, cat, pid: 9, tid: 9, ts, dur, args });
const kernel = (name, ts, dur, correlation) => ({
  ph: 'X',
  name,
  cat: 'kernel',
  pid: 0,
  tid: 7,
  ts,
  dur,
  args: { correlation },
});
const EVENTS = [
  kernel('fill', 10, 40, 1),
  onCpu('load_batch', 'user_annotation', 20, 560),
  onCpu('/cluster/net/model.py(3): forward', 'python_function', 600, 200),
  onCpu('aten::relu', 'cpu_op', 650, 100),
  onCpu('cudaLaunchKernel', 'cuda_runtime', 680, 30, { correlation: 2 }),
  kernel('void relu_kernel(float*)', 720, 300, 2),
];

test("a kernel leads to its launch, the user's line and its definition, and a gap to its cause", async () => {
  const editor = await openEditor({
    files: { 'net/model.py': MODEL, 'relu.cu': KERNEL, 'step.json': JSON.stringify(EVENTS) },
  });
  onTestFinished(editor.close);
  const panel = new TracePanel(editor);
  const link = (name: string | RegExp) =>
    editor.panel.locator('.selected-zone').getByRole('button', { name });
  await panel.openFromExplorer('step.json');

  await editor.panel.getByRole('tab', { name: 'GPU Idle' }).click();
  await editor.panel.getByRole('row', { name: /^670 µs.*load_batch.*relu_kernel/ }).waitFor();
  await editor.panel.getByRole('grid').press('ArrowDown');
  await expect.poll(() => panel.announced()).toMatch(/load_batch/);

  await editor.panel.getByRole('tab', { name: 'Selection' }).click();
  const { x, y } = await panel.pointAt(/relu_kernel/, { track: '7', row: 0 });
  await editor.page.mouse.click(x, y);
  await link('aten::relu').press('Enter');
  await editor.panel.getByText('Launches 300 µs of GPU work in 1 zone').waitFor();
  await link(/relu_kernel/).press('Enter');

  await link('Find in Source').click();
  await expect
    .poll(() => editor.picks.allTextContents())
    .toEqual([
      expect.stringMatching(/^model\.py:5.*launched it/),
      expect.stringMatching(/^relu\.cu:3.*definition/),
    ]);
  await editor.page.keyboard.press('Enter');
  await expect
    .poll(async () => [await editor.activeFile(), await editor.cursorLine()])
    .toEqual(['model.py', 5]);
  await editor.page.locator('.codelens-decoration', { hasText: 'launches 300 µs of GPU work' }).waitFor();
});
