import { describe, expect, test } from 'vitest';
import { sectionNotes } from '../../../server/cli/section-notes';
import { examine } from '../../../server/trace/checks/examine';
import { frameModelOf } from '../../../server/trace/frames/frame-model';
import { NONE, StopReason } from '../../../server/trace/model/trace';
import { withinFrames } from '../../../server/trace/queries/comparison/frame-range';
import { findOutliers } from '../../../server/trace/queries/slow-frames/explainer';
import { findStretches } from '../../../server/trace/queries/slow-frames/stretches';
import { explanation } from '../../../server/trace/queries/slow-frames/wording';
import { summarise } from '../../../server/trace/queries/statistics/summary';
import {
  actualFrame,
  APP,
  atrace,
  bundle,
  configFor,
  displayFrame,
  expectedFrame,
  FENCE_THREAD,
  MS,
  print,
  processTree,
  RENDER_THREAD,
  schedSwitch,
  SYSTEM_UI,
  viewApp,
  waking,
} from '../android-files';
import { messagesOf, outline, pftrace, slice, snapshot, textOf, threadTrack } from '../perfetto-files';
import { importBytes } from '../traces';

const read = (...packets) => importBytes(pftrace(processTree, ...packets));
const MAIN = 'cpu com.example.game';
const spans = ({ frames }) => Array.from(frames.start, (start, row) => [start, frames.end[row]]);
const severities = (trace) => examine(trace).findings.map(({ check, severity }) => `${severity} ${check}`);

async function examined(bytes) {
  const trace = await importBytes(bytes);
  expect(examine(trace).findings).toEqual([]);
  return trace;
}

describe('ATrace', () => {
  test('pairs the slices of a thread that moves between processors', async () => {
    const trace = await read(
      bundle(1, [print(30, APP, 'E|100'), print(40, APP, 'E')]),
      bundle(0, [print(10, APP, 'B|100|outer'), print(20, APP, 'B|100|a|b')]),
    );
    expect(outline(trace)).toEqual({ [MAIN]: ['outer 0-30', ' a|b 10-20'] });
  });

  test('reads counters, instants and both kinds of async slice', async () => {
    const lines = [
      'S|100|load|7',
      'S|100|load|7',
      'S|100|load|8',
      'F|100|load|7',
      'F|100|load|8',
      'F|100|load|9',
      'G|100|net|fetch|1',
      'G|100|net|parse|1',
      'H|100|net|1',
      'H|100|net|fetch|1',
      'C|100|triangles|-9|group',
      'I|100|tap',
      'N|100|input|swipe',
      'trace_event_clock_sync: parent_ts=1',
    ];
    const trace = await read(
      bundle(
        0,
        lines.map((line, at) => print(1 + at, APP, line)),
      ),
    );
    expect(outline(trace)).toEqual({
      'async load': ['load 0-3', 'load 2-4'],
      'async net': ['fetch 6-9', ' parse 7-8'],
    });
    expect(trace.plots.map(({ name, points }) => [name, ...points.value])).toEqual([['triangles', -9]]);
    expect(messagesOf(trace)).toEqual(['tap', 'input: swipe']);
    expect(Object.fromEntries(trace.notes.skipped)).toEqual({
      'ftrace lines that are no ATrace markers': 1,
      'ends of async zones that have no begin': 1,
    });
  });

  test("keeps Android's ids out of a zone's name, and other processes out of the app's zones", async () => {
    const trace = await read(
      configFor('com.example.game'),
      bundle(0, [
        atrace(1, 2, SYSTEM_UI, 'Choreographer#doFrame 71'),
        atrace(3, 4, SYSTEM_UI, 'shade'),
        atrace(1, 2, APP, 'Choreographer#doFrame 71'),
        atrace(3, 4, APP, 'Choreographer#doFrame 75'),
        atrace(5, 6, APP, 'cascade 1'),
      ]),
    );
    expect(Object.entries(outline(trace))).toEqual([
      [MAIN, ['Choreographer#doFrame 0-1', 'Choreographer#doFrame 2-3', 'cascade 1 4-5']],
      ['cpu com.android.systemui', ['Choreographer#doFrame (com.android.systemui) 0-1', 'shade 2-3']],
    ]);
    expect(sectionNotes(trace, trace.tracks[0].zones, 1).label).toBe('Choreographer#doFrame 75');
  });

  test('names threads by the scheduler where the process list does not', async () => {
    const renamed = { 1: 1, 236: { 1: 104, 3: 'Audio' } };
    const trace = await read(
      bundle(0, [
        schedSwitch(1, 0, 103, 'Worker'),
        renamed,
        [103, 104, 105].map((tid) => atrace(2, 3, tid, 'job')),
      ]),
    );
    expect(trace.tracks.map(({ name }) => name)).toEqual(['Worker', 'Audio', 'Thread 105']);
  });

  test.each([
    ['the boot clock', 1010, {}],
    ['the raw monotonic clock', 510, { 5: 4 }],
    ['a clock of its own', 110, { 5: 2, 6: 2000, 7: 2900 }],
  ])('lines up with track events on %s', async (_, time, clock) => {
    const trace = await read(
      snapshot([6, 1000], [5, 500]),
      threadTrack(1, 7, 'sdk'),
      slice(1000, 1005, 1, 'first'),
      bundle(0, atrace(time, time + 5, APP, 'second'), clock),
    );
    expect(outline(trace)[MAIN]).toEqual(['second 10-15']);
  });

  test('plots frequencies and GPU memory', async () => {
    const events = [
      { 11: { 1: 1_800_000, 2: 3 } },
      { 332: { 2: 700_000 } },
      { 509: { 1: 585, 2: 1 } },
      { 340: { 3: 4096 } },
    ];
    const { plots } = await read(
      bundle(
        0,
        events.map((event) => ({ 1: 5, ...event })),
      ),
    );
    expect(plots.map(({ name, unit, points }) => [name, unit, ...points.value])).toEqual([
      ['CPU 3 frequency, MHz', 'number', 1800],
      ['GPU 0 frequency, MHz', 'number', 700],
      ['GPU 1 frequency, MHz', 'number', 585],
      ['GPU 0 memory', 'bytes', 4096],
    ]);
  });
});

describe('the edges of a trace', () => {
  test('are no errors', async () => {
    const trace = await read(
      bundle(0, [print(1, APP, 'E|100'), atrace(2, 3, APP, 'whole'), print(4, APP, 'B|100|last')]),
    );
    expect(severities(trace)).toEqual(['info unclosed-zone', 'info unmatched-end']);
  });

  test("hide no end too many of the app's", async () => {
    const strays = [20, 40, 60, 80, 100].map((ms) => print((1010 + ms) * MS, APP, 'E|100'));
    const trace = await importBytes(Buffer.concat([viewApp(10), pftrace(bundle(1, strays))]));
    expect(severities(trace)).toEqual(['warning unmatched-end']);
  });

  // The end of "old" was on processor 0, in a bundle that has been overwritten.
  const wrapped = (first, second) => [
    bundle(1, [print(10, APP, 'B|100|old'), print(19, 103, 'C|100|n|1')], first),
    bundle(0, atrace(30, 40, APP, 'new'), second),
  ];
  test.each([
    ['where the bundles say so', wrapped({ 10: 5 }, { 10: 20 })],
    ['where only the statistics do', [...wrapped(), { 35: { 1: { 3: 12 } } }]],
  ])('begin once every processor has events, %s', async (_, packets) => {
    expect(outline(await read(packets))).toEqual({ [MAIN]: ['new 11-21'] });
  });

  test('pair nothing across an overrun of the kernel buffer', async () => {
    const trace = await read(
      bundle(0, [atrace(1, 2, APP, 'before'), print(3, APP, 'B|100|cut')]),
      bundle(1, [print(10, APP, 'B|100|within')]),
      bundle(0, [print(20, APP, 'E|100'), atrace(21, 22, APP, 'after')], { 3: 1 }),
    );
    expect(outline(trace)).toEqual({ [MAIN]: ['before 0-1', 'after 20-21'] });
    expect(severities(trace)).toEqual([]);
    expect(trace.notes.remarks).toEqual([expect.stringContaining('buffer overflowed')]);
  });
});

describe('scheduling', () => {
  const plain = [
    schedSwitch(10, 0, APP),
    schedSwitch(20, 1, 0),
    schedSwitch(35, 0, APP),
    schedSwitch(40, 0x100, 9),
  ];
  const compact = { 1: [10, 10, 15, 5], 2: [0, 1, 0, 0x100], 3: [APP, 0, APP, 9] };
  test.each([
    ['events', [bundle(0, plain), bundle(1, [waking(30, APP)])]],
    ['compact columns', [bundle(0, [], { 4: compact }), bundle(1, [], { 4: { 7: 30, 8: APP } })]],
  ])('comes from %s', async (_, packets) => {
    const { threadRuns } = await read(packets, bundle(0, atrace(10, 40, APP, 'work')));
    const { start, end, wakeup, wakeupCpu, stopReason } = threadRuns;
    expect([start, end, wakeup, wakeupCpu, stopReason].map((column) => [...column])).toEqual([
      [0, 25],
      [10, 30],
      [0, 20],
      [NONE, 1],
      [StopReason.waiting, StopReason.preempted],
    ]);
  });
});

describe('frames', () => {
  const others = [1, 2, 3].flatMap((at) => [
    ...displayFrame(10 * at, 10 * at + 5, at),
    ...actualFrame(10 * at, 10 * at + 5, SYSTEM_UI, at),
  ]);

  test("are the app's, though others drew more", async () => {
    const trace = await read(others, actualFrame(12, 18, APP, 7));
    expect(trace.frameSets.map(({ name }) => name)).toEqual([
      'com.example.game',
      'com.android.systemui',
      '/system/bin/surfaceflinger',
    ]);
    expect(trace.program).toBe('com.example.game');
  });

  test('are those of the package that was asked for', async () => {
    const trace = await read(configFor('com.android.systemui'), others, actualFrame(12, 18, APP, 7));
    expect(trace.frameSets[0].name).toBe('com.android.systemui');
  });

  test("are never another process's in place of the app's", async () => {
    const trace = await read(configFor('com.example.game'), others, bundle(0, atrace(10, 30, APP, 'Frame')));
    expect(trace.notes.remarks).toEqual([expect.stringContaining('no frames of the app')]);
    examine(trace);
    expect(trace.frameSets.map(spans)).toEqual([[[0, 20]]]);
  });

  test('go by their windows without a process list', async () => {
    const bar = [1, 2].flatMap((at) => actualFrame(at, 5, SYSTEM_UI, at, { 5: 'TX - StatusBar#75' }));
    const trace = await importBytes(
      pftrace(bar, actualFrame(2, 8, APP, 7, { 5: 'TX - org.demo/org.demo.Main#9' })),
    );
    expect(trace.frameSets.map(({ name }) => name)).toEqual(['org.demo', 'Process 200']);
  });

  test('join the windows of one vsync, may overlap, and say why they are janky', async () => {
    const trace = await read(
      expectedFrame(10, 26, APP, 1),
      expectedFrame(10, 26, APP, 1),
      actualFrame(10, 20, APP, 1, { 5: 'dialog', 9: 128 }),
      actualFrame(10, 40, APP, 1, { 6: 2, 9: 64 | 16 }),
      actualFrame(26, 45, APP, 2),
      actualFrame(50, 51, APP, 3, { 11: 0 }),
    );
    expect(spans(trace.frameSets[0])).toEqual([
      [0, 30],
      [16, 35],
    ]);
    expect(spans(withinFrames(trace, { first: 1, last: 1 }).frameSets[0])).toEqual([[0, 30]]);
    expect(outline(trace)).toEqual({
      'async Expected frames': ['Expected frame 0-16'],
      'async Actual frames': [
        'Actual frame: buffer stuffing 0-10',
        'Janky frame: app deadline missed, SurfaceFlinger CPU deadline missed 0-30',
        'Actual frame 16-35',
        'Actual frame 40-41',
      ],
    });
    expect(textOf(trace, 1, 0)).toBe(
      'vsync id: 1\nlayer: dialog\npresented: on time\nstate: buffer stuffing',
    );
    expect(trace.notes.remarks[0]).toContain('Android marks 1 of 2 as janky: app deadline missed (1)');
  });

  test('last until RenderThread is done where there is no timeline', async () => {
    const trace = await importBytes(viewApp(2, () => ({ ui: 3, draw: 4 }), { hasTimeline: false }));
    expect(spans(trace.frameSets[0])).toEqual([
      [0, 7 * MS],
      [16_666_667, 16_666_667 + 7 * MS],
    ]);
  });

  test.each(['eglSwapBuffersWithDamageKHR', 'QueuePresentKHR'])(
    'of a game run from one %s to the next',
    async (name) => {
      const presents = [10, 26, 60].map((time) => atrace(time, time + 2, 103, name));
      const trace = await read(others, actualFrame(10, 11, APP, 7), bundle(0, presents));
      expect(spans(trace.frameSets[0])).toEqual([
        [2, 18],
        [18, 52],
      ]);
      expect(trace.threads[trace.frameSets[0].thread].name).toBe('Thread 103');
    },
  );
});

test('GPU completion starts once the display has let go of the buffer', async () => {
  const trace = await read(
    configFor('com.example.game'),
    bundle(0, [
      atrace(1, 2, RENDER_THREAD, 'Trace HWC release fence 8'),
      atrace(3, 4, RENDER_THREAD, 'Trace GPU completion fence 5'),
      atrace(2, 11, 103, 'waiting for HWC release 8'),
      atrace(4, 21, FENCE_THREAD, 'waiting for GPU completion 5'),
    ]),
  );
  expect(outline(trace)['gpu GPU completion']).toEqual(['GPU completion 10-20']);
  expect([...trace.tracks[0].submits.start]).toEqual([2]);
  expect(trace.tracks.map(({ kind }) => kind)).toEqual(['gpu', 'cpu', 'async', 'async']);
});

describe('an app that draws views', () => {
  const stretchesOf = (trace) => findStretches(frameModelOf(trace, trace.frameSets[0]));

  test('has the cause of a slow frame on its UI thread, on RenderThread or on the GPU', async () => {
    const costs = { 20: { ui: 30 }, 40: { draw: 30 }, 60: { gpu: 30 } };
    const trace = await examined(viewApp(80, (frame) => costs[frame] ?? {}));
    expect(findOutliers(trace, trace.frameSets[0]).map(explanation)).toEqual([
      expect.stringMatching(/^Frame 20 .* missed its deadline\. layout took 27 ms more/),
      expect.stringMatching(/^Frame 40 .* flush commands took 26 ms more/),
      expect.stringMatching(/^Frame 60 .* GPU-bound\. GPU completion took 28 ms more/),
    ]);
  });

  test('has only the headroom that RenderThread leaves', async () => {
    const { limit } = summarise(await examined(viewApp(60, () => ({ draw: 10 }))));
    expect(limit).toMatchObject({ verdict: 'paced', headroomNs: 6_666_667, renderThreadBusyNs: 10 * MS });
  });

  test('gets no verdict if its drawing was not traced', async () => {
    const { limit, remarks } = summarise(await examined(viewApp(60, undefined, { hasSlices: false })));
    expect(limit.verdict).toBe('unknown');
    expect(remarks[0]).toContain('gfx and view');
  });

  test.each([true, false])(
    'has a slow stretch only where frames are late (timeline: %s)',
    async (hasTimeline) => {
      const withUi = (ui) => examined(viewApp(150, (frame) => (frame > 100 ? { ui } : {}), { hasTimeline }));
      expect(stretchesOf(await withUi(9))).toEqual([]);
      expect(stretchesOf(await withUi(20))).toMatchObject([{ first: 101, last: 150 }]);
    },
  );
});
