import { describe, expect, it } from 'vitest';
import { importBytes } from '../traces';
import { examined, times } from './captures';

const EPOCH = 1712400311204000n;
const examinedJson = async (events) => examined(await importBytes(Buffer.from(`[${events.join(',\n')}]`)));
const x = (name, cat, ts, dur, tid = 7) =>
  `{"ph":"X","name":"${name}","cat":"${cat}","pid":0,"tid":${tid},"ts":${ts},"dur":${dur}}`;

describe.each([
  ['1970', EPOCH],
  ['the last boot', 7_200_000_000n],
])('among times since %s', (_, base) => {
  const healthy = (cat) => times(12, (index) => x('a', cat, `${base + 100n * BigInt(index)}.001`, 10.003));

  it.each([
    ['a start of zero', 0, 0],
    ['a start of zero and a true end', 0, base + 50n],
    ['a start of 2^63 ns', '9223372036854775.808', 0],
    ['a start of -2^63 ns', '-9223372036854775.808', 5],
    ['a start of 2^64 µs', 2n ** 64n, 5],
    ['a start a week off', base + 604_800_000_000n, 5],
    ['a duration of 2^63 ns', base + 50n, '9223372036854775.807'],
    ['a duration that is no number', base + 50n, '-nan(ind)'],
    ['an end of zero', base + 50n, -base - 50n],
  ])('%s costs its own section, wherever it stands', async (_, ts, dur) => {
    for (const cat of ['kernel', 'cpu_op'])
      for (const place of [0, 1, 12]) {
        const { verdicts, row, summary } = await examinedJson(
          healthy(cat).toSpliced(place, 0, x('a', cat, ts, dur)),
        );
        expect(verdicts).toEqual(['warning impossible-duration 1']);
        expect(row('a')).toMatchObject({ count: 12, excluded: 1, totalNs: 120_036, selfNs: 120_036 });
        expect([summary.durationNs, summary.remarks]).toEqual([1_110_003, []]);
      }
  });

  it.each([
    ['begin', 0, base + 1300n],
    ['end', base + 1200n, 0],
  ])('a zone whose %s is zero is paired, and left out', async (_, begin, end) => {
    const half = (ph, ts) => `{"ph":"${ph}","name":"b","pid":0,"tid":7,"ts":${ts}}`;
    const { verdicts } = await examinedJson([...healthy('op'), half('B', begin), half('E', end)]);
    expect(verdicts).toEqual(['warning impossible-duration 1']);
  });

  it('an instant at zero rounds no other time', async () => {
    const { row, summary } = await examinedJson(['{"ph":"i","name":"start","ts":0}', ...healthy('op')]);
    expect([row('a').totalNs, summary.skipped]).toEqual([
      120_036,
      [{ what: 'events without a time', count: 1 }],
    ]);
  });
});

it.each([
  ['a long load from zero', [x('load', 'op', 0, 6e8), ...times(9, (index) => x('a', 'op', 6e8 + index, 1))]],
  ['two runs, days apart', times(20, (index) => x('a', 'op', (index < 17 ? 1e6 : 1e12) + index, 1))],
])('%s is believed', async (_, events) => expect((await examinedJson(events)).verdicts).toEqual([]));

it('a queue on another clock is reported, and keeps its durations', async () => {
  const { row, verdicts } = await examinedJson(
    times(20, (index) => x('a', 'op', index < 17 ? EPOCH + BigInt(index) : index, 1, +(index < 17))),
  );
  expect([row('a').count, verdicts]).toEqual([20, ['warning other-clock 3']]);
});

describe('a kernel that covers later ones', () => {
  const stream = (cat, isLong) =>
    times(20, (index) => [
      x('a', cat, 100 * index, isLong(index) ? 450 : 10),
      x('b', cat, 100 * index + 20, 10),
    ]);

  it('has a late end on an in-order stream', async () => {
    const { verdicts, row } = await examinedJson(stream('kernel', (index) => index === 5));
    expect(verdicts).toEqual(['warning late-end 1']);
    expect([row('a').totalNs, row('a').excluded, row('b').selfNs]).toEqual([190_000, 1, 200_000]);
  });

  it('takes the annotation with it that ends as late', async () => {
    const late = [x('pass', 'gpu_user_annotation', 14.999, 9e5 + 0.002), x('a', 'kernel', 15, 9e5)];
    const { verdicts, summary } = await examinedJson([...stream('kernel', () => false), ...late]);
    expect([verdicts, summary.durationNs]).toEqual([['warning late-end 2'], 1_930_000]);
  });

  it.each([
    ['on a queue whose zones nest', stream('gpu', (index) => index === 5)],
    ['where that is common', stream('kernel', (index) => index % 5 === 0)],
    [
      'in one launch of a graph',
      [
        ...stream('kernel', (index) => index === 5),
        '{"ph":"s","id":1,"pid":1,"ts":0}',
        ...times(40, (at) => `{"ph":"f","bp":"e","id":1,"pid":0,"tid":7,"ts":${50 * at - 30 * (at % 2)}}`),
      ],
    ],
  ])('is believed %s', async (_, events) => expect((await examinedJson(events)).row('a').excluded).toBe(0));
});

describe('a zone that is left open', () => {
  const half = (ph, name, ts) => JSON.stringify({ ph, name, ts, pid: 0, tid: 7 });

  it.each(['frame', 'tick'])('in each %s is a warning', async (outer) => {
    const events = times(5, (at) => [
      half('B', outer, 10 * at),
      half('B', 'a', 10 * at + 1),
      half('E', outer, 10 * at + 9),
    ]);
    expect((await examinedJson(events)).verdicts).toEqual(['warning unclosed-zone 5']);
  });

  it('once, in a zone that ended long before the capture did, is a warning', async () => {
    const events = [half('B', 'tick', 0), half('B', 'a', 1), half('E', 'tick', 9), x('tick', 'op', 10, 9)];
    expect((await examinedJson(events)).verdicts).toEqual(['warning unclosed-zone 1']);
  });

  it('in a recursion at the end of the capture is not', async () =>
    expect(
      (await examinedJson([x('work', 'op', 0, 900), ...times(5, (at) => half('B', 'a', 900 + at))])).verdicts,
    ).toEqual(['info unclosed-zone 5']));
});
