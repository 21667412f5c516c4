import { describe, expect, test } from 'vitest';
import { Severity } from '../../../server/trace/model/trace';
import {
  begin,
  double,
  end,
  fixed64,
  messagesOf,
  outline,
  pftrace,
  slice,
  snapshot,
  textOf,
  threadTrack,
} from '../perfetto-files';
import { importBytes } from '../traces';

const read = (...packets) => importBytes(pftrace(...packets));
const main = threadTrack(1, 10, 'main');
const plotsOf = ({ plots }) => plots.map(({ name, unit, points }) => [name, unit, [...points.value]]);
const stage = (time, duration, name, more = {}) => ({ 8: time, 53: { 2: duration, 17: name, ...more } });

describe('track events', () => {
  test('are paired in order of time, whatever the order of the file', async () => {
    const trace = await read(main, slice(120, 130, 1, 'inner'), end(200, 1), begin(100, 1, 'outer'));
    expect(outline(trace)).toEqual({ 'cpu main': ['outer 0-100', ' inner 20-30'] });
  });

  test('with a timestamp of zero do not stretch a capture that was made long after boot', async () => {
    const hours = 5 * 3600e9;
    const zones = [0, 1, 2, 3, 4, 5].map((at) => slice(hours + at * 100, hours + at * 100 + 50, 1, 'work'));
    const trace = await read(main, ...zones, slice(0, 0, 1, 'lost'));
    expect(Math.max(...trace.tracks[0].zones.end)).toBe(550);
  });

  test('take names and tracks from their own sequence, until it is cleared', async () => {
    const state = (id, track, name) => ({
      10: id,
      13: 1,
      59: { 11: { 11: track } },
      12: { 2: { 1: 1, 2: name } },
    });
    const zone = (id, time) => [
      { 10: id, 13: 2, 8: time, 11: { 9: 1, 10: 1 } },
      { 10: id, 13: 2, 8: time + 5, 11: { 9: 2 } },
    ];
    const trace = await read(
      main,
      threadTrack(2, 11, 'worker'),
      state(1, 1, 'a'),
      state(2, 2, 'b'),
      zone(1, 0),
      zone(2, 10),
      { 13: 1 },
      zone(1, 20),
    );
    expect(outline(trace)).toEqual({
      'cpu main': ['a 0-5'],
      'cpu worker': ['b 10-15'],
      'cpu Default track': ['(unnamed) 20-25'],
    });
  });

  test("that name no track are of their sequence's thread, which the system may name", async () => {
    const untracked = (id, time) => [
      { 10: id, 13: 1, 60: { 1: id, 4: { 1: 1, 2: id } } },
      { 10: id, 8: time, 11: { 9: 1, 23: 'a' } },
      { 10: id, 8: time + 10, 11: { 9: 2 } },
    ];
    const tree = { 2: { 2: { 1: 2, 2: 'RenderThread', 3: 1 } } };
    expect(outline(await read(untracked(1, 0), untracked(2, 5), slice(20, 21, 0, 'global'), tree))).toEqual({
      'cpu Thread 1': ['a 0-10'],
      'cpu RenderThread': ['a 5-15'],
      'cpu Default track': ['global 20-21'],
    });
  });

  test('are counted and left out while their state is lost', async () => {
    const needy = (time) => slice(time, time + 1, 1, 'a').map((packet) => ({ ...packet, 13: 2 }));
    const trace = await read(main, needy(0), { 13: 1 }, needy(10), { 42: 1 }, needy(20));
    expect(outline(trace)).toEqual({ 'cpu main': ['a 0-1'] });
    expect([...trace.notes.skipped.values()]).toEqual([4]);
  });

  test('keep apart ids that differ only in the last of 64 bits', async () => {
    const [a, b] = [2n ** 64n - 1n, 2n ** 64n - 2n];
    const trace = await read(
      [threadTrack(a, 1, 'a'), threadTrack(b, 2, 'b')],
      slice(0, 5, a, 'first', { 47: fixed64(a) }),
      slice(10, 15, a, 'second', { 47: fixed64(b) }),
      slice(20, 25, b, 'task', { 48: fixed64(a) }),
    );
    expect(Object.keys(outline(trace))).toEqual(['cpu a', 'cpu b']);
    expect([...trace.tracks[1].submits.start]).toEqual([0]);
  });

  test('may use the id of a flow again once that has ended', async () => {
    const trace = await read(
      main,
      slice(0, 1, 1, 'post', { 47: fixed64(1n) }),
      slice(2, 3, 1, 'run', { 48: fixed64(1n) }),
      slice(4, 5, 1, 'post', { 47: fixed64(1n) }),
    );
    expect([...trace.tracks[0].submits.start]).toEqual([NaN, 0, NaN]);
  });

  test('have a source location inline, interned, or as where their task was posted', async () => {
    const trace = await read(
      [main, { 12: { 4: { 1: 7, 2: 'b.cc', 3: 'Post', 4: 2 } } }],
      slice(0, 1, 1, 'inline', { 33: { 2: 'a.cc', 4: 1 } }),
      slice(2, 3, 1, 'interned', { 34: 7 }),
      slice(4, 5, 1, 'task', { 5: { 1: 7 } }),
    );
    expect(trace.sites.map(({ file, line }) => `${file}:${line}`)).toEqual(['a.cc:1', 'b.cc:2', 'b.cc:2']);
  });

  test("have the annotations of both ends as the section's text", async () => {
    const annotations = [
      { 1: 1, 3: 2n ** 64n - 1n },
      { 10: 'signed', 4: -3 },
      { 10: 'pointer', 7: 255 },
      {
        10: 'state',
        11: [
          { 10: 'on', 2: 0 },
          { 10: 'sizes', 12: [{ 5: double(0.5) }, { 17: 4 }] },
        ],
      },
      { 10: 'older', 8: { 2: 'key', 3: { 8: 'value' } } },
    ];
    const interned = { 12: { 3: { 1: 1, 2: 'id' }, 29: { 1: 4, 2: 'größe' } } };
    const trace = await read(
      main,
      interned,
      begin(0, 1, 'a', { 4: annotations }),
      end(1, 1, { 4: { 10: 'result', 6: 'ok' } }),
    );
    expect(textOf(trace, 0, 0).split('\n')).toEqual([
      'id: 18446744073709551615',
      'signed: -3',
      'pointer: 0xff',
      'state: {on: false, sizes: [0.5, größe]}',
      'older: {key: value}',
      'result: ok',
    ]);
  });

  test('become messages if they are instants or logs', async () => {
    const trace = await read(
      main,
      { 8: 1, 11: { 9: 3, 11: 1, 23: 'vsync', 4: { 10: 'n', 3: 2 } } },
      { 8: 2, 12: { 20: { 1: 1, 2: 'device lost' } }, 11: { 9: 3, 11: 1, 23: 'Log', 21: { 2: 1, 3: 6 } } },
      { 8: 3, 63: { 1: 4, 2: 'driver', 3: 'slow path' } },
    );
    expect(messagesOf(trace)).toEqual(['vsync (n: 2)', 'device lost', 'driver: slow path']);
    expect([...trace.messages.severity]).toEqual([Severity.info, Severity.error, Severity.warning]);
  });

  test('on tracks without a name share one, and nest only within their own', async () => {
    const trace = await read(
      [{ 60: { 1: 5 } }, { 60: { 1: 6 } }],
      slice(0, 50, 5, 'load'),
      slice(10, 20, 6, 'load'),
      slice(30, 40, 5, 'parse'),
    );
    expect(outline(trace)).toEqual({ 'async load': ['load 0-50', ' parse 30-40', 'load 10-20'] });
  });

  test.each([
    ['a kernel of rocprofv3', [{ 60: { 1: 5, 2: 'STREAM ["1"]' } }], { 22: 'kernel_dispatch' }, 'gpu'],
    [
      'a child of a track named GPU',
      [{ 60: { 1: 4, 2: 'GPU 0' } }, { 60: { 1: 5, 5: 4, 2: 'Copy' } }],
      {},
      'gpu',
    ],
    ['a thread that talks to the GPU', [threadTrack(5, 1, 'GPU upload')], {}, 'cpu'],
    [
      "Chromium's GPU process",
      [{ 60: { 1: 4, 6: {} } }, { 60: { 1: 5, 2: 'gpu::Scheduler' } }],
      { 22: 'gpu' },
      'async',
    ],
    ["Chromium's timer queries", [{ 60: { 1: 4, 6: {} } }], { 22: 'disabled-by-default-gpu.device' }, 'gpu'],
    ['a track that is its own parent', [{ 60: { 1: 5, 5: 5, 2: 'Loop' } }], {}, 'cpu'],
  ])('have the right kind for %s', async (_, descriptors, more, kind) => {
    expect((await read(descriptors, slice(0, 1, 5, 'work', more))).sites[0].kind).toBe(kind);
  });
});

describe('legacy events', () => {
  const defaults = [main, { 59: { 11: { 11: 1 } } }];
  const legacy = (time, phase, fields, more = {}) => ({
    8: time,
    11: { 11: 0, 6: { 2: phase.charCodeAt(0), ...fields }, ...more },
  });

  test("land on their sequence's thread", async () => {
    const trace = await read(
      defaults,
      legacy(0, 'B', {}, { 23: 'a' }),
      legacy(1000, 'X', { 3: 2 }, { 23: 'b' }),
      legacy(5000, 'E', {}),
    );
    expect(outline(trace)).toEqual({ 'cpu main': ['a 0-5000', ' b 1000-3000'] });
  });

  test('pair by category and id if they are async', async () => {
    const trace = await read(
      defaults,
      [
        legacy(0, 'b', { 6: 1 }, { 22: 'net', 23: 'get' }),
        legacy(1, 'S', { 6: 1 }, { 22: 'disk', 23: 'read' }),
      ],
      [legacy(2, 'e', { 6: 1 }, { 22: 'net' }), legacy(3, 'F', { 6: 1 }, { 22: 'disk', 23: 'other' })],
    );
    expect(outline(trace)).toEqual({ 'async get': ['get 0-2'], 'async read': ['read 1-3'] });
  });

  test('that share an id close the zone that they name', async () => {
    const half = (time, phase, name) => legacy(time, phase, { 6: 1 }, { 23: name });
    const trace = await read(
      defaults,
      half(0, 'S', 'a'),
      half(1, 'S', 'b'),
      half(5, 'F', 'a'),
      half(9, 'F', 'b'),
    );
    expect(
      Object.values(outline(trace))
        .flat()
        .map((line) => line.trim()),
    ).toEqual(['a 0-5', 'b 1-9']);
  });

  test('name their thread and process', async () => {
    const metadata = (what, name) => legacy(0, 'M', {}, { 23: what, 4: { 10: 'name', 6: name } });
    const trace = await read(
      defaults,
      metadata('thread_name', 'Render'),
      metadata('process_name', 'game'),
      legacy(0, 'X', { 3: 1 }),
    );
    expect([trace.tracks[0].name, trace.program]).toEqual(['Render', 'game']);
  });

  test('carry flows, alone or on a zone', async () => {
    const trace = await read(
      defaults,
      [legacy(0, 'X', { 3: 1, 8: 9, 13: 2 }), legacy(500, 's', { 6: 4 })],
      [legacy(2000, 'X', { 3: 1, 8: 9, 13: 1 }), legacy(3500, 'f', { 6: 4 }), legacy(4000, 'X', { 3: 1 })],
    );
    expect([...trace.tracks[0].submits.start]).toEqual([NaN, 0, 500]);
  });

  test('count microseconds from a thread descriptor in the oldest form', async () => {
    const delta = (us, phase) => ({ 11: { 1: us, 23: 'a', 6: { 2: phase.charCodeAt(0) } } });
    const trace = await read({ 44: { 1: 1, 2: 2, 5: 'old', 6: 1000 } }, delta(1, 'B'), delta(4, 'E'));
    expect(outline(trace)).toEqual({ 'cpu old': ['a 0-4000'] });
  });
});

describe('clocks', () => {
  test('that are incremental move with every packet, and not with one on another clock', async () => {
    const trace = await read(
      { ...snapshot([6, 5_000_000], [64, 70, { 3: 1, 4: 1000 }]), 59: { 58: 64 } },
      { ...main, 8: 1 },
      slice(5_000_000, 5_000_500, 1, 'absolute').map((packet) => ({ ...packet, 58: 6 })),
      slice(2, 4, 1, 'deltas'),
    );
    expect(outline(trace)['cpu main']).toEqual(['absolute 0-500', 'deltas 3000-7000']);
  });

  test('lose no nanosecond of an epoch time', async () => {
    const epoch = 1_798_198_969_836_917_147n;
    expect(outline(await read(main, slice(epoch, epoch + 1n, 1, 'a')))).toEqual({ 'cpu main': ['a 0-1'] });
  });

  test('go by the latest snapshot before a stage, through other clocks, wherever it is in the file', async () => {
    const onGpuClock = (time, name) => ({ ...stage(time, 1, name), 58: 200 });
    const trace = await read(
      [main, snapshot([6, 1000], [3, 0]), ...slice(1000, 1001, 1, 'cpu')],
      [onGpuClock(60, 'early'), onGpuClock(160, 'late')],
      [snapshot([3, 0], [200, 50]), snapshot([3, 300], [200, 150])],
    );
    expect(outline(trace)['gpu Queue 0']).toEqual(['early 10-11', 'late 310-311']);
    expect(trace.notes.remarks).toEqual([]);
  });

  test('get a remark if nothing relates them', async () => {
    const trace = await read(main, slice(0, 1, 1, 'cpu'), { ...stage(5, 1, 'gpu'), 58: 200 });
    expect(trace.notes.remarks).toEqual([expect.stringContaining('may not line up')]);
  });
});

describe('render stages', () => {
  test('nest by time, with interned names, older lists of names, or their own', async () => {
    const trace = await read(
      {
        12: {
          24: [
            { 1: 1, 2: 'graphics' },
            { 1: 2, 2: 'pass' },
          ],
          2: { 1: 1, 2: 'kernel' },
        },
      },
      { 53: { 7: { 2: { 1: 'older' }, 3: [{ 1: 'Binning' }, { 1: 'Render' }] } } },
      { 8: 5, 53: { 2: 5, 13: 1, 14: 2, 20: 1, 6: { 1: 'width', 2: '1920' } } },
      { 8: 0, 53: { 2: 20, 13: 1, 14: 2 } },
      { 8: 1, 53: { 2: 2, 3: 0, 4: 1 } },
      { 8: 2, 53: { 2: 2, 13: 8, 14: 9 } },
    );
    expect(outline(trace)).toEqual({
      'gpu graphics': ['pass 0-20', ' kernel 5-10'],
      'gpu older': ['Render 1-3'],
      'gpu Queue 8': ['Stage 9 2-4'],
    });
    expect(textOf(trace, 0, 1)).toBe('width: 1920');
  });

  test('know the call that submitted them', async () => {
    const trace = await read(
      [stage(100, 5, 'a', { 1: 7 }), stage(110, 5, 'b', { 10: 3 }), stage(120, 5, 'c', { 1: 8 })],
      [main, ...slice(0, 2, 1, 'launch', { 3000: { 1: 7 } })],
      { 8: 20, 65: { 2: { 1: 4, 2: 1, 3: 10, 6: 3 } } },
    );
    expect([...trace.tracks[0].submits.start]).toEqual([0, 20, NaN]);
    expect(outline(trace)['cpu main']).toEqual(['launch 0-2', 'vkQueueSubmit 20-24']);
  });
});

describe('the queues of render stages', () => {
  const headings = ({ tracks }) => tracks.map(({ name, detail, zones }) => [name, detail, zones.length]);

  test('stay apart if they share a name, interned or listed', async () => {
    const trace = await read(
      { 12: { 24: [1, 2].map((id) => ({ 1: id, 2: 'compute' })) } },
      { 53: { 7: { 2: [{ 1: 'copy' }, { 1: 'copy' }] } } },
      [stage(0, 50, 'a', { 13: 1 }), stage(10, 5, 'b', { 13: 2 }), stage(60, 5, 'a', { 13: 1 })],
      [stage(70, 50, 'c', { 3: 0 }), stage(80, 5, 'd', { 3: 1 })],
    );
    expect(headings(trace)).toEqual([
      ['compute', 'queue 1', 2],
      ['compute', 'queue 2', 1],
      ['copy', 'queue 0', 1],
      ['copy', 'queue 1', 1],
    ]);
  });

  test('take names from lists that come late, or in several packets', async () => {
    const listed = (time) => ({ 8: time, 53: { 2: 1, 3: 0, 4: 1 } });
    const trace = await read(
      listed(0),
      [{ 53: { 7: { 3: { 1: 'Binning' } } } }, { 53: { 7: { 3: { 1: 'Render' } } } }],
      [{ 53: { 7: { 2: { 1: 'graphics' } } } }, { 53: { 7: { 1: { 1: 42 } } } }],
      listed(5),
    );
    expect(outline(trace)).toEqual({ 'gpu graphics': ['Render 0-1', 'Render 5-6'] });
  });

  test('of another machine have its clocks, and a remark', async () => {
    const onMachine = (machine, ...packets) => packets.map((packet) => ({ ...packet, 98: machine }));
    const monotonic = (time) => ({ ...stage(time, 1, 'a'), 58: 3 });
    const trace = await read(
      onMachine(0, snapshot([6, 0], [3, 0]), monotonic(10)),
      onMachine(7, snapshot([6, 500], [3, 0]), monotonic(10)),
      monotonic(20),
    );
    expect(headings(trace)).toEqual([
      ['Queue 0', undefined, 2],
      ['Queue 0', 'machine 7', 1],
    ]);
    expect([...trace.tracks[0].zones.start]).toEqual([0, 10]);
    expect(trace.notes.remarks).toEqual([expect.stringContaining('may not line up')]);
  });
});

describe('a render stage', () => {
  const kinds = {
    12: {
      24: [
        { 1: 1, 2: 'queue' },
        { 1: 2, 2: 'Render' },
      ],
      23: [
        { 1: 5, 2: 100 },
        { 1: 6, 2: 200 },
      ],
    },
  };
  const render = (time, more) => ({ 8: time, 53: { 2: 5, 13: 1, 14: 2, 5: 5, ...more } });
  const naming = (time, type, handle, name, pid = 100) => ({
    8: time,
    65: { 1: { 1: pid, 3: type, 4: handle, 5: name } },
  });

  test("goes by its kernel's name, with the launch as its text", async () => {
    const kernels = [
      { 1: 1, 2: '_Z3addPf', 3: 'add(float*)', 4: 'sm_80', 5: { 1: 1, 4: 32 } },
      { 1: 2, 2: 'gemm' },
    ];
    const trace = await read(
      [kinds, { 12: { 1000: kernels, 1001: { 1: 1, 2: 'registers' } } }],
      render(0, { 19: 1, 21: { 1: { 1: 8, 2: 4, 3: 1 }, 2: { 1: 64 }, 3: { 2: 'waves', 5: double(1.5) } } }),
      [render(10, { 19: 2 }), render(20, { 19: 2, 17: 'attention' }), render(30, { 19: 9 })],
    );
    expect(outline(trace)['gpu queue']).toEqual([
      'add(float*) 0-5',
      'gemm 10-15',
      'attention 20-25',
      'Render 30-35',
    ]);
    expect(textOf(trace, 0, 0)).toBe(
      'architecture: sm_80\nregisters: 32\ngrid: 8 × 4 × 1\nworkgroup: 64\nwaves: 1.5',
    );
    expect(textOf(trace, 0, 2)).toBe('kernel: gemm');
  });

  test('goes by the name that its process had given its pass by then', async () => {
    const trace = await read(
      kinds,
      [100, 120, 140].map((time) => render(time, { 9: 16, 8: 16, 12: 17 })),
      [naming(130, 18, 16, 'Bloom'), naming(110, 18, 16, 'Shadow'), naming(115, 18, 16, 'Compose', 200)],
      naming(0, 24, 16, 'atlas'),
    );
    expect(outline(trace)['gpu queue']).toEqual([
      'Render 0-5',
      'Shadow (Render) 20-25',
      'Bloom (Render) 40-45',
    ]);
    expect(textOf(trace, 0, 1)).toBe('render pass: Shadow\nrender target: atlas\ncommand buffer: 0x11');
  });

  test("belongs to its own process's submit, also where it starts with its parent", async () => {
    const submit = (time, pid) => ({ 8: time, 65: { 2: { 1: 1, 2: pid, 3: pid, 6: 1 } } });
    const trace = await read(
      [kinds, submit(0, 100), submit(10, 200)],
      [
        render(50, { 10: 1, 2: 2 }),
        render(50, { 10: 1 }),
        render(60, { 10: 1, 5: 6 }),
        render(70, { 10: 1, 5: 9 }),
      ],
    );
    expect([...trace.tracks[0].submits.start]).toEqual([0, 0, 10, NaN]);
  });

  test('without a duration is a message, and no zone', async () => {
    const trace = await read(stage(0, 5, 'draw'), { 8: 9, 53: { 1: 2, 17: 'preempted' } });
    expect([outline(trace), messagesOf(trace)]).toEqual([{ 'gpu Queue 0': ['draw 0-5'] }, ['preempted']]);
  });
});

describe('counters', () => {
  const sample = (time, value, more) => ({ 8: time, 52: { 2: { 1: 1, 2: value }, ...more } });

  test.each([
    ['by default', {}, [7, 3, 3]],
    ['if they look backwards', { 11: 1 }, [7, 3, 3]],
    ['unless they look forwards', { 11: 2 }, [5, 7, 3]],
  ])('of the GPU tell of the time before each sample, %s', async (_, direction, values) => {
    const descriptor = { 1: { 1: 1, 2: 'Busy', ...direction } };
    const samples = (more) => [sample(30, 3, more), sample(10, 5, more), sample(20, 7, more)];
    for (const trace of [
      await read(samples(), { 52: { 1: descriptor } }),
      await read({ 12: { 47: { 1: 1, 2: descriptor } } }, samples({ 4: 1 })),
    ]) {
      expect(plotsOf(trace)).toEqual([['Busy', 'number', values]]);
      expect([...trace.plots[0].points.time]).toEqual([0, 10, 20]);
    }
  });

  test('of the GPU take their GPU from their descriptor, and their clock from a later snapshot', async () => {
    const trace = await read(
      [main, ...slice(1000, 1001, 1, 'cpu'), { 52: { 1: { 1: { 1: 1, 2: 'Busy', 7: 37, 8: 0 } }, 3: 1 } }],
      [{ ...sample(5, 1), 58: 200 }, snapshot([6, 1000], [200, 0])],
    );
    expect(plotsOf(trace)).toEqual([['Busy (GPU 1)', 'percent', [1]]]);
    expect([...trace.plots[0].points.time]).toEqual([5]);
  });

  test('without a value are counted, and not drawn as zero', async () => {
    const trace = await read(sample(0, 4), { 8: 1, 52: { 2: { 1: 1 } } }, { 8: 1, 11: { 9: 4, 11: 2 } });
    expect(plotsOf(trace)).toEqual([['GPU counter 1', 'number', [4]]]);
    expect([...trace.notes.skipped]).toEqual([['counter samples without a finite value', 2]]);
  });

  test('of the GPU may be interned, with ids of their own in each sequence', async () => {
    const producer = (sequence, gpu, name, value) => ({
      8: 0,
      10: sequence,
      12: { 47: { 1: 1, 2: { 1: { 1: 5, 2: name, 7: 37 } }, 3: gpu } },
      52: { 4: 1, 2: { 1: 5, 2: value } },
    });
    const trace = await read(
      producer(1, 0, 'Busy', 10),
      producer(2, 0, 'Stalled', 20),
      producer(3, 1, 'Busy', 30),
    );
    expect(plotsOf(trace)).toEqual([
      ['Busy', 'percent', [10]],
      ['Stalled', 'percent', [20]],
      ['Busy (GPU 1)', 'percent', [30]],
    ]);
  });

  test('of the GPU make a valid file alone, which starts at its first sample', async () => {
    const trace = await read(
      {
        8: 0,
        52: {
          1: {
            1: [
              { 1: 1, 2: 'Busy', 7: 37 },
              { 1: 2, 2: 'Read', 7: 7, 8: 22 },
            ],
          },
        },
      },
      {
        8: 9000,
        52: {
          2: [
            { 1: 1, 3: double(12.5) },
            { 1: 2, 2: 64 },
          ],
        },
      },
    );
    expect(plotsOf(trace)).toEqual([
      ['Busy', 'percent', [12.5]],
      ['Read', 'number', [64]],
    ]);
    expect([...trace.plots[0].points.time]).toEqual([0]);
  });

  test('on tracks are scaled and summed, also when they ride on a zone', async () => {
    const trace = await read(
      [main, { 60: { 1: 2, 2: 'Memory', 8: { 3: 3, 4: 1024, 5: 1 } } }, { 60: { 1: 3, 8: { 1: 1 } } }],
      { 8: 0, 11: { 9: 4, 11: 2, 30: 3 } },
      slice(1, 2, 1, 'a', { 31: [2, 3], 12: [-1, 500] }),
      { 8: 3, 11: { 23: 'Queue', 11: 1, 6: { 2: 'C'.charCodeAt(0) }, 4: { 10: 'depth', 4: 4 } } },
    );
    expect(plotsOf(trace)).toEqual([
      ['Memory', 'bytes', [3072, 2048]],
      ['Queue depth', 'number', [4]],
    ]);
    expect([...trace.notes.skipped]).toEqual([['samples of thread time and instruction counts', 1]]);
  });
});

test("Chromium's instants mark its frames, whose work is on the page's thread", async () => {
  const instant = (time, name) => ({ 8: time, 11: { 9: 3, 11: 2, 23: name, 22: 'devtools.timeline.frame' } });
  const { frameSets, threads } = await read(
    [threadTrack(1, 10, 'CrRendererMain'), threadTrack(2, 11, 'Compositor')],
    slice(0, 5, 1, 'RunTask'),
    [0, 16, 32, 64].map((time) => instant(time, 'DrawFrame')),
    instant(48, 'DroppedFrame'),
  );
  const [{ frames, thread, missedDeadlines }] = frameSets;
  expect([[...frames.end], threads[thread].name, [...missedDeadlines]]).toEqual([
    [16, 32, 64],
    'CrRendererMain',
    [3],
  ]);
});
