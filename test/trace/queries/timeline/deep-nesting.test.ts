import { describe, expect, test } from 'vitest';
import { examine } from '../../../../server/trace/checks/examine';
import { FRAMES, NONE } from '../../../../server/trace/model/trace';
import { TraceBuilder } from '../../../../server/trace/model/trace-builder';
import { findOutliers } from '../../../../server/trace/queries/slow-frames/explainer';
import { summarise } from '../../../../server/trace/queries/statistics/summary';

const FRAME_NS = 10e6;
const SLOW_EVERY = 100;

/** Each frame begins `leak`, which stays open or ends with the program, and has one section of `work`. */
function leaking(frameCount, kind, ending) {
  const builder = new TraceBuilder();
  const track = builder.addTrack({ name: 'main', kind });
  const frames = builder.table(FRAMES);
  const [leak, work] = ['leak', 'work'].map((name) => builder.site({ name, kind, color: 0 }));
  let now = 0;
  const begin = (site) => {
    track.begin(site, now);
    if (kind === 'gpu') track.beginSubmit(now, NONE);
  };
  for (let frame = 1; frame <= frameCount; frame++) {
    const end = now + (frame % SLOW_EVERY === 0 ? 3 : 1) * FRAME_NS;
    frames.push({ start: now, end, partial: 0 });
    begin(leak);
    begin(work);
    track.end((now = end));
  }
  for (let frame = 0; ending === 'late' && frame < frameCount; frame++) track.end(now + 1);
  builder.frameSets.push({ name: 'Frames', firstNumber: 1, frames: frames.finish() });
  return builder.finish();
}

/** Every walk in the tree reads the column of parents, so its reads measure the work. */
function stepsOf(trace, work) {
  const { zones } = trace.tracks[0];
  let steps = 0;
  zones.parent = new Proxy(zones.parent, {
    get(column, key) {
      steps++;
      return typeof column[key] === 'function' ? column[key].bind(column) : column[key];
    },
  });
  work(trace);
  return steps;
}

describe.each([
  ['cpu', 'open'],
  ['cpu', 'late'],
  ['gpu', 'open'],
  ['gpu', 'late'],
])('a leak in each frame of a %s track, ending %s', { timeout: 60_000 }, (kind, ending) => {
  function expectLinear(work) {
    const [few, many] = [1500, 6000].map((frames) => stepsOf(leaking(frames, kind, ending), work));
    expect(many / few).toBeLessThan(5);
  }

  test('is examined and summarised in linear steps', () => {
    expectLinear((trace) => {
      const { findings } = summarise(trace, examine(trace).findings);
      expect(findings.map(({ check }) => check)).toEqual(['depth-growth']);
    });
  });

  test('has its slow frames explained in linear steps', () => {
    expectLinear((trace) => {
      const [set] = trace.frameSets;
      const slow = findOutliers(trace, set).map(({ causes, unzonedExcessNs }) => ({
        causes: causes.map(({ zone, excessNs }) => [zone, excessNs]),
        unzonedExcessNs,
      }));
      const wanted = { causes: [['work', 2 * FRAME_NS]], unzonedExcessNs: 0 };
      expect(slow).toEqual(Array(set.frames.length / SLOW_EVERY).fill(wanted));
    });
  });
});
