import { describe, expect, test } from 'vitest';
import { TimelineAnswers } from '../../../../server/trace/queries/timeline/timeline-answers';
import { findZone, openFixture, traceOf, zone } from '../../traces';

const trace = await openFixture('renderer-0.14.0');
const queries = new TimelineAnswers(trace);

describe('the overview', () => {
  test('has GPU tracks, then the threads that have zones', () => {
    expect(
      queries.overview().tracks.map(({ name, kind, rowCount }) => `${kind} ${name} ${rowCount}`),
    ).toEqual([
      'gpu graphics queue 3',
      'gpu transfer queue 1',
      'cpu Main thread 2',
      'cpu worker 0 1',
      'cpu worker 1 1',
      'cpu uploader 2',
    ]);
  });

  test('has every set of frames, the main one first', () => {
    expect(queries.overview().frameSets.map(({ name, count }) => `${name} ${count}`)).toEqual([
      'Frames 60',
      'upload batch 12',
      'simulation 29',
    ]);
  });

  test('has all of 260 GPU contexts', async () => {
    const { tracks } = new TimelineAnswers(await openFixture('fault-many-contexts-0.14.0')).overview();
    expect(tracks.filter(({ kind, rowCount }) => kind === 'gpu' && rowCount === 1)).toHaveLength(260);
  });

  test('leaves out the wait before an on-demand connection', async () => {
    expect((await openFixture('ondemand-fibers-0.13.1')).startNs).toBeGreaterThan(1e9);
  });
});

test('the strip keeps the slowest frame of each bucket, under its number in Tracy', async () => {
  const stalls = new TimelineAnswers(await openFixture('stalls-lock-0.14.0'));
  const { startNs, endNs } = stalls.overview();
  const { number, partial } = stalls.frames({ set: 0, startNs, endNs: endNs - 1, bucketNs: 300e6 });
  expect(number.length).toBeLessThan(16);
  expect([...number]).toEqual(expect.arrayContaining([25, 59, 106, 143, 179]));
  expect([...number].filter((_, index) => partial[index])).toEqual([202]);
  expect([...stalls.frames({ set: 0, startNs: 0, endNs, bucketNs: 2 * endNs }).partial]).toEqual([1, 0]);
});

describe('details', () => {
  test('of a GPU zone say who submitted it, and in which frame', () => {
    expect(queries.zone(findZone(trace, 'gbuffer', 'gpu'))).toMatchObject({
      label: 'gbuffer',
      site: { file: '/home/dev/demo/src/renderer.cpp', line: 36, color: 0x22aa44 },
      row: 1,
      startNs: 272_632_659,
      endNs: 272_801_255,
      selfNs: 4659,
      frame: 2,
      submit: { startNs: 271_768_563, thread: 'Main thread' },
      statistics: { count: 60, totalNs: 15_385_049, maxNs: 1_289_464 },
    });
  });

  test("have the section's own name and text", () => {
    expect(queries.zone(findZone(trace, 'job', 'cpu'))).toMatchObject({
      label: 'cull batch 0',
      site: { name: 'job' },
    });
    expect(queries.zone(findZone(trace, 'update_scene', 'cpu')).text).toBe('entities: 1000');
  });

  test("name an OpenGL context's thread, but not the creator of a context that any thread may use", async () => {
    const submitter = async (name) =>
      new TimelineAnswers(await openFixture(name)).zone({ track: 0, zone: 0 }).submit.thread;
    expect(await submitter('gl-0.14.0')).toBe('Main thread');
    expect(await submitter('fault-overlap-0.14.0')).toBeUndefined();
  });

  test('are refused for a zone that does not exist', () => {
    expect(() => queries.zone({ track: 0, zone: 600 })).toThrow('no such zone');
    expect(() => queries.origin({ track: 6, zone: 0 })).toThrow('no such zone');
  });
});

test('neighbours follow the rows and the tree', () => {
  const names = ['a', 'late', 'early', 'b', 'c', 'd'];
  const small = new TimelineAnswers(
    traceOf([
      zone('a', 0, 9, zone('late', 5, 6), zone('early', 1, 2)),
      zone('b', 9, 9),
      zone('c', 9, 9),
      zone('d', 9, 12),
    ]),
  );
  const around = (name) =>
    ['previous', 'next', 'parent', 'child']
      .map((direction) => small.neighbour({ track: 0, zone: names.indexOf(name), direction })?.label ?? '-')
      .join(' ');
  expect(['a', 'early', 'late', 'c', 'd'].map(around)).toEqual([
    '- b - early',
    '- late a -',
    'early - a -',
    'b d - -',
    'c - - -',
  ]);
});

test('an origin has the embedded source, if there is one', () => {
  const { line, embeddedSource } = queries.origin(findZone(trace, 'tonemap', 'gpu'));
  expect(embeddedSource.split('\n')[line - 1]).toContain('"tonemap"');
  expect(queries.origin(findZone(trace, 'Collect', 'cpu'))).toMatchObject({
    line: 256,
    embeddedSource: undefined,
  });
});
