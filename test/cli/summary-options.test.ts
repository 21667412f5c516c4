import { expect, test } from 'vitest';
import { parseBudget, parseFrameRange } from '../../server/cli/option-values';
import { fixture } from '../trace/traces';
import { commandLine } from './command-line';

const { run, json, write, capture } = await commandLine();

const path = capture('run.json', 20, (frame) => [
  ['shadows', frame < 18 ? 500 : 2000],
  ['shadows', 500],
  ['frame', 10, { args: { src_file: 'gpu.cpp' } }],
  ['broken', frame === 0 ? 5 : -5],
  ['=cmd(),"x";+1', 10],
  ...(frame === 0 ? [['warm up', 10]] : []),
]);

test("holds a budget against the 95th percentile of a zone's sum per frame", () => {
  expect(run('summary', path, '--budget', 'shadows=2.5ms').status).toBe(0);
  const { status, stdout } = run('summary', path, '--budget', 'gpu:frame=1s', '--budget', 'shadows=2499us');
  expect(status).toBe(1);
  expect(stdout).toMatch(/Within budget: gpu:frame .*\nOver budget: gpu:shadows takes 2.50 ms/);
  expect(json('summary', path, '--budget', 'shadows=1ms', '--frames', '..18').budgets).toEqual([
    { name: 'shadows', kind: 'gpu', limitNs: 1e6, p95Ns: 1e6, frames: 18, exceeded: false },
  ]);
});

test('counts a zone within itself once', () => {
  const nested = capture('nested.json', 1, () => [
    ['walk', 100],
    ['walk', 50, { ts: 10 }],
  ]);
  expect(json('summary', nested, '--budget', 'walk=1ms').budgets[0].p95Ns).toBe(100_000);
});

test.each([
  [path, 'shadow=1ms', 'no such zone'],
  [path, 'cpu:shadows=1ms', 'no such zone'],
  [path, 'frame=1ms', '"cpu:frame" or "gpu:frame"'],
  [path, 'broken=1ms', '19 of the 20 sections'],
  [capture('unframed.json', 3, () => [], 'loop'), 'loop=1s', 'no frames are marked'],
])('refuses to judge %s by %s', (file, budget, cause) => {
  const { status, stdout, stderr } = run('summary', file, '--budget', budget);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(`${file}: `);
  expect(stderr).toContain(cause);
});

test('reads budgets and ranges', () => {
  expect(parseBudget('lod=2 = .5 MS')).toEqual({ zone: 'lod=2', limit: 5e5 });
  for (const bad of ['a', '=2ms']) expect(() => parseBudget(bad)).toThrow('Give a zone');
  for (const bad of ['a=2', 'a=-2ms', 'frame:p99=2'])
    expect(() => parseBudget(bad)).toThrow('must be a time');
  expect(parseBudget('Frame:Hitches=2')).toEqual({ frame: 'hitches', limit: 2 });
  expect(() => parseBudget('frame:hitches=2ms')).toThrow('a number of slow frames');
  expect(parseFrameRange('7')).toEqual({ first: 7, last: 7 });
  expect(parseFrameRange('7..')).toEqual({ first: 7, last: Infinity });
  for (const bad of ['', '..', '3-5', '5..3']) expect(() => parseFrameRange(bad)).toThrow();
});

test('--frames keeps only the zones of those frames', () => {
  const { frames, zones } = json('summary', path, '--frames', '19..99');
  expect(frames.count).toBe(2);
  expect(zones.find(({ name }) => name === 'shadows')).toMatchObject({ count: 4, totalNs: 5e6 });
  expect(zones.map(({ name }) => name)).not.toContain('warm up');
  expect(run('summary', path, '--frames', '21..').stderr).toContain('the capture has frames 1..20');
});

test('--frames gives GPU work to the frame that submitted it', () => {
  const { zones } = json('summary', fixture('fault-clock-offset-0.14.0'), '--frames', '3..4');
  expect(zones.find(({ name }) => name === 'ahead')).toMatchObject({ count: 2, excluded: 0 });
  expect(zones.find(({ name }) => name === 'behind')).toMatchObject({ count: 0, excluded: 2 });
});

test('--frames chooses among outliers, and changes nothing in them', () => {
  const [, second] = json('outliers', fixture('stalls-lock-0.14.0')).outliers;
  const chosen = json('outliers', fixture('stalls-lock-0.14.0'), '--frames', String(second.frame));
  expect(chosen.outliers).toEqual([second]);
});

test('--source gives zones their place in the tree', () => {
  const args = { src_file: 'D:/build/passes.cpp', src_line: 1 };
  const path = write('located.json', [{ ph: 'X', name: 'shadows', cat: 'gpu', ts: 0, dur: 1, args }]);
  write('passes.cpp', 'void Draw() {\n  PROFILE3_GPU("shadows");\n}\n');
  expect(run('summary', path, '--source', '.').stdout).toMatch(/^shadows .* passes\.cpp:2$/m);
  expect(run('summary', path, '--source', '.', '--format', 'csv').stdout).toMatch(
    /^shadows,.*,passes\.cpp,2,$/m,
  );
});

test('prints CSV in which no name is a formula', () => {
  const lines = run('summary', path, '--format', 'csv').stdout.split('\n');
  expect(lines[0]).toMatch(/^name,kind,file,line,count,totalNs,/);
  expect(lines).toContain(`"'=cmd(),""x"";'+1",gpu,,,20,200000,200000,10000,10000,10000,10000,0,1,10000,,,`);
});
