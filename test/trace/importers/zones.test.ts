import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { examine } from '../../../server/trace/checks/examine';
import { StopReason } from '../../../server/trace/model/trace';
import { outline } from '../outline';
import { importBytes, openFixture } from '../traces';
import { u8, u32, u64, ZonesWriter } from '../zones-writer';

const MS = 1e6;
const stored = (name) => readFileSync(resolve(import.meta.dirname, '../../fixtures/recordings', name));
const open = (name) => importBytes(stored(name));
const gpuLines = async (writer) => outline(await importBytes(writer.finish()))['gpu queue'];

/** A table's rows, with names in place of numbers. */
function rows(trace, { length, ...columns }) {
  const cell = (name, value) =>
    ({ thread: trace.threads[value]?.name, text: trace.strings[value], site: trace.sites[value] })[name] ??
    value;
  return Array.from({ length }, (_, row) =>
    Object.entries(columns).map(([name, column]) => cell(name, column[row])),
  );
}

describe("a recording and the file that Tracy's capture tool saved", () => {
  test('of one run agree in all that is kept', async () => {
    const contentOf = (trace) => ({
      program: trace.program,
      cpu: Object.fromEntries(
        trace.tracks
          .filter(({ kind }) => kind === 'cpu')
          .map(({ name, detail, zones: { detail: details, ...zones } }) => [
            `${name} ${detail}`,
            [
              rows(trace, zones),
              Array.from(details, (row) => {
                const { name: label, text, color } = trace.details;
                return [trace.strings[label[row]], trace.strings[text[row]], color[row]];
              }),
            ],
          ]),
      ),
      gpu: [
        trace.tracks[0].name,
        trace.tracks[0].detail,
        trace.tracks[0].submits.start,
        trace.tracks[0].submits.end,
      ],
      gpuSites: Array.from(trace.tracks[0].zones.site, (site) => trace.sites[site]),
      frameSets: trace.frameSets,
      messages: rows(trace, trace.messages),
      plots: trace.plots,
      locks: Object.fromEntries(
        trace.locks.map((lock) => [lock.name, { ...lock, events: rows(trace, lock.events) }]),
      ),
      pools: Object.fromEntries(trace.memoryPools.map(({ name, allocations }) => [name, allocations])),
    });
    const [ours, tracys] = [await open('parity.zones'), await open('parity.tracy')];
    expect(contentOf(ours)).toEqual(contentOf(tracys));
    expect([ours.messages.length, ours.locks.length, ours.memoryPools.length]).toEqual([8, 2, 2]);
    // Tracy rounds ticks beyond 2^53.
    for (const side of ['start', 'end'])
      tracys.tracks[0].zones[side].forEach((ns, zone) =>
        expect(ours.tracks[0].zones[side][zone]).toBeCloseTo(ns, -2),
      );
  });

  test('of an on-demand program with fibers have the same zones and frame numbers', async () => {
    const contentOf = (trace) => ({
      tracks: trace.tracks.map(({ name, zones }) => [
        name,
        Array.from(zones.site, (site) => `${trace.sites[site].name}:${trace.sites[site].line}`),
      ]),
      frames: trace.frameSets.map(({ firstNumber, frames }) => [firstNumber, frames.partial]),
      fiberRuns: trace.threadRuns.stopReason,
    });
    expect(contentOf(await open('ondemand-fibers.zones'))).toEqual(
      contentOf(await openFixture('ondemand-fibers-0.13.1')),
    );
  });
});

test.each(['0.10', '0.11.0', '0.11.1', '0.12.2', '0.13.1', '0.14.0', '0.14.0-on-demand'])(
  'a recording of Tracy %s opens whole',
  async (release) => {
    const trace = await open(`${release}.zones`);
    const names = (track) => Array.from(track.zones.site, (site) => trace.sites[site].name).join(' ');
    expect(trace.tracks.map((track) => `${track.name}: ${names(track)}`)).toEqual([
      'direct queue: scene shadows scene shadows scene shadows',
      'Main thread: render transient render transient render transient',
      'streaming fiber: load',
    ]);
    const [{ zones }, , { zones: fiber }] = trace.tracks;
    expect(Array.from(zones.end, (end, zone) => (end - zones.start[zone]) / MS)).toEqual([5, 2, 5, 2, 5, 2]);
    expect(fiber.end[0] - fiber.start[0]).toSatisfy((ns) => ns > 0.09 * MS && ns < 50 * MS);
    expect(Array.from(trace.messages.text, (text) => trace.strings[text])).toEqual(
      expect.arrayContaining(['a literal message', 'm'.repeat(300)]),
    );
    expect([...trace.plots.find(({ name }) => name === 'draw calls').points.value]).toEqual([100, 101, 102]);
    expect(trace.locks.at(-1)).toMatchObject({ name: 'queue lock', events: { length: 9 } });
    expect(trace.frameSets.map(({ name }) => name)).toEqual(['Frames', 'physics']);
    expect(examine(trace).findings).toEqual([]);
  },
);

describe('a recording that is cut short', () => {
  test('keeps more the later it is cut, and says so', async () => {
    const bytes = stored('parity.zones');
    let kept = 0;
    for (let length = 1300; length < bytes.length; length += 97) {
      const trace = await importBytes(bytes.subarray(0, length));
      const count = trace.tracks.reduce((sum, { zones }) => sum + zones.length, 0);
      expect(count).toBeGreaterThanOrEqual(kept);
      expect(examine(trace).findings.map(({ check }) => check)).toContain('truncated-capture');
      kept = count;
    }
    expect(kept).toBe(24);
  });

  test('says which names never arrived, and keeps their zones apart', async () => {
    const trace = await importBytes(
      new ZonesWriter().on(7).begin('a', 1).end(2).begin('b', 3).end(5).finish({ killed: true }),
    );
    expect(outline(trace)).toEqual({
      'cpu Thread 7': ['(name missing, 0x1000) 1..2', '(name missing, 0x2000) 3..5'],
    });
    expect(trace.notes.remarks).toEqual([expect.stringContaining('2 names are missing')]);
  });

  test('by an event that breaks the protocol keeps what came before', async () => {
    const trace = await importBytes(
      new ZonesWriter().on(1).begin('a', 1).end(2).event('ZoneBeginAllocSrcLoc', u64(1)).finish(),
    );
    expect(trace.tracks[0].zones.length).toBe(1);
    expect(trace.notes.cutShort).toContain('a zone has no source location');
  });
});

test('times are exact on a machine whose clock is beyond 2^53', async () => {
  const writer = new ZonesWriter({ origin: 2n ** 60n + 1n })
    .on(1)
    .begin('a', 3)
    .on(2)
    .begin('b', 4)
    .end(5)
    .on(1)
    .end(7);
  expect(outline(await importBytes(writer.finish()))).toEqual({
    'cpu thread 1': ['a 3..7'],
    'cpu thread 2': ['b 4..5'],
  });
});

test('a CPU zone of the C API that skips its end leaves the zone around it whole', async () => {
  const writer = new ZonesWriter()
    .on(1)
    .begin('frame', 1)
    .event('ZoneValidation', u32(9))
    .begin('leak', 2)
    .end(5)
    .end(6);
  const trace = await importBytes(writer.finish());
  expect(outline(trace)['cpu thread 1']).toEqual(['frame 1..5', '  leak 2..open']);
  expect([...trace.strayEnds.time]).toEqual([6]);
});

test('context switches become runs and slices, and samples between them keep the time', async () => {
  const writer = new ZonesWriter().on(1).begin('a', 1).end(90);
  const at = (ns) => writer.step('scheduler', ns);
  const change = (ns, from, to) =>
    writer.event('ContextSwitch', at(ns), u32(from), u32(to), u8(2), u8(100), u8(104), Buffer.alloc(3));
  writer.event('ThreadWakeup', at(10), u32(1), u8(3), Buffer.alloc(2));
  change(20, 0, 1).event('CallstackSample', at(25), u32(1));
  const trace = await importBytes(change(40, 1, 77).finish());
  expect(rows(trace, trace.threadRuns)).toEqual([['thread 1', 10, 3, 20, 40, 2, StopReason.waiting]]);
  expect(rows(trace, trace.cpuSlices)).toEqual([
    [2, 20, 40, 'thread 1'],
    [2, 40, NaN, 'Thread 77'],
  ]);
  expect(trace.notes.skipped).toEqual(new Map([['call stack samples', 1]]));
});

describe('GPU timestamps', () => {
  const pass = (writer, ms, api?) =>
    writer.half({ name: 'pass', ns: ms * MS, query: 0, api }).half({ ns: ms * MS + 1, query: 1, api });
  const times = (writer, ms) => writer.timestamp(0, (ms + 1) * MS).timestamp(1, (ms + 3) * MS);
  const line = (ms) => `pass ${(ms + 1) * MS}..${(ms + 3) * MS}`;

  test.each([
    [36, 1],
    [30, 10],
  ])('go on where a counter of %i bits wraps, in any order', async (bits, period) => {
    const ticks = (ms) => (2 ** bits + ((ms - 12) * MS) / period) % 2 ** bits;
    const writer = new ZonesWriter().context({ ticks: ticks(0), period });
    for (const ms of [0, 10, 20])
      pass(writer, ms)
        .timestamp(1, ticks(ms + 3))
        .timestamp(0, ticks(ms + 1));
    expect(await gpuLines(writer)).toEqual([0, 10, 20].map(line));
  });

  test('follow a new synchronisation', async () => {
    const writer = pass(new ZonesWriter().context({ ticks: 5e9 }), 10);
    writer.event('GpuTimeSync', u64(0), writer.time(10 * MS), u8(0));
    expect(await gpuLines(times(writer, 0))).toEqual([line(10)]);
  });

  test('may overtake their zone, and even their context', async () => {
    const writer = times(times(new ZonesWriter(), 0), 10).context();
    expect(await gpuLines(pass(pass(writer, 0, 'opengl'), 10, 'opengl'))).toEqual([0, 10].map(line));
  });

  test('that never come do not shift the later uses of their query', async () => {
    const writer = times(pass(new ZonesWriter().context(), 0), 0);
    times(pass(pass(writer, 10), 20), 20);
    expect(await gpuLines(writer)).toEqual([line(0), expect.stringContaining('pass 10000000..'), line(20)]);
  });

  test('of zones from before an on-demand connection are passed over', async () => {
    const writer = times(new ZonesWriter({ connectedNs: 5 * MS }).context(), 0);
    const trace = await importBytes(pass(times(pass(writer, 10), 10), 20).finish());
    expect(outline(trace)['gpu queue'][0]).toBe(line(10));
    expect(trace.notes.skipped.get('GPU timestamps of no zone')).toBe(2);
  });
});
