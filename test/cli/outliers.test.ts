import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterAll, expect, test, vi } from 'vitest';
import { addOutliersCommand } from '../../server/cli/outliers';
import { fixture } from '../trace/traces';

const folder = mkdtempSync(join(tmpdir(), 'gpu-zones-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

async function outliers(...args) {
  const program = new Command();
  addOutliersCommand(program);
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await program.parseAsync(['outliers', ...args], { from: 'user' });
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

/** Forty steps of 16 ms, but for step 20, in which `work` takes 32 ms longer. */
function steps(work) {
  const events = Array.from({ length: 40 }, (_, step) => {
    const extra = step === 20 ? 32_000 : 0;
    const event = { ph: 'X', pid: 1, tid: 1, ts: step * 50_000 };
    return [
      { ...event, name: `step ${step}`, dur: 16_000 + extra },
      { ...event, name: work, dur: 4000 + extra },
    ];
  });
  const path = join(folder, 'steps.json');
  writeFileSync(path, JSON.stringify(events.flat()));
  return path;
}

test('leads with the worst frame, and gives both source lines', async () => {
  const lines = (await outliers(fixture('stalls-lock-0.14.0'))).split('\n');
  expect(lines.slice(0, 5)).toEqual([
    "Frame 106 took 96 ms, 6× typical. create_bind_group waited 95 ms for 'device trackers', held by create_texture on asset loader 1.",
    expect.stringMatching(/\+95 ms +CPU +create_bind_group .*stalls.cpp:64$/),
    expect.stringMatching(/blocked by create_texture on asset loader 1 .*stalls.cpp:29$/),
    '  Typical: frame 107 (16 ms)',
    '  Same cause: frames 59 (63 ms), 143 (51 ms), 25 (41 ms), 60 (36 ms), 179 (31 ms)',
  ]);
});

test('prints JSON, in which a numbered frame zone is no cause', async () => {
  expect(JSON.parse(await outliers(steps('work'), '--frame-zone', 'step', '--format', 'json'))).toEqual({
    notes: [],
    stretches: [],
    outliers: [
      {
        frame: 20,
        startNs: 1e9,
        durationNs: 48e6,
        typicalNs: 16e6,
        typicalFrame: 19,
        explanation: 'Frame 20 took 48 ms, 3× typical. work took 32 ms more than usual.',
        gpuBound: false,
        mainCause: 0,
        unzonedExcessNs: 0,
        causes: [{ zone: 'work', kind: 'cpu', excessNs: 32e6 }],
      },
    ],
    groups: [{ frames: [20] }],
  });
});

test('a name cannot drive the terminal', async () => {
  const text = await outliers(steps('\x1b[2Jwork'), '--frame-zone', 'step');
  expect([text.includes('\x1b'), text.includes('\\u001b[2Jwork')]).toEqual([false, true]);
});

test('a capture without frames is refused with advice', async () => {
  await expect(outliers(steps('work'))).rejects.toThrow(/steps.json: .*no frames.*--frame-zone/);
});

/** Forty sections of one zone, each given by its start and its length in milliseconds. */
function loop(name, spanOf) {
  const events = Array.from({ length: 40 }, (_, at) => {
    const [ts, dur] = spanOf(at).map((ms) => 1000 * ms);
    return { ph: 'X', name, pid: 1, tid: 1, ts, dur };
  });
  const path = join(folder, `${name}.json`);
  writeFileSync(path, JSON.stringify(events));
  return path;
}

test('says that it has left out the start-up', async () => {
  const path = loop('frame', (at) => (at === 0 ? [0, 5000] : [4984 + 16 * at, 16]));
  expect(await outliers(path)).toContain('Note: Left out as start-up: 1 slow frame, 5.0 s in all.');
  expect(await outliers(path, '--frames', '10..')).not.toContain('Note');
});

test('says that it has left out a slow last frame', async () => {
  const path = loop('frame', (at) => [16 * at, at === 39 ? 200 : 16]);
  expect(await outliers(path)).toMatch(
    /^No frame is much slower.*\nNote: Left out as shutdown: 1 slow frame, 200 ms/,
  );
});

test('says that a stall between two frames is in neither', async () => {
  const path = loop('frame', (at) => [16 * at + (at > 20 ? 800 : 0), 2]);
  expect(await outliers(path)).toMatch(/Note: A gap of 814.00 ms follows frame 21\..*\[gap-between-frames\]/);
});

test('names the zone that is likely to be the frame', async () => {
  await expect(outliers(loop('RunLoop', (at) => [16 * at, 15]))).rejects.toThrow('It may be "RunLoop".');
  await expect(outliers(loop('compile', (at) => [at ** 2, 2 * at]))).rejects.toThrow(/--frame-zone\.$/);
});
