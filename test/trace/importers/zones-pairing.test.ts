import { describe, expect, test } from 'vitest';
import { ZoneFlag } from '../../../server/protocol/capture';
import { examine } from '../../../server/trace/checks/examine';
import { frameNumberAt } from '../../../server/trace/frames/frame-sets';
import { Random } from '../../fuzz/random';
import { renderer } from '../command-lists';
import { outline } from '../outline';
import { importBytes } from '../traces';
import { ZonesWriter } from '../zones-writer';

const MS = 1e6;
const SEEDS = 6;
const checksOf = (trace) =>
  examine(trace)
    .findings.filter(({ severity }) => severity !== 'info')
    .map(({ check }) => check);

async function* runs(kind) {
  for (let seed = 0; seed < SEEDS; seed++) {
    const random = new Random(`${JSON.stringify(kind)} ${seed}`);
    const [concurrent, wrapped, jobZones] = [random.oneIn(2), random.oneIn(2), random.oneIn(2)];
    const options = {
      threads: 1 + random.below(4),
      lateFrames: random.below(3),
      concurrent,
      wrapped,
      jobZones,
    };
    const { bytes, zones } = renderer(random, { ...options, ...kind });
    const trace = await importBytes(bytes);
    const checks = checksOf(trace);
    const [{ zones: read, frameTimes, endThreads }] = trace.tracks;
    // The main set has two frames of start-up.
    const trusted = [...read.site.keys()]
      .filter((zone) => read.flags[zone] === 0)
      .map((zone) => ({
        name: trace.sites[read.site[zone]].name,
        start: read.start[zone],
        end: read.end[zone],
        frame: frameNumberAt(trace, frameTimes[zone]) - 2,
        crosses: endThreads.has(zone),
      }));
    const whole = zones.filter(({ end, isLost }) => end !== undefined && !isLost);
    yield { trusted, whole, checks };
  }
}

const lines = (zones) =>
  zones.map(({ name, start, end, frame }) => `${name} ${start}..${end} in ${frame}`).sort();

describe.each(['vulkan', 'c', 'opengl'])('generated command lists, recorded through %s', (api) => {
  test.each([{}, { ties: true }, { pipelined: true }])('healthy zones keep their times: %o', async (kind) => {
    for await (const { trusted, whole, checks } of runs({ api, ...kind })) {
      expect(lines(trusted)).toEqual(lines(whole));
      expect(checks).toEqual([]);
    }
  });

  test('zones that cross lists get their true times and frames', async () => {
    for await (const { trusted, whole } of runs({ api, crossing: true })) {
      expect(lines(trusted)).toEqual(lines(whole));
      if (api === 'c') continue;
      const crossing = whole.filter(({ beginThread, endThread }) => beginThread !== endThread);
      expect(lines(trusted.filter(({ crosses }) => crosses))).toEqual(lines(crossing));
    }
  });

  test.each([
    [{ leak: true }, 0.97],
    [{ lost: true }, 0.9],
    [{ crossing: true, ties: true }, 0.7],
    [{ crossing: true, leak: true }, 0.97],
    [{ crossing: true, lost: true }, 0.9],
  ])('what cannot be told is left out, and the rest is true: %o', async (kind, leastShare) => {
    for await (const { trusted, whole } of runs({ api, ...kind })) {
      const truth = new Set(lines(whole));
      expect(lines(trusted).filter((line) => !truth.has(line))).toEqual([]);
      expect(trusted.length).toBeGreaterThan(leastShare * whole.length);
    }
  });
});

/** Each frame is steps such as `2 +gbuffer 1` and `3 - 6`: the thread, a begin or an end, and its millisecond on the GPU. */
async function record(frames, api = 'vulkan') {
  const writer = new ZonesWriter().context();
  let query = 0;
  frames.forEach((steps, frame) => {
    const startNs = frame * 200 * MS;
    writer.frame(startNs);
    const stamps = steps.split(', ').map((step, at) => {
      const [thread, half, ms] = step.split(' ');
      writer.half({ name: half.slice(1) || undefined, thread: +thread, ns: startNs + at + 1, query, api });
      return [query++, startNs + ms * MS];
    });
    for (const stamp of stamps.filter(([, ns]) => !Number.isNaN(ns))) writer.timestamp(...stamp);
  });
  return importBytes(writer.frame(frames.length * 200 * MS).finish());
}

/** Each zone's name, and its milliseconds or its mark. */
function durations({ tracks: [{ zones }], sites }) {
  const markOf = (zone) => Object.keys(ZoneFlag).find((mark) => ZoneFlag[mark] === zones.flags[zone]);
  const timeOf = (zone) => markOf(zone) ?? (zones.end[zone] - zones.start[zone]) / MS;
  return Array.from(zones.site, (site, zone) => `${sites[site].name} ${timeOf(zone)}`);
}

test('an end that is recorded before its begin is reported with the line and both threads', async () => {
  const trace = await record(['2 - 6, 2 +lighting 7, 1 +gbuffer 1, 2 - 9']);
  expect(durations(trace)).toEqual(['gbuffer 5', 'lighting 2']);
  expect(examine(trace).findings).toMatchObject([
    {
      check: 'cross-thread-zone',
      message: expect.stringContaining('from "thread 1" to "thread 2"'),
      examples: [{ zone: 'gbuffer', file: 'render.cpp', line: 2 }],
    },
  ]);
});

test('a thread that balances the halves of two zones in every frame misleads nothing', async () => {
  const trace = await record(Array(3).fill('1 +gbuffer 1, 2 - 6, 2 +lighting 7, 1 - 9'));
  expect(durations(trace)).toEqual(Array(3).fill(['gbuffer 5', 'lighting 2']).flat());
});

test('ends that name no thread go to the zones that a frame wraps', async () => {
  const trace = await record(['1 +frame 10, 2 +gbuffer 11, 4 - 19, 3 - 16, 3 +lighting 17, 1 - 20'], 'c');
  expect(outline(trace)['gpu queue']).toEqual([
    'frame 10000000..20000000',
    '  gbuffer 11000000..16000000',
    '  lighting 17000000..19000000',
  ]);
});

test.each(['vulkan', 'c'])(
  "threads' passes that overlap deeply keep their own ends, through %s",
  async (api) => {
    const trace = await record(['1 +depth 1, 1 - 5, 2 +ssao 2, 2 - 6'], api);
    expect(durations(trace)).toEqual(['depth 4', 'ssao 4']);
    expect(checksOf(trace)).toEqual([]);
  },
);

test('such passes are left out where nothing says whose end is whose', async () => {
  const trace = await record(['1 +depth 1, 2 +ssao 2, 2 - 7, 1 - 5'], 'c');
  expect(durations(trace)).toEqual(['depth unpaired', 'ssao unpaired']);
  expect(checksOf(trace)).toEqual(['ambiguous-end']);
});

test('pipelined passes keep their pairing beside a zone that crosses threads', async () => {
  const trace = await record(['1 +depth 1, 1 - 5, 1 +ssao 4, 1 - 8, 3 - 15, 2 +post 10']);
  expect(durations(trace)).toEqual(['depth 4', 'ssao 4', 'post 5']);
});

test('a zone that leaks gives back the end of the zone around it', async () => {
  const whole = '1 +frame 1, 1 +water 2, 1 - 3, 1 +sky 4, 1 - 6, 1 - 9';
  const trace = await record([whole, whole, whole.replace('1 - 3, ', ''), whole]);
  expect(durations(trace).slice(6)).toEqual([
    'frame 8',
    'water open',
    'sky 2',
    'frame 8',
    'water 1',
    'sky 2',
  ]);
  expect(examine(trace).findings).toMatchObject([{ check: 'unclosed-zone', severity: 'warning', count: 1 }]);
});

test('a false timestamp or an end too many is no reason to pair by GPU time', async () => {
  const overlapping = '1 +depth 1, 1 - 5, 1 +ssao 2, 1 - 6';
  const stale = await record([overlapping, '1 +depth 1, 1 - -197']);
  expect(durations(stale)).toEqual(['depth 4', 'ssao 4', 'depth impossible']);
  const surplus = await record([overlapping, `${overlapping}, 1 - 9`]);
  expect(durations(surplus)).toEqual(['depth 4', 'ssao 4', 'depth 4', 'ssao 4']);
  expect(surplus.strayEnds.length).toBe(1);
});

test('zones are not paired across halves whose timestamps are missing', async () => {
  const whole = '2 - 6, 2 +lighting 7, 1 +gbuffer 1, 3 - 9';
  const trace = await record([whole, whole.replace('6', '?').replace('7', '?'), whole]);
  expect(durations(trace).slice(2, 4).sort()).toEqual(['gbuffer unpaired', 'lighting unresolved']);
});
