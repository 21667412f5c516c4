import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openCapture } from '../../../server/trace/importers/open-capture';
import { LockAction, Severity, StopReason } from '../../../server/trace/model/trace';
import { summarise } from '../../../server/trace/queries/statistics/summary';
import { hasSharedData, sharedData } from '../../shared-data';
import { fixtureFolder, importBytes, openFixture } from '../traces';
import { nestedPayload, pack, payloadOf } from '../tracy-files';

const capturesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.tracy'))
    .map((name) => join(folder, name));

const stored = (time) => (Number.isNaN(time) ? -1 : time);
const swapRedAndBlue = (color) => Buffer.from(Uint32Array.of(color).buffer).readUIntBE(0, 3);
const indexes = (table) => Array.from({ length: table.length }, (_, index) => index);
const sum = (values) => values.reduce((total, value) => total + value, 0);

function digest(rows, valuesOf) {
  let hash = 0;
  for (const row of rows)
    for (const value of valuesOf(row)) hash = (Math.imul(hash, 31) + (stored(value) >>> 0)) >>> 0;
  return hash;
}

/** Each zone's depth, and its times as the file has them. */
function recorded({ zones, suspects }) {
  const [start, end, depth] = [zones.start.slice(), zones.end.slice(), new Uint32Array(zones.length)];
  suspects.zone.forEach((zone, row) => ([start[zone], end[zone]] = [suspects.start[row], suspects.end[row]]));
  zones.parent.forEach((parent, zone) => (depth[zone] = parent < 0 ? 0 : depth[parent] + 1));
  return (zone) => [depth[zone], start[zone], end[zone]];
}

function expectThreads(trace, expected) {
  for (const { id, name, zones, digest: wanted, messages, contextSwitches } of expected.threads) {
    const thread = trace.threads.findIndex((found) => found.id === String(id));
    const track = trace.tracks.find((found) => found.thread === thread);
    expect(trace.messages.thread.filter((found) => found === thread)).toHaveLength(messages);
    expect(trace.threadRuns.thread.filter((found) => found === thread)).toHaveLength(contextSwitches);
    if (zones === 0) expect(track).toBeUndefined();
    else expect([track.name, digest(indexes(track.zones), recorded(track))]).toEqual([name, wanted]);
  }
}

function expectGpuContexts(trace, expected) {
  const tracks = trace.tracks.filter(({ kind }) => kind === 'gpu');
  expect(tracks).toHaveLength(expected.gpuContexts.length);
  expected.gpuContexts.forEach((context, index) => {
    const { name, detail, zones, submits, suspects } = tracks[index];
    expect([name, detail.replace(' ', ''), zones.length, suspects.length]).toEqual([
      context.name ?? `GPU context ${index}`,
      context.type,
      context.zones,
      context.incomplete,
    ]);
    const timesOf = recorded(tracks[index]);
    for (const { thread, digest: wanted } of context.tracks) {
      const own = indexes(zones).filter(
        (zone) => !thread || trace.threads[submits.thread[zone]].id === String(thread),
      );
      expect(digest(own, (zone) => [...timesOf(zone), submits.start[zone], submits.end[zone]])).toBe(wanted);
    }
  });
}

function expectStatistics(trace, expected) {
  const { zones } = summarise(trace);
  for (const row of expected.zoneStats) {
    const identity = { kind: row.kind, name: row.name || row.function, file: row.file, line: row.line };
    const { count, totalNs, incomplete: excluded } = row;
    const range = count > 0 ? { minNs: row.minNs, maxNs: row.maxNs } : { minNs: null, maxNs: null };
    expect(zones).toContainEqual(
      expect.objectContaining({ ...identity, count, totalNs, excluded, ...range }),
    );
    expect(trace.sites).toContainEqual({
      ...identity,
      function: row.function,
      color: swapRedAndBlue(row.color),
    });
  }
  expect(zones).toHaveLength(expected.zoneStats.length);
}

function expectOtherParts(trace, expected) {
  expect(
    trace.frameSets.map(({ name, frames }) => [
      name,
      digest(indexes(frames), (row) => [frames.start[row], frames.end[row]]),
    ]),
  ).toEqual(expected.frameSets.map((set) => [set.name ?? 'Frames', set.digest]));

  const { messages } = trace;
  expect(
    indexes(messages)
      .filter((row) => !messages.fromProfiler[row])
      .slice(0, 8)
      .map((row) => [messages.time[row], trace.strings[messages.text[row]], messages.severity[row]]),
  ).toEqual(expected.firstMessages.map(({ time, text, severity }) => [time, text, severity]));

  expect(
    trace.plots.map(({ name, color, points }) => [
      name,
      color,
      points.length,
      Math.min(...points.value),
      Math.max(...points.value),
    ]),
  ).toEqual(
    expected.plots.map((plot) => [plot.name ?? 'CPU usage', plot.color, plot.points, plot.min, plot.max]),
  );

  const locks = trace.locks.map(({ name, line, shared, events }) => {
    // Tracy numbers a lock's users as they first appear.
    const users = [...new Set(events.thread)];
    const valuesOf = (row) => [events.time[row], users.indexOf(events.thread[row]), events.action[row]];
    return [name, line, shared, digest(indexes(events), valuesOf)];
  });
  expect(locks.sort()).toEqual(
    expected.locks.map((lock) => [lock.name, lock.line, lock.shared, lock.digest]).sort(),
  );

  const pools = trace.memoryPools.map(({ name, allocations: all }) => [
    name,
    digest(indexes(all), (row) => [all.size[row], all.time[row], all.freed[row]]),
  ]);
  const usedPools = expected.memoryPools.filter((pool) => pool.allocations > 0);
  expect(pools.sort()).toEqual(usedPools.map((pool) => [pool.name ?? 'Default pool', pool.digest]).sort());

  expect([...trace.sources].map(([path, bytes]) => [path, bytes.length]).sort()).toEqual(
    expected.sourceFiles.map(({ path, bytes }) => [path, bytes]).sort(),
  );
  expect([messages.length, trace.cpuSlices.length]).toEqual([
    expected.counts.messages,
    expected.counts.cpuSlices,
  ]);
  expect(sum(trace.tracks.map(({ zones }) => zones.length))).toBe(
    expected.counts.cpuZones + expected.counts.gpuZones,
  );
}

async function expectSameAsTracy(path) {
  const expected = JSON.parse(readFileSync(path.replace(/tracy$/, 'expected.json'), 'utf8'));
  const trace = await openCapture(path);
  expect([trace.format, trace.program]).toEqual([`Tracy ${expected.fileVersion}`, expected.program]);
  expectThreads(trace, expected);
  expectGpuContexts(trace, expected);
  expectStatistics(trace, expected);
  expectOtherParts(trace, expected);
}

describe("finds what Tracy's own loader finds", () => {
  const fixtures = capturesIn(fixtureFolder);
  for (const path of fixtures) test(basename(path), () => expectSameAsTracy(path));

  test.skipIf(!hasSharedData)('in the captures outside the repository', { timeout: 120_000 }, async () => {
    const isNew = (path) => !fixtures.some((known) => basename(known) === basename(path));
    const paths = ['traces/tracy', 'traces/tracy/public'].map(sharedData).flatMap(capturesIn);
    for (const path of paths.filter((found) => isNew(found) && !found.includes('large-10m'))) {
      await expectSameAsTracy(path);
    }
  });
});

test('turns colours round to what the program wrote', async () => {
  const { sites, details, messages } = await openFixture('renderer-0.14.0');
  expect(sites.find(({ name }) => name === 'record').color).toBe(0xff8800);
  expect(details.color).toContain(0x123456);
  expect(messages.color[messages.severity.indexOf(Severity.error)]).toBe(0xff0000);
  expect(new Set(messages.color)).toEqual(new Set([0, 0xff4400, 0xff0000]));
});

test('keeps why each thread stopped, and from where it was woken', async () => {
  const { threadRuns: runs } = await openFixture('renderer-0.14.0');
  expect([...new Set(runs.stopReason)]).toEqual(
    expect.arrayContaining([StopReason.waiting, StopReason.preempted]),
  );
  const woken = indexes(runs).filter((run) => runs.wakeupCpu[run] >= 0);
  expect(woken.length).toBeGreaterThan(100);
  expect(woken.filter((run) => runs.wakeup[run] >= runs.start[run])).toEqual([]);
});

test('names the thread of each lock event', async () => {
  const { locks, threads } = await openFixture('renderer-0.14.0');
  const { events } = locks.find(({ name }) => name === 'scene graph');
  const namesOf = (action) =>
    new Set(
      indexes(events)
        .filter((row) => events.action[row] === action)
        .map((row) => threads[events.thread[row]].name),
    );
  expect(namesOf(LockAction.obtain)).toEqual(new Set(['Main thread']));
  expect(namesOf(LockAction.obtainShared)).toEqual(new Set(['worker 0', 'worker 1']));
});

test.each([
  ['renderer-0.14.0', 0, 2, 60],
  ['ondemand-fibers-0.13.1', 99, 3, 9],
])('sets the start-up and final frames of %s apart', async (name, firstNumber, startUp, rendered) => {
  const [main] = (await openFixture(name)).frameSets;
  expect(main.firstNumber).toBe(firstNumber);
  expect(main.frames.partial.join('')).toBe(`${'1'.repeat(startUp)}${'0'.repeat(rendered)}1`);
});

test.each([
  ['lz4', 1],
  ['lz4', 255],
  ['zstd', 1],
  ['zstd', 8],
])('reads the same from %s in %i streams', async (codec, streams) => {
  const trace = await importBytes(pack(await payloadOf('renderer-0.14.0'), { codec, streams }));
  expect(summarise(trace)).toEqual(summarise(await openFixture('renderer-0.14.0')));
});

test('keeps all 64 bits of a thread id', async () => {
  const { threads } = await importBytes(pack(nestedPayload({ threadId: 2n ** 62n + 1n })));
  expect(threads).toEqual([{ id: '4611686018427387905', name: 'Thread 4611686018427387905' }]);
});

test('reports progress that rises to the end', async () => {
  const fractions = [];
  await importBytes(pack(await payloadOf('renderer-0.14.0')), { onProgress: (part) => fractions.push(part) });
  expect(fractions.length).toBeGreaterThan(5);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

test.each([
  ['Device: 0, Core (1,1)', 6, 'Tenstorrent', false],
  ['Device: 0, Logical (0,0) Physical (1,1)', 10, 'Tenstorrent', false],
  ['Apple M2', 6, 'Metal', true],
])('the context %s of type %d is of %s', async (name, gpuApi, api, hasSubmits) => {
  const [{ detail, submits }] = (await importBytes(pack(nestedPayload({ name, gpuApi })))).tracks;
  expect([detail, submits !== undefined]).toEqual([api, hasSubmits]);
});
