import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chromeLines } from '../../server/cli/export-chrome';
import { ZoneFlag } from '../../server/protocol/capture';
import { FRAMES } from '../../server/trace/model/trace';
import { TraceBuilder } from '../../server/trace/model/trace-builder';
import { summarise } from '../../server/trace/queries/statistics/summary';
import { randomZones } from '../trace/queries/random-zones';
import { importBytes, openFixture, traceOf, zone } from '../trace/traces';

const reopened = (trace) => importBytes(Buffer.from([...chromeLines(trace)].join('\n')));

const text = fc.string({ unit: fc.constantFrom(...'ab "\\/,:{}\n\0é😀\u2028'), minLength: 1, maxLength: 4 });
const place = fc.record({ file: text, line: fc.integer({ min: 1, max: 9999 }) });
/** From a nanosecond to a minute. */
const span = fc.oneof(fc.integer({ min: 1, max: 2000 }), fc.integer({ min: 1, max: 60e9 }));
const { zones: nestedZones } = fc.letrec((tie) => ({
  zones: fc.array(tie('zone'), { minLength: 1, maxLength: 4 }),
  zone: fc.record({
    name: text,
    place: fc.option(place),
    gap: fc.oneof(fc.constant(0), span),
    ownNs: span,
    children: fc.oneof({ maxDepth: 3 }, fc.constant([]), tie('zones')),
  }),
}));
// The reader trims a thread's name.
const trackName = text.map((name) => `<${name}>`);
const track = fc.record({ name: trackName, kind: fc.constantFrom('cpu', 'gpu'), zones: nestedZones });

function traceWith(tracks, frameLengths) {
  const builder = new TraceBuilder();
  for (const { name, kind, zones } of tracks) {
    const track = builder.addTrack({ name, kind });
    let time = 0;
    const add = ({ name, place, gap, ownNs, children }) => {
      track.begin(builder.site({ name, kind, color: 0, ...place }), (time += gap));
      children.forEach(add);
      track.end((time += ownNs));
    };
    zones.forEach(add);
  }
  const frames = builder.table(FRAMES);
  let time = 0;
  for (const length of frameLengths) frames.push({ start: time, end: (time += length), partial: 0 });
  builder.frameSets.push({ name: 'Frames', firstNumber: 3, frames: frames.finish() });
  return builder.finish();
}

const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();

function contentOf(trace) {
  const { frames, durationNs, zones } = summarise(trace);
  const tracks = trace.tracks.map(({ kind, name, zones: { site, start, end, parent } }) => {
    const names = Array.from(site, (id) => trace.sites[id].name);
    return [kind, name, names, [...start], [...end], [...parent]];
  });
  const figures = zones.map((zone) => ({ ...zone, tracks: sorted(zone.tracks) }));
  return { frames, durationNs, tracks: sorted(tracks), figures: sorted(figures) };
}

test('nested zones open again with the same trees, times, places and figures', () => {
  const tracks = fc.uniqueArray(track, { minLength: 1, maxLength: 3, selector: ({ name }) => name });
  const property = fc.asyncProperty(tracks, fc.array(span, { minLength: 1 }), async (tracks, frames) => {
    const trace = traceWith(tracks, frames);
    expect(contentOf(await reopened(trace))).toEqual(contentOf(trace));
  });
  return fc.assert(property, { seed: 1, numRuns: 50 });
});

test('zones that overlap or have no end open again with the same times and marks', () => {
  const sectionsOf = ({ tracks: [{ zones }], sites }) =>
    Array.from(zones.site, (site, zone) => {
      const flags = zones.flags[zone];
      return [sites[site].name, zones.start[zone], flags === ZoneFlag.unresolved || zones.end[zone], flags];
    });
  const property = fc.asyncProperty(randomZones, async (tree) => {
    // A frame at zero keeps the origin there.
    const trace = traceOf(tree, { frameMarks: [0, 1] });
    expect(sorted(sectionsOf(await reopened(trace)))).toEqual(sorted(sectionsOf(trace)));
  });
  return fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each(['renderer-0.14.0', 'crash-notes-0.14.0', 'import-sample'])(
  'the messages and plots of %s open again',
  async (name) => {
    const channelsOf = ({ messages, plots, strings, threads }) => ({
      messages: Array.from(messages.time, (time, row) => [
        time - messages.time[0],
        strings[messages.text[row]],
        threads[messages.thread[row]]?.name,
        messages.severity[row],
      ]),
      plots: plots.map(({ name, unit, stepped, points: { time, value } }) => {
        return [name, unit, stepped, time.map((each) => each - messages.time[0]), value];
      }),
    });
    const trace = await openFixture(name);
    expect(trace.messages.length).toBeGreaterThan(0);
    expect(channelsOf(await reopened(trace))).toEqual(channelsOf(trace));
  },
);

test('gives excluded sections no length, so that other viewers count no time for them', () => {
  const zones = [zone('lost', 1, NaN), zone('backwards', 9, 5), zone('open', 20, 'open')];
  const { traceEvents } = JSON.parse([...chromeLines(traceOf(zones, { until: 99 }))].join(''));
  expect(traceEvents.filter(({ ph }) => ph === 'X').map(({ dur }) => dur)).toEqual([0, 0, 0]);
});
