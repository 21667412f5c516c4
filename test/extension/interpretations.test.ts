import { expect, test } from 'vitest';
import { Interpretations, MAX_CAPTURES } from '../../extension/capture/interpretations';
import { AS_RECORDED } from '../../server/protocol/findings';

const CHOSEN = { gpuTracks: ['^queue$'], frameZone: 'tick', repairs: ['clock-skew'] };

function open(stored: Record<string, unknown> = {}) {
  return new Interpretations({
    get: (key: string, fallback?: unknown) => stored[key] ?? fallback,
    update: async (key, value) => void (stored[key] = JSON.parse(JSON.stringify(value))),
  });
}

test('each capture has its own, in the next window too', async () => {
  const stored = {};
  await open(stored).keep('file:///a.json', CHOSEN);
  expect(open(stored).of('file:///a.json')).toEqual(CHOSEN);
  expect(open(stored).of('file:///b.json')).toEqual(AS_RECORDED);
});

test('what version 1 stored is read, and leaves no entry once taken back', async () => {
  const stored = { 'interpretations.v1': [['file:///a.json', CHOSEN]] };
  expect(open(stored).of('file:///a.json')).toEqual(CHOSEN);
  await open(stored).keep('file:///a.json', AS_RECORDED);
  expect(stored).toEqual({ 'interpretations.v1': [] });
});

test('the capture that was changed longest ago is forgotten first', async () => {
  const interpretations = open();
  for (let i = 0; i < MAX_CAPTURES; i++) await interpretations.keep(`${i}`, CHOSEN);
  await interpretations.keep('0', CHOSEN);
  await interpretations.keep('one more', CHOSEN);
  expect(['0', '1', '2'].map((uri) => interpretations.of(uri))).toEqual([CHOSEN, AS_RECORDED, CHOSEN]);
});

test('one that is too large is refused, and the one before stays', async () => {
  const interpretations = open();
  await interpretations.keep('a', CHOSEN);
  expect(() => interpretations.keep('a', { ...CHOSEN, frameZone: 'x'.repeat(20_000) })).toThrow('too long');
  expect(interpretations.of('a')).toEqual(CHOSEN);
});
