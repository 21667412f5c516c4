import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withProgress } from '../../server/cli/terminal';
import { bundle } from '../trace/bundle';
import { fixture } from '../trace/traces';
import { nestedPayload, pack } from '../trace/tracy-files';

const { folder, script } = await bundle('server/cli/main.ts');

const summary = (...args) =>
  spawnSync(process.execPath, [script, 'summary', ...args], { cwd: folder, encoding: 'utf8' });

function write(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

test('prints tables, and nothing on standard error', () => {
  const { status, stdout, stderr } = summary(fixture('fault-open-gpu-zone-0.14.0'));
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatchInlineSnapshot(`
    "The limit is unknown: of a 4 ms frame, the GPU works 1 ms. The GPU's clock is not the CPU's, so waits cannot be seen. Calibrate the GPU context, or apply the repair if a finding offers one.

    fault_open_zone · Tracy 0.14.0 · 208.99 ms
    6 frames: median 4.00 ms, p95 5.25 ms, p99 5.25 ms, max 5.25 ms

    Track         Kind  Zones
    direct queue  GPU       6
    Main thread   CPU       6

    GPU zone  Count  Excluded    Total     Self   Median      p95      Max  Per frame  Source
    water         5         1  5.00 ms  5.00 ms  1.00 ms  1.00 ms  1.00 ms    1.00 ms  fault_open_zone.cpp:12

    CPU zone  Count     Total      Self   Median      p95      Max  Per frame  Source
    draw          6  24.93 ms  24.93 ms  4.00 ms  5.25 ms  5.25 ms    4.00 ms  fault_open_zone.cpp:26

    Excluded: sections that never ended, or whose times are missing, impossible or clamped.

    No zone runs on the GPU for 3.00 ms (30.0%), in 3 gaps.
    Idle for       From  The CPU was mostly in  Until
     1.00 ms  251.78 ms  draw                   water
     1.00 ms  253.78 ms  draw                   water
     1.00 ms  258.78 ms  draw                   water

    warning: 1 section of "water" never ended, though the program went on. [unclosed-zone]
      At:     water · direct queue · frame 5 · 256.78 ms · fault_open_zone.cpp:12
      Cause:  An early return, an exception or a condition skipped the end. Where ends carry no names, it may be the end of a zone inside this one, which then took the next end.
      Effect: They are drawn to the end of the capture and left out of the statistics. Later zones may be nested in them.
      Advice: End the zone on every path, best with a scope guard. \`gpu-zones check\` finds the path.
    "
  `);
});

test('prints the JSON that scripts rely on', () => {
  const json = JSON.parse(summary(fixture('fault-wraparound-0.14.0'), '--format', 'json').stdout);
  expect(json).toMatchObject({
    format: 'Tracy 0.14.0',
    frames: { count: 10, maxNs: 15_658_787 },
    findings: [{ check: 'impossible-duration', severity: 'warning', count: 5 }],
  });
  expect(json.tracks[1]).toEqual({ name: '30-bit counter', kind: 'gpu', zones: 10 });
  expect(json.zones[1]).toEqual({
    name: 'pass 30',
    kind: 'gpu',
    file: '/home/dev/demo/src/fault_wraparound.cpp',
    line: 24,
    tracks: [{ name: '30-bit counter', count: 5, totalNs: 20e6 }],
    count: 5,
    totalNs: 20e6,
    selfNs: 20e6,
    minNs: 4e6,
    medianNs: 4e6,
    p95Ns: 4e6,
    maxNs: 4e6,
    excluded: 5,
    sectionsPerFrame: 1,
    perFrameNs: 4e6,
  });
});

test('applies repairs only when asked', () => {
  const read = (...flags) => summary(fixture('fault-cross-thread-mispaired-0.14.0'), ...flags).stdout;
  expect(read()).toMatch(/gbuffer +1 +8.00 ms[^]*apply it with --repair/);
  expect(read('--repair')).toMatch(/gbuffer +1 +5.00 ms[^]*\(applied\)/);
});

test('takes several GPU tracks and a frame zone', () => {
  const events = ['a', 'b', 'c'].flatMap((name, tid) => [
    { ph: 'M', name: 'thread_name', pid: 1, tid, args: { name } },
    { ph: 'X', name: `${name} work`, pid: 1, tid, ts: 0, dur: 5 },
  ]);
  const flags = ['--gpu-track', 'b$', '--gpu-track', 'c$', '--frame-zone', 'a work', '--format', 'json'];
  const { tracks, frames } = JSON.parse(
    summary(write('plain.json', JSON.stringify(events)), ...flags).stdout,
  );
  expect([tracks.map(({ kind }) => kind), frames.maxNs]).toEqual([['gpu', 'gpu', 'cpu'], 5000]);
});

test.each(['--gpu-track', '--frame-zone'])('refuses a %s that matches nothing', (flag) => {
  const { status, stdout, stderr } = summary(fixture('gl-0.14.0'), flag, 'nothing');
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^gpu-zones: .*gl-0.14.0.tracy: No .*"nothing".*\n$/);
});

test('says how many rows the text leaves out', () => {
  expect(summary(fixture('fault-many-contexts-0.14.0')).stdout).toMatch(/… and 23\d more; --format json/);
});

test('goes by content, not by name', () => {
  expect(summary(write('no extension', readFileSync(fixture('gl-0.10.0')))).stdout).toContain('Tracy 0.10.0');
});

test('lets no control character from a capture reach the terminal', () => {
  const name = 'a\x1b[2J\x9b\x7f\r\n\u202eb';
  const file = write('names.tracy', pack(nestedPayload({ name })));
  const [text, json] = [summary(file).stdout, summary(file, '--format', 'json').stdout];
  expect((text + json).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(text).toContain(String.raw`a\u001b[2J\u009b\u007f\u000d\u000a\u202eb`);
  expect(JSON.parse(json).zones[0].name).toBe(name);
});

test.each([
  ['empty.tracy', '', 'the file is empty'],
  [
    'cut.tracy',
    readFileSync(fixture('gl-0.14.0')).subarray(0, 9),
    'this Tracy capture is cut short: the file ends in its header',
  ],
])('refuses %s in one line, with status 2', (name, content, cause) => {
  expect(summary(write(name, content))).toMatchObject({
    status: 2,
    stdout: '',
    stderr: `gpu-zones: ${name}: ${cause}\n`,
  });
});

test('refuses a format that it does not have', () => {
  expect(summary(fixture('gl-0.14.0'), '--format', 'xml')).toMatchObject({ status: 2, stdout: '' });
});

test('shows progress on a terminal, and clears it even when the work fails', async () => {
  const written = [];
  const terminal = { isTTY: true, write: (text) => written.push(text) };
  const spy = vi.spyOn(process, 'stderr', 'get').mockReturnValue(terminal);
  onTestFinished(() => spy.mockRestore());
  const work = async (report) => {
    report(0.5);
    throw new Error('damaged');
  };
  await expect(withProgress('Reading', work)).rejects.toThrow('damaged');
  expect(written).toEqual(['\r\x1b[KReading 50%', '\r\x1b[K']);
});
