import fc from 'fast-check';
import { decompressBlock } from 'lz4js';
import { expect, test } from 'vitest';
import { tracyChunks } from '../../server/cli/export-tracy';
import { lanesOf } from '../../server/cli/export-tracy/lanes';
import { compress } from '../../server/cli/export-tracy/lz4';
import { readCapture } from '../../server/cli/read-capture';
import { sectionNotes } from '../../server/cli/section-notes';
import { examine } from '../../server/trace/checks/examine';
import { CaptureError } from '../../server/trace/model/capture-error';
import { LOCK_EVENTS, NONE } from '../../server/trace/model/trace';
import { TraceBuilder } from '../../server/trace/model/trace-builder';
import { summarise } from '../../server/trace/queries/statistics/summary';
import { randomZones } from '../trace/queries/random-zones';
import { importBytes, openFixture, traceOf, zone } from '../trace/traces';
import { pack, unpack, VERSION_AT } from '../trace/tracy-files';
import { captures, exported, traceWithSites } from './tracy-exports';

const reopened = (trace) => importBytes(exported(trace));
const read = (name, options = {}) => readCapture(`test/fixtures/${name}`, options);
const figures = (trace, findings = []) => ({
  ...summarise(
    trace,
    findings.map((finding) => ({ ...finding, zones: undefined })),
  ),
  format: undefined,
  skipped: undefined,
});

/** Without the supplement, which is not believed once the file's version has changed. 0.9.1 has the same layout. */
async function asTracyReadsIt(trace) {
  const payload = await unpack(exported(trace));
  payload[VERSION_AT + 2] = 1;
  return importBytes(pack(payload));
}

test.each(captures)('%s opens again with the same summary', async (name) => {
  const { trace, findings } = await read(name);
  const again = await reopened(trace);
  expect(figures(again, examine(again).findings)).toEqual(figures(trace, findings));
});

test.each([
  ['tracy/fault-cross-thread-mispaired-0.14.0.tracy', { repair: true }],
  ['tracy/fault-clock-offset-0.14.0.tracy', { repair: true }],
  ['tracy/renderer-0.14.0.tracy', { frames: { first: 20, last: 29 } }],
  ['tracy/fault-open-gpu-zone-0.14.0.tracy', { frames: { first: 5, last: 8 } }],
  ['unreal/synthetic-queues.utrace', { frames: { first: 2, last: 3 } }],
])('%s with %j opens again with the same figures', async (name, options) => {
  const { trace } = await read(name, options);
  const again = await reopened(trace);
  examine(again);
  // The checks judge a part anew. They may take a few zones for posted ones, which have no launches.
  const ofTimes = ({ zones, ...rest }) => ({
    ...rest,
    remarks: [],
    gpuIdle: rest.gpuIdle.map(({ idleNs }) => idleNs),
    zones: zones.map((zone) => ({ ...zone, launchedGpuNs: undefined })),
  });
  expect(ofTimes(figures(again))).toEqual(ofTimes(figures(trace)));
  expect(figures(trace)).not.toEqual(figures((await read(name)).trace));
});

test('a late end is found again for the same cause', async () => {
  const builder = new TraceBuilder();
  const stream = builder.addTrack({ name: 'stream', kind: 'gpu', isInOrderStream: true });
  const begin = (name, time) => stream.begin(builder.site({ name, kind: 'gpu', color: 0 }), time);
  begin('late', 0);
  for (const time of [10, 20]) {
    begin('next', time);
    stream.end(time + 5);
  }
  stream.end(100);
  const checksOf = (trace) => examine(trace).findings.map(({ check }) => check);
  const trace = builder.finish();
  expect(checksOf(trace)).toEqual(['late-end']);
  expect(checksOf(await reopened(trace))).toEqual(['late-end']);
});

test.each(['renderer-0.14.0', 'ondemand-fibers-0.13.1', 'stalls-lock-0.14.0'])(
  "all of %s that Tracy has a place for is in Tracy's own fields",
  async (name) => {
    const contentOf = (trace) => {
      const { tracks, sites, threads, strings, details, messages, plots, locks, frameSets } = trace;
      const named = (column) => Array.from(column, (thread) => threads[thread]);
      const sectionsOf = ({ name, detail, zones, submits }) =>
        Array.from(zones.site, (site, row) => [
          [name, detail, sites[site], zones.start[row], zones.end[row], zones.start[zones.parent[row]]],
          [sectionNotes(trace, zones, row), details.color[zones.detail[row]]],
          [submits?.start[row], submits?.end[row], threads[submits?.thread[row]]],
        ]);
      return {
        sections: tracks
          .flatMap(sectionsOf)
          .map((section) => JSON.stringify(section))
          .sort(),
        messages: [
          messages.time,
          messages.color,
          named(messages.thread),
          Array.from(messages.text, (id) => strings[id]),
        ],
        locks: locks.map(({ events, ...lock }) => [lock, events.time, events.action, named(events.thread)]),
        frames: frameSets.map(({ name, firstNumber, frames: { start, end, partial } }) =>
          [...start.keys()]
            .filter((row) => !partial[row])
            .map((row) => [name, firstNumber + row, start[row], end[row]]),
        ),
        plots,
        sources: sites.map(({ file }) => trace.sources.get(file)?.length),
      };
    };
    const trace = await openFixture(name);
    const [before, after] = [trace, await asTracyReadsIt(trace)].map(contentOf);
    expect({ ...after, sources: after.sources.sort() }).toEqual({
      ...before,
      sources: before.sources.sort(),
    });
  },
);

test.each([0, 1, 2, 3, 4, 5000])('Tracy gives the first frame the number %i too', async (firstNumber) => {
  const trace = traceOf([zone('a', 10, 20)], { frameMarks: [10, 30, 70] });
  trace.frameSets[0].firstNumber = firstNumber;
  const [main] = (await asTracyReadsIt(trace)).frameSets;
  const row = firstNumber - main.firstNumber;
  expect([...main.frames.start.subarray(row)]).toEqual([10, 30, 70]);
});

test('zones of any shape open again row for row, and Tracy counts the same time', () => {
  const totals = (trace) =>
    summarise(trace)
      .zones.map((z) => [z.name, z.count, z.totalNs, z.selfNs, z.excluded])
      .sort();
  const property = fc.asyncProperty(randomZones, async (tree) => {
    const trace = traceOf(tree);
    const [before, after] = [trace, await reopened(trace)].map(({ tracks: [track] }) => track);
    expect([after.zones, after.suspects]).toEqual([before.zones, before.suspects]);
    expect(totals(await asTracyReadsIt(trace))).toEqual(totals(trace));
  });
  return fc.assert(property, { seed: 1, numRuns: 30 });
});

test('in each lane, siblings are in order and top-level zones do not overlap', () => {
  const property = fc.property(randomZones, (tree) => {
    const [track] = traceOf(tree).tracks;
    const { start, end, parent, flags } = track.zones;
    const isWellNested = (rows) => {
      const freeFrom = new Map();
      return rows.every((row) => {
        const from = freeFrom.get(parent[row]) ?? 0;
        freeFrom.set(parent[row], parent[row] === NONE && !flags[row] ? end[row] : start[row]);
        return start[row] >= from;
      });
    };
    return lanesOf(track).every(isWellNested);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('sites that differ only in role or in being async stay apart', async () => {
  const builder = new TraceBuilder();
  for (const [kind, role] of [['gpu'], ['gpu', 'annotation'], ['cpu'], ['async']]) {
    const track = builder.addTrack({ name: 'track', kind });
    track.begin(builder.site({ name: 'copy', kind, role, color: 0 }), 0);
    track.end(5);
  }
  const trace = builder.finish();
  expect((await reopened(trace)).sites).toEqual(trace.sites);
  const { sites } = await asTracyReadsIt(trace);
  expect(sites.map(({ name }) => name)).toEqual(['copy', 'copy (async)', 'copy', 'copy (annotation)']);
});

test("uses both of Tracy's ranges of source locations, and refuses more", async () => {
  const { sites, tracks } = await reopened(traceWithSites(65_533));
  expect(tracks[0].zones.site.every((site, row) => sites[site].line === row + 1)).toBe(true);
  expect(tracks[0].zones.length).toBe(65_533);
  expect(() => exported(traceWithSites(65_534))).toThrow(/65,534 zones that differ.*hold 65,533/);
});

test('leaves out a lock with more threads than Tracy can tell apart', async () => {
  const builder = new TraceBuilder();
  for (const count of [64, 65]) {
    const events = builder.table(LOCK_EVENTS);
    for (let time = 0; time < count; time++)
      events.push({ time, thread: builder.addThread({ id: '7', name: 'worker' }), action: 0 });
    builder.locks.push({ name: `${count} threads`, shared: false, events: events.finish() });
  }
  const { locks } = await reopened(builder.finish());
  expect(locks.map(({ name, events }) => [name, new Set(events.thread).size])).toEqual([['64 threads', 64]]);
});

test('hands the file over in pieces', () => {
  const zones = Array.from({ length: 60_000 }, (_, row) => zone('a', row * row, row * row + 1));
  const sizes = Array.from(tracyChunks(traceOf(zones)), ({ length }) => length);
  expect(Math.max(...sizes)).toBeLessThan(sizes.reduce((sum, size) => sum + size) / 3);
});

test('a damaged supplement gives a clear error or a trace, and never a crash', async () => {
  const payload = await unpack(exported((await read('exports/negative-durations.json')).trace));
  const outcomes = new Set();
  for (let at = payload.indexOf('<gpu-zones>'); at < payload.length; at += 3) {
    const damaged = Buffer.from(payload);
    damaged[at] ^= 1 << (at % 8);
    const opening = importBytes(pack(damaged)).then((trace) => summarise(trace, examine(trace).findings));
    outcomes.add(
      await opening.then(
        () => 'opens',
        (error) => (error instanceof CaptureError ? 'refused' : error),
      ),
    );
  }
  expect(outcomes).toEqual(new Set(['opens', 'refused']));
});

test('an LZ4 block expands to its bytes, and ends in the 12 literals that strict decoders need', () => {
  const bytes = fc.uint8Array({ min: 0, max: 2, minLength: 12, maxLength: 900, size: 'max' });
  const property = fc.property(
    fc.oneof(bytes, fc.uint8Array({ minLength: 260, maxLength: 300 })),
    (plain) => {
      const block = compress(plain);
      const expanded = new Uint8Array(plain.length);
      expect(decompressBlock(block, expanded, 0, block.length, 0)).toBe(plain.length);
      expect([expanded, block.subarray(-12)]).toEqual([plain, plain.subarray(-12)]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});
