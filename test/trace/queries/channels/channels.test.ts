import { readFileSync } from 'node:fs';
import { randomLcg } from 'd3';
import { describe, expect, test } from 'vitest';
import { Activity } from '../../../../server/protocol/channels';
import { openCapture } from '../../../../server/trace/importers/open-capture';
import { LOCK_EVENTS, LockAction, PLOT_POINTS } from '../../../../server/trace/model/trace';
import { TraceBuilder } from '../../../../server/trace/model/trace-builder';
import { TimelineAnswers } from '../../../../server/trace/queries/timeline/timeline-answers';
import { hasSharedData, sharedData } from '../../../shared-data';
import { fixture, openFixture } from '../../traces';

const expectedOf = (name) =>
  JSON.parse(readFileSync(fixture(name).replace(/\.tracy$/, '.expected.json'), 'utf8'));

/** One channel over the whole capture, on a screen of so many pixels. */
function sample(queries, kind, name, pixels = 1e5) {
  const { channels, reach } = queries.overview();
  const id = channels.findIndex((channel) => channel.kind === kind && channel.name === name);
  return queries.channels({ ...reach, bucketNs: (reach.endNs - reach.startNs) / pixels, channels: [id] })[id];
}

const spansOf = ({ rows }) =>
  rows.flatMap((row) =>
    Array.from(row.start, (start: number, i) => ({
      thread: row.thread,
      start,
      length: row.end[i] - start,
      activity: row.activity[i],
      other: row.others[i],
    })),
  );

function plotOf(values) {
  const builder = new TraceBuilder();
  const points = builder.table(PLOT_POINTS);
  values.forEach((value, i) => points.push({ time: 5000 + 10 * i, value }));
  builder.plots.push({ name: 'load', unit: 'number', color: 0, stepped: true, points: points.finish() });
  return new TimelineAnswers(builder.finish());
}

describe('plots', () => {
  test.each([1, 7, 1e5])('keep their extremes on %d pixels', async (pixels) => {
    const queries = new TimelineAnswers(await openFixture('renderer-0.14.0'));
    for (const { name, min, max } of expectedOf('renderer-0.14.0').plots) {
      const curve = sample(queries, 'plot', name ?? 'CPU usage', pixels);
      expect([curve.min, curve.max]).toEqual([min, max]);
      expect([Math.min(...curve.low), Math.max(...curve.high)]).toEqual([min, max]);
      expect(curve.time.length).toBeLessThanOrEqual(pixels + 1);
    }
  });

  test('give each bucket what a scan of it gives, and the points on either side', () => {
    const random = randomLcg(4);
    const values = Array.from({ length: 20_000 }, () => random() - 0.5);
    const queries = plotOf(values);
    for (const perBucket of [1, 20, 500]) {
      const window = { startNs: 10_000, endNs: 199_999, bucketNs: 10 * perBucket };
      const curve = queries.channels({ ...window, channels: [0] })[0];
      const buckets = Array.from({ length: 19_000 / perBucket }, (_, i) =>
        values.slice(500 + i * perBucket, 500 + (i + 1) * perBucket),
      );
      const runs = [[values[499]], ...buckets, [values[19_500]]];
      expect([...curve.low]).toEqual(runs.map((run) => Math.min(...run)));
      expect([...curve.high]).toEqual(runs.map((run) => Math.max(...run)));
      expect([...curve.last]).toEqual(runs.map((run) => run.at(-1)));
    }
  });

  test('are the extent of a capture that has nothing else, and leave out what is no number', () => {
    const queries = plotOf([1, NaN, Infinity, 3]);
    expect(queries.overview()).toMatchObject({ startNs: 5000, endNs: 5030 });
    expect([...sample(queries, 'plot', 'load').last]).toEqual([1, 3]);
  });
});

test('memory in use ends at what is still allocated, and a discard empties its pool', async () => {
  const queries = new TimelineAnswers(await openFixture('renderer-0.14.0'));
  for (const { name, usageBytes } of expectedOf('renderer-0.14.0').memoryPools) {
    const curve = sample(queries, 'memory', name ?? 'Default pool');
    expect(curve.last.at(-1)).toBe(usageBytes);
  }
  expect(sample(queries, 'memory', 'frame arena').last.filter((bytes) => bytes === 0)).toHaveLength(60);
});

test('channels widen the reach but not the extent, by which saved views know their capture', async () => {
  const trace = await openFixture('renderer-0.14.0');
  const { startNs, endNs, reach } = new TimelineAnswers(trace).overview();
  expect([startNs, endNs]).toEqual([trace.startNs, trace.endNs]);
  expect(reach.startNs).toBeLessThan(startNs);
});

describe('messages', () => {
  const everything = { text: '', minSeverity: 0, offset: 0, limit: 8 };

  test('are listed in order, by text and severity, a page at a time', async () => {
    const queries = new TimelineAnswers(await openFixture('renderer-0.14.0'));
    const texts = (filter) => queries.messages({ ...everything, ...filter }).messages.map(({ text }) => text);
    expect(queries.messages(everything).messages).toMatchObject(
      expectedOf('renderer-0.14.0').firstMessages.map(({ time, text, severity }) => ({
        timeNs: time,
        text,
        severity,
      })),
    );
    expect(texts({ minSeverity: 3 })).toEqual([
      'texture budget is 90% used',
      'missing material, using fallback',
    ]);
    expect(texts({ text: 'BATCH', offset: 1, limit: 1 })).toEqual(['batch 1 uploaded, "ok"']);
  });

  test('that share a pixel show as the most severe', async () => {
    const queries = new TimelineAnswers(await openFixture('renderer-0.14.0'));
    const { ticks } = sample(queries, 'messages', 'Messages', 3);
    expect(ticks[0].text).toBe('missing material, using fallback');
    expect(ticks.reduce((sum, { count }) => sum + count, 0)).toBe(queries.messages(everything).total);
  });
});

describe('locks', () => {
  /** Each event is a time, a thread's name and an action. */
  function replay(...script) {
    const builder = new TraceBuilder();
    const names = ['a', 'b', 'c'];
    for (const name of names) builder.addThread({ id: name, name });
    const events = builder.table(LOCK_EVENTS);
    for (const [time, name, action] of script)
      events.push({ time, thread: names.indexOf(name), action: LockAction[action] });
    builder.locks.push({ name: 'lock', shared: true, events: events.finish() });
    builder.recordedUntilNs = 100;
    return spansOf(sample(new TimelineAnswers(builder.finish()), 'lock', 'lock'));
  }
  const blocked = (spans) => spans.filter(({ activity }) => activity === Activity.blocked);

  test.each([10, 1e5])('show the longest wait and its holder on %d pixels', async (pixels) => {
    const queries = new TimelineAnswers(await openFixture('stalls-lock-0.14.0'));
    const [{ name, maxWaitNs }] = expectedOf('stalls-lock-0.14.0').locks;
    const longest = blocked(spansOf(sample(queries, 'lock', name, pixels))).find(
      ({ length }) => length === maxWaitNs,
    );
    expect(longest).toMatchObject({ thread: 'Main thread', other: 'asset loader 1' });
  });

  test('blame the thread that held longest, also when its release is stamped late', () => {
    const spans = replay(
      [0, 'a', 'obtain'],
      [1, 'c', 'wait'],
      [3, 'a', 'release'],
      [3, 'b', 'obtain'],
      [20, 'c', 'obtain'],
      [21, 'b', 'release'],
    );
    expect(blocked(spans)).toMatchObject([{ thread: 'c', length: 19, other: 'b' }]);
  });

  test('do not blame one reader for another', () => {
    const spans = replay([0, 'a', 'obtainShared'], [1, 'b', 'waitShared'], [2, 'b', 'obtainShared']);
    expect(spans.filter(({ thread }) => thread === 'b').map(({ activity }) => activity)).toEqual([
      Activity.acquiring,
      Activity.holdingShared,
    ]);
  });

  test('draw a recursive hold once, and a deadlock to the end', () => {
    const spans = replay(
      [0, 'a', 'obtain'],
      [1, 'a', 'wait'],
      [2, 'a', 'obtain'],
      [3, 'a', 'release'],
      [10, 'b', 'wait'],
      [100, 'c', 'wait'],
    );
    expect(spans).toMatchObject([
      { thread: 'a', activity: Activity.holding, length: 100 },
      { thread: 'b', activity: Activity.blocked, length: 90, other: 'a' },
    ]);
  });
});

describe.skipIf(!hasSharedData)('scheduling', () => {
  const open = async (name) =>
    new TimelineAnswers(await openCapture(sharedData(`traces/tracy/${name}.tracy`)));

  test('names the holder of an uninstrumented mutex as the waker in each planted stall', async () => {
    const name = 'stalls-nolock-sched-0.14.0';
    const { stalls } = JSON.parse(readFileSync(sharedData(`traces/tracy/${name}.planted.json`), 'utf8'));
    const sleeps = spansOf(sample(await open(name), 'scheduling', 'Main thread')).filter(
      ({ activity, length }) => activity === Activity.waiting && length > 25e6,
    );
    expect(sleeps.map(({ other }) => other)).toEqual(stalls.map(({ holderThread }) => holderThread));
  });

  test('names no other program as a waker', async () => {
    const queries = await open('stalls-nolock-sched-0.14.0');
    const wakers = spansOf(sample(queries, 'scheduling', 'audio')).map(({ other }) => other);
    expect(wakers).toContain(undefined);
    expect(wakers).not.toContain('other');
  });

  test('is left out when the kernel has another clock', async () => {
    const kinds = (await open('fault-kernel-clock-0.14.0')).overview().channels.map(({ kind }) => kind);
    expect(kinds).toContain('lock');
    expect(kinds).not.toContain('scheduling');
  });
});
