import { expect, test } from 'vitest';
import { loopJson } from '../trace/render-loop';
import { commandLine } from './command-line';

const { run, json, write } = await commandLine();
const LOOP = { frames: 120, cpu: { update: 4, record: 1.5 }, gpu: { shadows: 5, lighting: 8 } };
const base = write('base.json', loopJson(LOOP));
const loading = write(
  'loading.json',
  loopJson({ ...LOOP, seed: 2, extraMs: (zone, frame) => (zone === 'update' && frame >= 70 ? 25 : 0) }),
);

test('the summary opens with the limit', () => {
  expect(run('summary', base).stdout).toMatch(
    /^GPU-bound: of a 13(\.\d)? ms frame, .* then waits 7\.\d+ ms in fence\.\n/,
  );
});

test('the limit holds for a range of frames', () => {
  const limits = ['..60', '80..'].map((range) => json('summary', loading, '--frames', range).limit.verdict);
  expect(limits).toEqual(['gpu', 'cpu']);
});

test('fifty slow frames in a row are one stretch, with all the time that they lost', () => {
  const { outliers, stretches } = json('outliers', loading);
  expect([outliers, stretches]).toMatchObject([[], [{ first: 71, last: 120, causes: [{ zone: 'update' }] }]]);
  expect(stretches[0].lostNs / 50e6).toBeCloseTo(30.5 - 13, 0);
  expect(run('outliers', loading).stdout).toContain('update grew most, by 25 ms a frame.');
});

test('the report of a new fence wait leads with the frame and the limit, and blames no wait', () => {
  const serial = write('serial.json', loopJson({ ...LOOP, seed: 3, readsBack: true }));
  const { status, stdout } = run('compare', base, serial, '--max-regression', '10', '--format', 'markdown');
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^\*\*GPU Zones: Frame time 1[23]\.\d+ ms → 18\.\d+ ms[^]*\| GPU \|[^]*\| Serial, by `read back` \|/,
  );
  const { regressions, exceededBy } = json('compare', base, serial, '--max-regression', '10').maxRegression;
  expect([regressions, exceededBy]).toMatchObject([[{ kind: 'frame', name: 'median' }], []]);
});

test('two ranges of one capture can be compared', () => {
  const { frames, zones } = json('compare', loading, '--base-frames', '..60', '--new-frames', '80..');
  expect([frames.verdict, frames.baseSamples, frames.newSamples]).toEqual(['slower', 60, 41]);
  expect(zones.find(({ name }) => name === 'update').verdict).toBe('slower');
  expect(run('compare', loading, '--base-frames', '..60')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--new-frames'),
  });
});
