import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { databaseOf, EVERY_TABLE } from '../trace/nsight-files';
import { type Editor, exampleWorkspace, openEditor } from './editor';
import { TracePanel } from './trace-panel';

const fixture = (path: string) => readFileSync(resolve(import.meta.dirname, '../fixtures', path));
const MARKUP = '<img src=x> <b>bold</b>';
const TIMER_COUNT = 100_000;
const MESSAGE_COUNT = 5000;

/** Says neither which track is GPU time nor which zone is a frame. */
function unlabelledTrace() {
  const events = [
    { name: 'thread_name', ph: 'M', pid: 1, tid: 1, args: { name: 'main' } },
    { name: 'thread_name', ph: 'M', pid: 1, tid: 2, args: { name: 'queue (0)' } },
    ...[...Array(12).keys()].flatMap((frame) => [
      { name: 'tick', ph: 'X', pid: 1, tid: 1, ts: frame * 10_000, dur: 9000 },
      { name: 'shade', ph: 'X', pid: 1, tid: 2, ts: frame * 10_000 + 2000, dur: 5000 },
    ]),
  ];
  return JSON.stringify(events);
}

function chattyTrace() {
  const messages = Array.from({ length: MESSAGE_COUNT }, (_, i) => ({
    name: i === 0 ? MARKUP : `step ${i}`,
    ph: 'i',
    pid: 1,
    tid: 1,
    ts: i * 1000,
  }));
  const zones = messages.map(({ ts }) => ({ name: 'frame', ph: 'X', pid: 1, tid: 1, ts, dur: 900 }));
  return JSON.stringify([...messages, ...zones]);
}

function timerStatistics() {
  const rows = Array.from(
    { length: TIMER_COUNT - 1 },
    (_, i) => `timer ${i},${i + 1},${i / 1000},0.001,0.001`,
  );
  const text = ['\ufeffName,Count,Incl,I.Avg,Excl', `${MARKUP},1,500,500,500`, ...rows].join('\r\n');
  return Buffer.from(text, 'utf16le');
}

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
const TORCH_STEP = [
  kernel('fill', 10, 40, 1),
  onCpu('load_batch', 'user_annotation', 20, 560),
  onCpu('/cluster/net/model.py(3): forward', 'python_function', 600, 200),
  onCpu('aten::relu', 'cpu_op', 650, 100),
  onCpu('cudaLaunchKernel', 'cuda_runtime', 680, 30, { correlation: 2 }),
  kernel('void relu_kernel(float*)', 720, 300, 2),
];

let editor: Editor;
let panel: TracePanel;
beforeAll(async () => {
  editor = await openEditor({
    files: {
      'renderer.tracy': readFileSync(join(exampleWorkspace, 'renderer.tracy')),
      'mispaired.tracy': fixture('tracy/fault-cross-thread-mispaired-0.14.0.tracy'),
      'skewed.tracy': fixture('tracy/fault-clock-offset-0.14.0.tracy'),
      'sections.tracy': fixture('tracy/fault-split-zone-0.14.0.tracy'),
      'stages.pftrace.gz': gzipSync(fixture('perfetto/synthetic-render-stages.pftrace')),
      'profile2.jsonp': fixture('pyrogenesis/profile2.jsonp'),
      'queues.utrace': fixture('unreal/synthetic-queues.utrace'),
      'report.sqlite': databaseOf(EVERY_TABLE),
      'events.tsv': fixture('unreal/synthetic-legacy-clamp.events-wide.tsv'),
      'crossing.json': fixture('chrome/planted-cross-thread.json'),
      'counters.json': JSON.stringify(
        [1, 3, 2].map((used, ts) => ({ name: 'vram', ph: 'C', pid: 1, ts, args: { used } })),
      ),
      'unlabelled.json': unlabelledTrace(),
      'chatty.json': chattyTrace(),
      'timers.csv': timerStatistics(),
      'step.json': JSON.stringify(TORCH_STEP),
      'net/model.py': MODEL,
      'relu.cu': KERNEL,
    },
  });
  panel = new TracePanel(editor);
});
afterEach(() => editor.runCommand('View: Close All Editor Groups'));
afterAll(() => editor?.close());

const texts = (selector: string) => editor.panel.locator(selector).allTextContents();
const click = (role: 'button' | 'tab' | 'menuitem', name: string | RegExp) =>
  editor.panel.getByRole(role, { name }).click();

describe('formats', () => {
  test.each([
    ['stages.pftrace.gz', 'graphics queue'],
    ['profile2.jsonp', 'gpu_arb'],
  ])('%s opens by default', async (file, track) => {
    await panel.open(file);
    expect(await panel.gpuTracks()).toContain(track);
  });

  test('a .utrace opens when asked for, and the panel calls its reader untested', async () => {
    await panel.openFromExplorer('queues.utrace');
    expect(await panel.gpuTracks()).toContain('GPU0-Graphics0');
    await editor.panel
      .getByRole('note')
      .getByText(/untested/i)
      .waitFor();
  });

  test("an export of Nsight Systems opens from the Explorer's menu", async () => {
    await panel.openFromExplorer('report.sqlite');
    expect(await panel.gpuTracks()).toContainEqual(expect.stringContaining('GPU 1 stream 7'));
  });

  test('JSON opens as text, until Open With says otherwise', async () => {
    await editor.openFile('crossing.json');
    await editor.page.locator('.view-lines', { hasText: 'thread_name' }).waitFor();
    await editor.runCommand('View: Reopen Editor With...');
    await editor.picks.filter({ hasText: 'GPU Zones' }).click();
    await expect.poll(() => panel.gpuTracks()).toContain('GPU command list 0');
  });

  test("Insights' timing events open from the Explorer's menu", async () => {
    await panel.openFromExplorer('events.tsv');
    expect(await panel.gpuTracks()).not.toEqual([]);
  });

  test('a capture of counters alone is not called empty', async () => {
    await panel.openFromExplorer('counters.json');
    expect((await texts('.lane-title')).join()).toMatch(/vram|Plots|Counters/);
    expect(await editor.panel.locator('main').textContent()).not.toMatch(
      /no zones|0 zones|empty|Click a zone/,
    );
  });

  test('timer statistics open as a table that sorts, filters and scrolls', async () => {
    const names = () => texts('[role=gridcell]:first-child');
    await panel.openFromExplorer('timers.csv');
    await expect.poll(async () => (await names()).slice(0, 2)).toEqual([MARKUP, 'timer 99998']);
    expect((await names()).length).toBeLessThan(100);
    expect(await editor.panel.locator('canvas, img').count()).toBe(0);

    await editor.panel.getByRole('grid').press('End');
    await expect.poll(async () => (await names()).at(-1)).toBe('timer 0');
    await click('button', 'Count');
    await expect.poll(async () => (await names())[0]).toBe('timer 99998');
    await editor.panel.getByRole('searchbox').fill('TIMER 54321');
    await expect.poll(names).toEqual(['timer 54321']);
    expect(await texts('[role=status]')).toEqual(['1 of 100,000 zones']);
  });
});

describe('findings', () => {
  test('one leads to its zones and their source', async () => {
    await panel.open('mispaired.tracy');
    await click('button', /mispaired-zones/);
    expect(await texts('.explanation dt')).toEqual([
      'Where',
      'Likely cause',
      'Effect',
      'What to do',
      'Repair',
    ]);
    await expect.poll(() => panel.announced()).toMatch(/^frame, 6 ms/);
    await click('button', 'Next Example');
    await expect.poll(() => panel.announced()).toMatch(/^gbuffer, 8 ms/);
    await click('button', 'fault_cross_thread.cpp:20');
    await expect
      .poll(async () => [await editor.activeFile(), await editor.cursorLine()])
      .toEqual(['fault_cross_thread (from capture).cpp', 20]);
  });

  test('a repair is labelled while it is on, keeps the view, and can be undone', async () => {
    async function gbufferTime() {
      await panel.pointAt('gbuffer', { track: 'direct queue', row: 1 });
      return editor.panel.getByRole('tooltip').textContent();
    }
    await panel.open('mispaired.tracy');
    await click('button', /mispaired-zones/);
    await expect.poll(() => panel.announced()).not.toBe('');
    expect(await gbufferTime()).toContain('8 ms');
    const axis = await panel.axis();

    await click('button', /^Pair the ends again/);
    await expect.poll(() => texts('.repaired')).toEqual([expect.stringContaining('Repair on')]);
    expect(await gbufferTime()).toContain('5 ms');
    expect(await panel.axis()).toBe(axis);

    await editor.panel.locator('.repaired').getByRole('button', { name: 'Undo' }).click();
    await editor.panel.getByRole('button', { name: /^Pair the ends again/ }).waitFor();
    expect(await texts('.repaired')).toEqual([]);
    expect(await gbufferTime()).toContain('8 ms');
  });

  test('the view follows a zone that a repair moves by an hour, and the finding stays open', async () => {
    await panel.open('skewed.tracy');
    await click('button', /one hour ahead.*clock-skew/);
    await expect.poll(() => panel.axis()).toContain('3,600');
    await click('button', /^Shift the track/);
    await editor.panel.locator('.repaired').waitFor();
    await expect.poll(() => panel.announced()).toMatch(/^ahead, 2 ms/);
    await panel.pointAt('ahead', { track: 'one hour ahead', row: 0 });
    expect(await texts('.explanation .text-button')).toEqual(['Undo Repair']);
  });

  test('a zone that ended on another thread names it', async () => {
    await panel.openFromExplorer('crossing.json');
    await click('button', /cross-thread-zone/);
    await expect.poll(() => panel.announced()).toMatch(/^gbuffer, 5 ms/);
    await click('tab', 'Selection');
    expect(await texts('.facts div')).toContain('Ended onGPU command list 1');
  });

  test('a healthy capture says that it has none, and a zone in sections shows their sum', async () => {
    await panel.open('sections.tracy');
    await click('tab', 'Findings 0');
    await editor.panel.getByText('found nothing wrong').waitFor();
    await editor.panel.getByRole('application').press('ArrowDown');
    await expect
      .poll(() => texts('.sections'))
      .toEqual([expect.stringMatching(/s in [23] sections of this frame/)]);
  });
});

describe('what the file does not say', () => {
  test('a track becomes GPU time, is remembered, and can be taken back', async () => {
    const header = editor.panel.locator('.lane-header', { hasText: 'queue (0)' });
    await panel.openFromExplorer('unlabelled.json');
    await editor.panel.getByText('No track is known to be GPU time').waitFor();
    await header.click({ button: 'right' });
    await click('menuitem', 'Treat Track as GPU Time');
    await expect.poll(() => panel.gpuTracks()).toEqual(['queue (0)']);

    await editor.runCommand('View: Close All Editor Groups');
    await panel.openFromExplorer('unlabelled.json');
    expect(await panel.gpuTracks()).toEqual(['queue (0)']);
    await header.click({ button: 'right' });
    await click('menuitem', 'Stop Treating Track as GPU Time');
    await editor.panel.getByText('No track is known to be GPU time').waitFor();
  });

  test('a zone becomes the frame by the keyboard alone', async () => {
    const { keyboard } = editor.page;
    const strip = editor.panel.getByRole('img', { name: 'Frame times' });
    const tracks = editor.panel.locator('.tracks[aria-busy=false]');
    async function chooseSecondItem(label: string) {
      await expect.poll(() => panel.selectedZone()).toBe('tick');
      await tracks.press('Shift+F10');
      await editor.panel.getByRole('menu').waitFor();
      await keyboard.press('ArrowDown');
      expect(await texts('[role=menuitem]:focus')).toEqual([label]);
      await keyboard.press('Enter');
    }
    await panel.openFromExplorer('unlabelled.json');
    expect(await strip.count()).toBe(0);
    await tracks.press('ArrowDown');
    await chooseSecondItem('Treat Zone as a Frame');
    await strip.waitFor();
    await chooseSecondItem('Stop Treating "tick" as a Frame');
    await strip.waitFor({ state: 'detached' });
    await tracks.press('Escape');
    await editor.panel.getByText('No frames are marked').waitFor();
    await click('button', 'Treat "tick" as a Frame');
    await strip.waitFor();
  });
});

describe('messages', () => {
  const shown = () => texts('[role=gridcell]:nth-child(3)');

  test('are searched, and filtered by severity', async () => {
    await panel.open('renderer.tracy');
    await click('tab', 'Messages');
    await editor.panel.getByRole('searchbox').fill('VALIDATION');
    await expect.poll(shown).toEqual(['validation layers are off']);
    await editor.panel.getByRole('combobox', { name: 'Severity' }).selectOption('Error and above');
    await expect.poll(shown).toEqual([]);
  });

  test('stay text, load as they are scrolled to, and show their time', async () => {
    await panel.openFromExplorer('chatty.json');
    await click('tab', 'Messages');
    await expect.poll(async () => (await shown())[0]).toBe(MARKUP);
    await editor.panel.getByRole('grid').press('End');
    await expect.poll(async () => (await shown()).at(-1)).toBe(`step ${MESSAGE_COUNT - 1}`);
    await expect.poll(() => panel.axis()).toMatch(/4 s \+ .* 999 ms/);
    const axis = await panel.axis();
    await editor.panel.getByRole('searchbox').fill('step 2500');
    await editor.panel.getByRole('gridcell', { name: 'step 2500' }).click();
    await expect.poll(() => panel.axis()).not.toBe(axis);
  });
});

test("a kernel leads to its launch, the user's line and its definition, and a gap to its cause", async () => {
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
