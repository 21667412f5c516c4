import { readFileSync } from 'node:fs';
import { encode } from 'cbor-x/index-no-eval';
import { describe, expect, test } from 'vitest';
import { ZoneFlag } from '../../../server/protocol/capture';
import { DEFAULT_LIMITS } from '../../../server/trace/model/limits';
import { importBytes } from '../traces';
import { expectedOf, expectTimer, unrealFixture, zonesOf } from '../unreal-files';
import { uint, UtraceWriter, varints } from '../utrace-writer';

const [legacy, queues] = ['legacy-clamp', 'queues'].map((name) => {
  const path = unrealFixture(`${name}.utrace`);
  return { name, bytes: readFileSync(path), expected: expectedOf(path) };
});
const cbor = (...values) => Buffer.concat(values.map((value) => encode(value)));
const read = (writer) => importBytes(writer.bytes());
const spans = (trace, track) => zonesOf(trace, track).map(({ name, start, end }) => [name, start, end]);

function framesOf(trace, setName) {
  const { firstNumber, frames } = trace.frameSets.find(({ name }) => name === setName);
  return Array.from(frames.start, (start, row) => [firstNumber + row, start, frames.end[row] - start]);
}

describe.each([legacy, queues])('$name', ({ bytes, expected }) => {
  test('has the planted timers, frames and bookmark', async () => {
    const trace = await importBytes(bytes);
    for (const timer of expected.cpuTimers) expectTimer(trace, timer.thread, 'cpu', timer);
    for (const timer of expected.gpuTimers)
      expectTimer(trace, expected.gpuQueues[timer.queue]?.name ?? 'GPU', 'gpu', timer);
    expect(trace.frameSets.slice(0, 2).map(({ name, frames }) => [name, frames.length])).toEqual([
      ['Game Frames', expected.frameCounts.game],
      ['Rendering Frames', expected.frameCounts.render],
    ]);
    expect([...trace.messages.time]).toEqual([expected.bookmarks[0].timeNs]);
    expect(trace.strings[trace.messages.text[0]]).toBe('SpikeStart (DemoWorld.cpp:57)');
    expect(trace.notes.remarks).toEqual([expect.stringContaining('untested')]);
    expect(trace.notes.cutShort).toBeUndefined();
  });

  test('cut short, keeps what came before', async () => {
    const trace = await importBytes(bytes.subarray(0, Math.floor(0.8 * bytes.length)));
    expect(trace.notes.cutShort).toMatch(/^in the packet at byte \d/);
    expect(zonesOf(trace, 'GameThread')[0]).toEqual(zonesOf(await importBytes(bytes), 'GameThread')[0]);
  });
});

describe('the legacy GPU channel', () => {
  test('frames behind a spike keep their durations, and are moved', async () => {
    const trace = await importBytes(legacy.bytes);
    const { gpuFrames } = legacy.expected;
    expect(framesOf(trace, 'GPU Frames')).toEqual(
      gpuFrames.map((each) => [each.frame, each.shiftedStartNs, each.durationNs]),
    );
    expect(trace.notes.shiftedFrames).toEqual(
      gpuFrames
        .map(({ startNs, shiftedStartNs }) => ({ startNs: shiftedStartNs, byNs: shiftedStartNs - startNs }))
        .filter(({ byNs }) => byNs > 0),
    );
  });

  test('a second GPU has a track, and a missing frame keeps its number', async () => {
    const writer = new UtraceWriter({ startCycle: 0n });
    const Data = Buffer.concat([varints(1), uint(9, 4), varints(2 << 1)]);
    for (const number of [7, 5])
      writer.event(2, 'GpuProfiler.Frame2', {
        CalibrationBias: 0n,
        TimestampBase: BigInt(10 * number),
        RenderingFrameNumber: number,
        Data,
      });
    expect(framesOf(await read(writer), 'GPU2 Frames')).toEqual([
      [5, 50_000, 2000],
      [6, 70_000, 0],
      [7, 70_000, 2000],
    ]);
  });
});

describe('GPU queues', () => {
  test('have their frames, work, waits and formatted names', async () => {
    const trace = await importBytes(queues.bytes);
    const { gpuFrames, gpuQueues, renderedNameSamples } = queues.expected;
    expect(framesOf(trace, 'GPU0-Graphics0 Frames')).toEqual(
      gpuFrames.map((each) => [each.frame, each.startNs, each.durationNs]),
    );
    for (const { name, workCount, workNs } of gpuQueues)
      expectTimer(trace, `${name} activity`, 'async', {
        name: 'GPU work',
        count: workCount,
        totalNs: workNs,
      });
    expectTimer(trace, 'GPU0-Graphics0 activity', 'async', {
      name: 'GPU wait',
      count: 12,
      totalNs: gpuQueues[0].waitNs,
    });
    const labels = gpuQueues.flatMap(({ name }) => zonesOf(trace, name).map(({ label }) => label));
    expect(labels).toEqual(expect.arrayContaining(renderedNameSamples));
    expect(trace.notes.shiftedFrames).toEqual([]);
  });

  const QueueId = 0x020100;
  const begin = (time, Metadata = cbor()) => [
    'GpuProfiler.EventBeginBreadcrumb',
    { SpecId: 1, QueueId, GPUTimestampTOP: time, Metadata },
  ];
  const end = (time) => ['GpuProfiler.EventEndBreadcrumb', { QueueId, GPUTimestampBOP: time }];
  const withSpec = (StaticName, NameFormat) =>
    new UtraceWriter()
      .important('GpuProfiler.QueueSpec', { QueueId, TypeString: 'Copy' })
      .important('GpuProfiler.EventBreadcrumbSpec', { SpecId: 1, StaticName, NameFormat });

  test('events of several threads are merged by a serial that wraps', async () => {
    const writer = withSpec('a', '')
      .event(3, ...end(1020n), 0)
      .event(2, ...begin(1010n), 0xffffff);
    expect(spans(await read(writer), 'GPU1-Copy2')).toEqual([['a', 10, 20]]);
  });

  test('an unknown time and an end before its begin are marked', async () => {
    const writer = withSpec('a', '');
    for (const event of [begin(1010n), end(0n), begin(1030n), end(1020n)]) writer.event(2, ...event);
    expect(zonesOf(await read(writer), 'GPU1-Copy2').map(({ flags }) => flags)).toEqual([
      ZoneFlag.unresolved,
      ZoneFlag.impossible,
    ]);
  });

  test('draws add up within a frame', async () => {
    const writer = withSpec('a', '')
      .event(2, ...begin(1010n))
      .event(2, ...end(1020n));
    for (const NumDraws of [3, 4])
      writer.event(2, 'GpuProfiler.EventStats', { QueueId, NumDraws, NumPrimitives: 0 });
    const { plots } = await read(
      writer.event(2, 'GpuProfiler.EventFrameBoundary', { QueueId, FrameNumber: 1 }),
    );
    expect(plots.map(({ name, points }) => [name, ...points.value])).toEqual([['GPU1-Copy2 draws', 7]]);
  });

  test.each([
    ['', 'Mip %02d of %s', [3, 'sky'], 'Mip %02d of %s', 'Mip 03 of sky'],
    ['Blur', '%.1f%% %llx %d', [0.25, 255], 'Blur', 'Blur 0.3% ff %d'],
  ])('names %j with the format %j', async (staticName, format, values, name, label) => {
    const trace = await read(withSpec(staticName, format).event(2, ...begin(1010n, cbor(...values))));
    expect(zonesOf(trace, 'GPU1-Copy2')).toMatchObject([{ name, label }]);
  });
});

describe('CPU timers', () => {
  const withTimer = (options) =>
    new UtraceWriter(options).important('CpuProfiler.EventSpec', { Id: 1, Name: 'a' });
  const batch = (version, ...numbers) => [`CpuProfiler.EventBatch${version}`, { Data: varints(...numbers) }];
  const oneZone = batch('V2', (1010 << 2) | 1, 1, 5 << 2);

  test.each([5, 6, 7])('protocol %i, with the first kind of batch', async (protocol) => {
    const writer = withTimer({ protocol }).event(2, ...batch('', (1010 << 1) | 1, 1, 5 << 1));
    expect(spans(await read(writer), 'Thread 2')).toEqual([['a', 10, 15]]);
  });

  test('cycles beyond 53 bits stay exact', async () => {
    const startCycle = 2n ** 60n + 1n;
    const writer = withTimer({ startCycle }).event(2, ...batch('V2', ((startCycle + 3n) << 2n) | 1n, 1));
    writer.event(2, ...batch('V2', (startCycle + 8n) << 2n));
    expect(spans(await read(writer), 'Thread 2')).toEqual([['a', 3, 8]]);
  });

  test('metadata labels one use of a timer', async () => {
    const writer = new UtraceWriter()
      .important('CpuProfiler.MetadataSpec', {
        Id: 4,
        Name: 'Load',
        NameFormat: '%s',
        FieldNames: cbor('Asset'),
      })
      .event(2, 'CpuProfiler.Metadata', { Id: 6, SpecId: 4, Metadata: cbor('Rock') })
      .event(2, ...batch('V3', (1010 << 2) | 1, (6 << 1) | 1, 5 << 2));
    expect(zonesOf(await read(writer), 'Thread 2')).toMatchObject([
      { name: 'Load', label: 'Load Rock', text: 'Asset: Rock' },
    ]);
  });

  test("a coroutine's zones stop while it is suspended", async () => {
    const writer = withTimer().event(
      2,
      ...batch('V3', (1010 << 2) | 1, 2, (5 << 2) | 2, 1, (5 << 2) | 3, 99, 1, 5 << 2),
    );
    expect(spans(await read(writer), 'Thread 2')).toEqual([
      ['a', 10, 15],
      ['Resumed coroutine', 20, 25],
    ]);
  });

  test('a late name, timed markers and debug trailers are understood', async () => {
    const writer = withTimer().packet(2 | 0x4000, [6 << 1, ...uint(1, 8), 9 << 1, ...uint(1, 7)], uint(0, 8));
    writer.event(2, ...oneZone).event(0x3ffe, '$Trace.ThreadInfo', { ThreadId: 2, Name: 'Late' });
    expect(spans(await read(writer), 'Late')).toEqual([['a', 10, 15]]);
  });

  test('an unknown event ends its thread alone', async () => {
    const trace = await read(
      withTimer()
        .packet(2, [99 << 1])
        .event(2, ...oneZone)
        .event(3, ...oneZone),
    );
    expect(trace.tracks.map(({ name }) => name)).toEqual(['Thread 3']);
    expect(trace.notes.remarks[1]).toContain('Thread 2 has an event that is damaged or unknown');
  });

  test('an event without a field that is needed is passed over', async () => {
    const trace = await read(
      withTimer()
        .event(2, 'Misc.BeginFrame', { FrameType: 0 })
        .event(2, ...oneZone),
    );
    expect(trace.notes.remarks[1]).toBe('Its Misc.BeginFrame events have no Cycle, and were passed over.');
    expect(spans(trace, 'Thread 2')).toHaveLength(1);
  });
});

describe('bad input', () => {
  test.each([
    [Buffer.from('TRC2....'), 'big-endian'],
    [legacy.bytes.subarray(0, 20), 'the file ends in its header'],
    [legacy.bytes.subarray(0, 52), 'the file ends before its first event'],
    [new UtraceWriter({ protocol: 4 }).bytes(), 'has protocol 4'],
    [new UtraceWriter({ protocol: 8 }).bytes(), 'has protocol 8'],
    [Buffer.from('ECRT\x04\x07\x01\0\0\0'), 'damaged in the packet at byte 6: a packet claims a length of 1'],
    [new UtraceWriter().packet(0x8002, [9, 0, 0x10, 1]).bytes(), 'its LZ4 block'],
    [
      new UtraceWriter().event(2, 'CpuProfiler.EventBatchV2', { Data: varints(1) }).bytes(),
      'CPU timers ends too early',
    ],
  ])('names the cause (%#)', async (bytes, message) => {
    await expect(importBytes(bytes)).rejects.toThrow(message);
  });

  test('the limit of zones holds', async () => {
    await expect(importBytes(queues.bytes, { limits: { ...DEFAULT_LIMITS, zones: 10 } })).rejects.toThrow(
      'more zones',
    );
  });
});
