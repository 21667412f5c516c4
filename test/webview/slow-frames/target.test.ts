import { expect, test } from 'vitest';
import {
  formatTarget,
  longestOnTarget,
  measuredTarget,
  parseTarget,
} from '../../../webview/slow-frames/target';

test('only measured pacing gives a target', () => {
  expect(formatTarget(measuredTarget({ verdict: 'paced', frameNs: 13.89e6 }))).toBe('72 Hz');
  for (const verdict of ['gpu', 'cpu', 'serial', 'unknown'])
    expect(measuredTarget({ verdict, frameNs: 16.67e6 })).toBeUndefined();
});

test.each([
  ['144 FPS', '144 Hz'],
  [' 59.94hz ', '59.94 Hz'],
  ['120', '120 Hz'],
  ['8,3 ms', '8.3 ms'],
  ['.5 s', '500 ms'],
  ['700 µs', '0.7 ms'],
])('"%s" is read as %s', (text, target) => {
  expect(formatTarget(parseTarget(text, 'Hz'))).toBe(target);
});

test.each(['', 'fast', '0', '0 ms', '-5 ms', '60 Hz 2', '5 kg', '5 constructor', '99999999 Hz'])(
  '"%s" is no target',
  (text) => {
    expect(parseTarget(text, 'Hz')).toBeUndefined();
  },
);

test('only a paced program is allowed its jitter', () => {
  const target = { value: 10, unit: 'ms' } as const;
  expect(longestOnTarget(target, 8e6)).toBe(10e6);
  expect(longestOnTarget(target, 10.05e6)).toBeCloseTo(11e6);
});
