import { linkSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ZoneFlag } from '../../server/protocol/capture';
import { writeWhole } from '../../server/cli/write-whole';
import { examine } from '../../server/trace/checks/examine';
import { openCapture } from '../../server/trace/importers/open-capture';
import { LockAction } from '../../server/trace/model/trace';
import { commandLine } from './command-line';

const { folder, run, json, write, capture } = await commandLine();
const read = (name) => readFileSync(join(folder, name), 'utf8');

function figures(...args) {
  const { frames, zones } = json('summary', ...args);
  return { frames, zones: Object.fromEntries(zones.map((z) => [[z.kind, z.name, z.file, z.line], z])) };
}

test.each([
  'tracy/renderer-0.14.0.tracy',
  'tracy/fault-open-gpu-zone-0.14.0.tracy',
  'tracy/fault-uncollected-0.14.0.tracy',
  'tracy/fault-clock-offset-0.14.0.tracy',
  'unreal/synthetic-legacy-clamp.utrace',
])('an export of %s opens with the same figures', (name) => {
  const path = resolve('test/fixtures', name);
  expect(run('export', path, '--output', 'out.json').status).toBe(0);
  expect(figures('out.json')).toEqual(figures(path));
});

/** Each flagged section, and the checks that account for them. */
async function suspectsOf(path) {
  const trace = await openCapture(path);
  const checks = examine(trace).findings.map(({ check }) => check);
  const sections = trace.tracks.flatMap(({ suspects, zones: { site, flags, start, end } }) =>
    Array.from(suspects.zone, (zone) => ({
      name: trace.sites[site[zone]].name,
      flag: flags[zone],
      clampedNs: flags[zone] === ZoneFlag.clamped ? end[zone] - start[zone] : undefined,
    })),
  );
  return { checks, sections: sections.map((section) => JSON.stringify(section)).sort() };
}

test.each([
  ['open', 'unclosed-zone', 'tracy/fault-open-gpu-zone-0.14.0.tracy'],
  ['unresolved', 'unresolved-timestamp', 'tracy/fault-uncollected-0.14.0.tracy'],
  ['impossible', 'impossible-duration', 'tracy/fault-wraparound-0.14.0.tracy'],
  ['clamped', 'clamped-after-spike', 'unreal/synthetic-legacy-clamp.events.csv'],
])('%s sections open again as such', async (flag, check, name) => {
  const path = resolve('test/fixtures', name);
  run('export', path, '--output', 'out.json');
  const [before, after] = await Promise.all([path, join(folder, 'out.json')].map(suspectsOf));
  expect(before.sections).toContainEqual(expect.stringContaining(`"flag":${ZoneFlag[flag]}`));
  expect(after.sections).toEqual(before.sections);
  expect(after.checks).toContain(check);
  expect(figures('out.json')).toEqual(figures(path));
});

test('takes the reason for an exclusion from older exports too, but from no other program', async () => {
  const excluded = (name, cat, ts, dur) => ({
    ph: 'X',
    name,
    cat,
    pid: 1,
    tid: 1,
    ts,
    dur,
    args: { excluded: 'clamped' },
  });
  const path = write('old.json', [
    excluded('ours', 'gpu-zones.gpu', 0, -0.001),
    excluded('theirs', 'gpu', 5, 1),
  ]);
  const { sections } = await suspectsOf(join(folder, path));
  expect(sections).toEqual([JSON.stringify({ name: 'ours', flag: ZoneFlag.clamped, clampedNs: 0 })]);
});

test('keeps async zones, texts, and the kind of a thread that only sounds like a GPU', () => {
  const half = (ph, name, ts) => ({ ph, name, ts, id: 1, cat: 'net', pid: 1, tid: 1 });
  const path = write('mixed.json', [
    { ph: 'M', name: 'thread_name', pid: 1, tid: 1, args: { name: 'GPU main' } },
    { ph: 'X', name: 'task', cat: 'toplevel', pid: 1, tid: 1, ts: 0.001, dur: 9.007, args: { mesh: 'oak' } },
    ...[half('b', 'load', 1), half('b', 'read', 2), half('e', 'read', 3), half('e', 'load', 5)],
  ]);
  run('export', path, '--output', 'out.json');
  expect(figures('out.json')).toEqual(figures(path));
  expect(read('out.json')).toContain('"text":"mesh: oak"');
});

test('keeps the frame of GPU zones that start together, long after they were submitted', () => {
  const lagging = { ph: 'X', cat: 'gpu', pid: 1, tid: 2, ts: 150 };
  const flow = (id, arrival) => [
    { ph: 's', id, pid: 1, tid: 1, ts: 10 },
    { ph: 'f', id, pid: 1, tid: 2, ts: arrival, bp: 'e' },
  ];
  const path = write('lag.json', [
    ...[0, 100].map((ts) => ({ ph: 'X', name: 'frame', pid: 1, tid: 1, ts, dur: 100 })),
    { ...lagging, name: 'scene', dur: 20 },
    { ...lagging, name: 'sky', dur: 5 },
    ...flow(1, 160),
    ...flow(2, 151),
  ]);
  run('export', path, '--output', 'out.json');
  const { zones } = json('summary', 'out.json', '--frames', '1');
  expect(zones.map(({ name }) => name)).toEqual(['frame', 'scene', 'sky']);
});

test('keeps the numbers of frames', () => {
  const path = capture('steps.json', 6, (frame) => [['=sum', 100 + frame]]);
  run('export', path, '--frames', '3..5', '--output', 'out.json');
  run('export', 'out.json', '--frames', '4', '--output', 'OUT.CSV');
  expect(read('OUT.CSV')[0]).toBe('\uFEFF');
  expect(read('OUT.CSV').slice(1)).toMatchInlineSnapshot(`
    "name,kind,track,frame,startNs,durationNs,depth,file,line,excluded,label,text
    '=sum,gpu,Thread 2,4,16001000,103000,0,,,,,
    frame,cpu,Thread 1,4,16000000,16000000,0,,,,,
    "
  `);
});

test('never replaces its input', () => {
  const path = capture('input.json', 2, () => []);
  const before = read(path);
  symlinkSync(path, join(folder, 'soft.json'));
  linkSync(join(folder, path), join(folder, 'hard.json'));
  for (const output of [path, `./${path}`, 'soft.json', 'hard.json']) {
    const { status, stderr } = run('export', path, '--output', output);
    expect([status, stderr]).toEqual([2, expect.stringContaining('the capture itself')]);
  }
  expect(read(path)).toBe(before);
});

test.each([
  ['out.txt', 'must end in .tracy, .json or .csv'],
  ['missing/out.json', 'missing/out.json: cannot write it: no such file or directory'],
])('refuses to write %s', (output, cause) => {
  const path = capture('input.json', 2, () => []);
  const { status, stderr } = run('export', path, '--output', output);
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test('leaves the old file, and nothing else, when writing fails midway', async () => {
  write('kept.json', 'old');
  const before = readdirSync(folder);
  function* failing() {
    yield 'x'.repeat(2 ** 20);
    throw new Error('broken');
  }
  await expect(writeWhole(join(folder, 'kept.json'), failing())).rejects.toThrow('broken');
  expect([read('kept.json'), readdirSync(folder)]).toEqual(['old', before]);
});

test.each(['negative-durations.json', 'supplement-1.tracy'])(
  'the stored export %s opens whole',
  async (name) => {
    const path = resolve('test/fixtures/exports', name);
    const { program, frames, zones } = json('summary', path, '--frames', '7..8');
    expect([program, frames.count, frames.maxNs]).toEqual(['demo', 2, 120_000]);
    expect(zones.map((z) => [z.name, z.kind, z.line, z.count, z.totalNs, z.excluded]).sort()).toEqual([
      ['Bloom', 'gpu', undefined, 0, 0, 2],
      ['Cull', 'cpu', 12, 1, 20_000, 0],
      ['Fence', 'cpu', undefined, 1, 9000, 0],
      ['Leak', 'cpu', undefined, 0, 0, 1],
      ['Load', 'async', undefined, 2, 69_000, 0],
      ['Shadow', 'gpu', undefined, 1, 30_000, 1],
      ['Sky', 'cpu', undefined, 1, 5000, 0],
      ['frame 7', 'cpu', undefined, 1, 100_000, 0],
      ['frame 8', 'cpu', undefined, 1, 120_000, 0],
    ]);
    expect((await suspectsOf(path)).sections.map((section) => JSON.parse(section))).toEqual([
      { name: 'Bloom', flag: ZoneFlag.unresolved },
      { name: 'Bloom', flag: ZoneFlag.impossible },
      { name: 'Leak', flag: ZoneFlag.open },
      { name: 'Shadow', flag: ZoneFlag.clamped, clampedNs: 7000 },
    ]);
  },
);

test('--frames cuts messages and plots too, and locks only where they are free', async () => {
  const path = resolve('test/fixtures/tracy/renderer-0.14.0.tracy');
  expect(run('export', path, '--frames', '40..79', '--output', 'cut.tracy').status).toBe(0);
  const [whole, cut] = await Promise.all([path, join(folder, 'cut.tracy')].map((each) => openCapture(each)));
  const timesOf = ({ messages, plots }) =>
    [messages, ...plots.map(({ points }) => points)].flatMap(({ time }) => [...time]);
  expect(timesOf(cut)).toEqual(timesOf(whole).filter((time) => time >= cut.startNs && time <= cut.endNs));
  expect(timesOf(cut)).not.toEqual([]);
  const { action, length } = cut.locks[0].events;
  expect([action[0], action.at(-1)]).toEqual([LockAction.wait, LockAction.release]);
  expect(length).toBeLessThan(whole.locks[0].events.length);
});

test("names the capture, and leaves no file, if Tracy's format cannot hold it", () => {
  const path = write('long.json', [{ ph: 'X', name: 'job', pid: 1, tid: 1, ts: 0, dur: 40 * 3600e6 }]);
  const before = readdirSync(folder);
  const { status, stderr } = run('export', path, '--output', 'long.tracy');
  expect([status, stderr]).toEqual([2, expect.stringContaining('long.json: it has times past 39 hours')]);
  expect(readdirSync(folder)).toEqual(before);
});
