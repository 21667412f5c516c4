import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loopJson } from '../trace/render-loop';
import { commandLine } from './command-line';

const { folder, run, json, write } = await commandLine();

/** The GPU limits it to 10 ms, and three of its frames take 20 ms more. */
const loop = write(
  'loop.json',
  loopJson({
    frames: 200,
    jitter: 0.01,
    cpu: { update: 3, record: 1 },
    gpu: { shadows: 2, lighting: 8 },
    extraMs: (zone, frame) => (zone === 'lighting' && [120, 150, 180].includes(frame) ? 20 : 0),
  }),
);
const configure = (budgets) => write('.gpu-zones.json', JSON.stringify({ budgets }, null, 2));
const flags = (...budgets) => ['--no-budgets', ...budgets.flatMap((budget) => ['--budget', budget])];

test('judges each figure of the frame', () => {
  const times = ['median', 'p95', 'p99', 'max', 'gpu', 'cpu'];
  const { budgets } = json(
    'summary',
    loop,
    ...flags(...times.map((each) => `frame:${each}=12ms`), 'frame:hitches=2'),
  );
  expect(times.map((figure, at) => Math.round(budgets[at][`${figure}Ns`] / 1e6))).toEqual([
    10, 10, 30, 30, 10, 4,
  ]);
  expect(budgets.filter(({ exceeded }) => exceeded).map(({ name }) => name)).toEqual([
    'p99',
    'max',
    'hitches',
  ]);
  expect(budgets[6]).toMatchObject({ kind: 'frame', limit: 2, count: 3 });
});

test('judges only the frames of --frames', () => {
  const budgets = flags('frame:max=12ms', 'frame:hitches=0');
  expect(run('summary', loop, '--frames', '10..100', ...budgets).status).toBe(0);
  const { status, stdout } = run('summary', loop, '--frames', '101..140', ...budgets);
  expect(status).toBe(1);
  expect(stdout).toContain('Over budget: frame:hitches is 1 of 0 (in 40 frames).');
});

test("takes the configuration's budgets, unless --budget names the same zone in any spelling", () => {
  configure({ 'gpu:shadows': '1ms', 'frame:hitches': 3 });
  expect(run('summary', loop).status).toBe(1);
  expect(json('summary', loop, '--no-budgets').budgets).toBeUndefined();
  expect(json('summary', loop, '--budget', 'shadows=3ms').budgets).toMatchObject([
    { name: 'hitches', exceeded: false },
    { name: 'shadows', limitNs: 3e6, exceeded: false },
  ]);
});

test("prints the summary and the other verdicts when a configuration's budget cannot be judged, and exits with 2", () => {
  configure({ shadow: '1ms', lighting: '1ms' });
  const { status, stdout, stderr } = run('summary', loop, '--format', 'json');
  expect(status).toBe(2);
  expect(stderr).toMatch(/^Not judged: shadow: .*no such zone/);
  expect(JSON.parse(stdout)).toMatchObject({
    budgets: [{ name: 'lighting', exceeded: true }],
    unjudgedBudgets: [{ name: 'shadow' }],
  });
});

test.each([
  [{ 'frame:p98': '16ms' }, '"frame:p98" is no figure of the frame, which has median, p95'],
  [{ shadows: 2 }, '"shadows" must be a time'],
  [{ 'frame:hitches': 1.5 }, '"frame:hitches" must be a number of slow frames'],
])('shows the mistake in %j at its line', (budgets, message) => {
  configure(budgets);
  const { status, stderr } = run('summary', loop);
  expect(status).toBe(2);
  expect(stderr).toContain('.gpu-zones.json:3:');
  expect(stderr).toContain(message);
});

test.each(['utf8', 'utf16le'] as const)(
  'reads a configuration saved as %s with a byte-order mark',
  (encoding) => {
    writeFileSync(
      join(folder, '.gpu-zones.json'),
      '\ufeff{ "budgets": {\r\n"shadows": "900 µs" } }\r\n',
      encoding,
    );
    expect(json('summary', loop).budgets).toMatchObject([{ limitNs: 9e5, exceeded: true }]);
  },
);

test('judges a timer of an export of totals by its mean, and never the frame', () => {
  const totals = write('timers.csv', 'Name,Count,Incl,I.Avg,Excl\nBasePass,100,0.3,0.003,0.1\n');
  expect(json('summary', totals, ...flags('gpu:BasePass=2ms')).budgets).toMatchObject([
    { name: 'BasePass', meanNs: 3e6, sections: 100, exceeded: true },
  ]);
  expect(run('summary', totals, ...flags('frame:p99=1s')).status).toBe(2);
});

test('does not pass a budget that a stall between two frame zones would exceed', () => {
  const frames = Array.from({ length: 200 }, (_, at) => ({
    ph: 'X',
    name: 'frame',
    pid: 1,
    tid: 1,
    ts: 16_000 * at + (at > 120 ? 800_000 : 0),
    dur: 12_000,
  }));
  const stalled = write('stalled.json', JSON.stringify(frames));
  const judged = (budget) => run('summary', stalled, ...flags(budget));
  for (const budget of ['frame:max=20ms', 'frame:hitches=0'])
    expect(judged(budget)).toMatchObject({ status: 2, stderr: expect.stringContaining('after frame 121') });
  for (const budget of ['frame:p95=20ms', 'frame:max=1s', 'frame:hitches=1', 'frame=20ms'])
    expect(judged(budget).status).toBe(0);
  expect(judged('frame:max=10ms').status).toBe(1);
});

test('does not pass a frame budget on a zone that is a small part of a slow loop', () => {
  let ts = 0;
  const frames = Array.from({ length: 60 }, (_, at) => {
    ts += 45_000 + 1000 * ((at * at) % 13);
    return { ph: 'X', name: 'frame', pid: 1, tid: 1, ts, dur: 8000 };
  });
  const partial = write('partial.json', frames);
  const statusOf = (budget) => run('summary', partial, ...flags(budget)).status;
  expect(['frame:p99=16.7ms', 'frame:p99=70ms', 'frame=16.7ms'].map(statusOf)).toEqual([2, 0, 0]);
});

test('counts a hitch in the last of the frames of --frames', () => {
  const [{ frame }] = json('outliers', loop).outliers;
  expect(run('summary', loop, '--frames', `90..${frame}`, ...flags('frame:hitches=0')).status).toBe(1);
});
