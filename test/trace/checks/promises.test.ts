/** What a finding and its repair say, against what happens to the zones. */

import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHECKS } from '../../../server/trace/checks';
import { fixtureFolder, openFixture } from '../traces';
import { capture, examined, gpu, MS, recorded, times, zone } from './captures';

const REPAIRED = { repairs: CHECKS.map(({ id }) => id) };
const HOUR = 3_600_000;
const faulty = readdirSync(fixtureFolder).flatMap((file) => /^(fault-.*)\.tracy$/.exec(file)?.[1] ?? []);
const passes = (lag) =>
  gpu(times(20, (at) => recorded(zone('pass', 10 * at + lag(at), 10 * at + lag(at) + 2), 10 * at)));

test('what a finding says of the statistics is true of its zones, with repairs and without', async () => {
  const claims = { leftOut: 0, counted: 0 };
  for (const name of faulty)
    for (const interpretation of [{}, REPAIRED]) {
      const trace = await openFixture(name);
      for (const { effect, zones } of examined(trace, interpretation).findings) {
        const counts = new Set(zones.map(({ track, zone }) => trace.tracks[track].zones.flags[zone] === 0));
        const isLeftOut = /left out of the statistics|statistics leave out|no usable duration/.test(effect);
        if (!isLeftOut && !/Durations are correct|count in the statistics|is shifted/.test(effect)) continue;
        claims[isLeftOut ? 'leftOut' : 'counted']++;
        expect([...counts], `${name}: ${effect}`).toEqual([!isLeftOut]);
      }
    }
  expect(Math.min(claims.leftOut, claims.counted)).toBeGreaterThan(3);
});

test.each(faulty)('repairs change only the tracks whose findings offer one, in %s', async (name) => {
  const [before, after] = await Promise.all([openFixture(name), openFixture(name)]);
  const offered = examined(before).findings.flatMap(({ repair, zones }) => (repair ? zones : []));
  examined(after, REPAIRED);
  const soundTimes = ({ zones: { start, end, flags } }) =>
    [start, end].map((column) => column.filter((_, row) => !flags[row])).join();
  const changed = [...before.tracks.keys()].filter(
    (track) => soundTimes(before.tracks[track]) !== soundTimes(after.tracks[track]),
  );
  expect(changed).toEqual([...new Set(offered.map(({ track }) => track))]);
});

test('zones whose starts Tracy has overwritten are promised no duration, and offered no repair', async () => {
  const { findings, row } = examined(await openFixture('fault-clock-offset-0.14.0'), REPAIRED);
  const behind = findings.find(({ examples }) => examples[0].zone === 'behind');
  expect(behind.effect).toBe(
    'The statistics leave out 5 sections before time zero. ' +
      'The file has no usable duration for 5 sections, and no shift brings it back.',
  );
  expect(behind.repair).toBeUndefined();
  expect(row('behind')).toMatchObject({ count: 0, excluded: 5 });
});

test('a shift names the sections that it brings back, and the other tracks that it moves', () => {
  const make = () => capture([passes(() => -55), { ...passes(() => HOUR), name: 'copy' }], { frames: 20 });
  const before = examined(make());
  expect(before.findings.map(({ repair }) => repair.label)).toEqual([
    'Shift the track 55.00 ms later, count 6 more sections in the statistics and shift "copy" too',
    'Shift the track 3600.00 s earlier and shift "queue" too',
  ]);
  expect([before.row('pass').count, examined(make(), REPAIRED).row('pass').count]).toEqual([34, 40]);
});

test('a shift loses no zone to time zero, and revives none that is wrong in itself', () => {
  const track = passes((at) => HOUR + (at === 0 ? 0 : 3));
  track.zones.push(
    ...times(20, (at) => recorded(zone('pass', HOUR + 203 + 10 * at, HOUR + 205 + 10 * at), 200 + 10 * at)),
  );
  track.zones.push(recorded(zone('reversed', HOUR + 410, HOUR + 409), 400));
  const { row, verdicts } = examined(capture([track], { frames: 40 }), REPAIRED);
  expect(row('pass')).toMatchObject({ count: 40, totalNs: 80 * MS });
  expect(verdicts).toEqual(['warning clock-skew 40', 'warning impossible-duration 1']);
});
