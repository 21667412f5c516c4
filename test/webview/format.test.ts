import { expect, test } from 'vitest';
import { ZoneFlag } from '../../server/protocol/capture';
import { formatDuration, formatLocation, formatZoneTime } from '../../webview/format';

test.each([
  [0, '0 ns'],
  [12.4, '12 ns'],
  [999_600, '1 ms'],
  [16_666_667, '16.7 ms'],
  [-2500, '-2.5 µs'],
  [3.6e12, '3,600 s'],
])('%d ns reads as %s', (ns, text) => expect(formatDuration(ns)).toBe(text));

test('a suspect zone shows no duration', () => {
  expect(formatZoneTime(5e6, ZoneFlag.open)).toBe('never ended');
  expect(formatZoneTime(5e6, ZoneFlag.unresolved)).toBe('no GPU time');
});

test('a location is shortened on any system', () => {
  const site = { name: 'draw', kind: 'gpu', color: 0 } as const;
  expect(formatLocation({ ...site, file: 'C:\\game\\draw.cpp', line: 7 })).toBe('draw.cpp:7');
  expect(formatLocation({ ...site, file: '/game/draw.cpp' })).toBe('draw.cpp');
  expect(formatLocation(site)).toBeUndefined();
});
