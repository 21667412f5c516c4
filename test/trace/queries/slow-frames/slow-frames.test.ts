import { describe, expect, test } from 'vitest';
import { LockAction, StopReason } from '../../../../server/trace/model/trace';
import { TraceBuilder } from '../../../../server/trace/model/trace-builder';
import { findOutliers } from '../../../../server/trace/queries/slow-frames/explainer';
import { FrameSetReview } from '../../../../server/trace/queries/slow-frames/frame-set-review';
import { slowFrames } from '../../../../server/trace/queries/slow-frames/slow-frames';
import {
  explanation,
  groupByCause,
  roughDuration,
} from '../../../../server/trace/queries/slow-frames/wording';
import { traceOf, zone } from '../../traces';

// Times are milliseconds here.
const ns = (ms) => Math.round(ms * 1e6);

function table(rows) {
  const columns = Object.keys(rows[0]).map((key) => [key, Float64Array.from(rows, (row) => row[key])]);
  return { ...Object.fromEntries(columns), length: rows.length };
}

function frameSet(durations, partial = []) {
  let time = 0;
  const rows = durations.map((ms, row) => ({
    start: ns(time),
    end: ns((time += ms)),
    partial: Number(partial.includes(row)),
  }));
  return { name: 'Frames', firstNumber: 0, frames: table(rows) };
}

const steady = (ms, except = {}) => Array.from({ length: 60 }, (_, row) => except[row] ?? ms);

/** Frame 30 begins at AT and takes `slowMs`; all others take 16. `other` and `loader` are threads 0 and 1. */
const AT = 480;
const [LOADER, RENDER] = [1, 2];
const usual = (at) => [
  zone('update', at, at + 4, zone('bind', at + 1, at + 2)),
  zone('draw', at + 4, at + 8, zone('bind', at + 5, at + 6)),
  zone('present', at + 8, at + 16),
];
/** `bind` lasts from AT + 1 to AT + 42. */
const longBind = [
  zone('update', AT, AT + 44, zone('bind', AT + 1, AT + 42)),
  zone('draw', AT + 44, AT + 48, zone('bind', AT + 45, AT + 46)),
];

function capture({ slow = longBind, slowMs = 48, other = [], loader = [], gpu = () => [] } = {}) {
  const builder = new TraceBuilder();
  const set = frameSet(steady(16, { 30: slowMs }));
  builder.frameSets.push(set);
  const starts = Array.from(set.frames.start, (start) => start / 1e6);
  const addTrack = (heading, zones) => {
    const track = builder.addTrack(heading);
    const add = ({ name, start, end, children, submit }) => {
      track.begin(builder.site({ name, kind: heading.kind, color: 0 }), ns(start));
      if (submit) track.beginSubmit(ns(submit[0]), RENDER);
      children.forEach(add);
      if (submit) track.endSubmit(ns(submit[1]));
      track.end(ns(end));
    };
    zones.forEach(add);
  };
  const render = starts.flatMap((at, frame) => (frame === 30 ? slow : usual(at)));
  for (const [name, zones] of Object.entries({ other, loader, render }))
    addTrack({ name, kind: 'cpu', thread: builder.addThread({ id: name, name }) }, zones);
  addTrack({ name: 'queue', kind: 'gpu' }, starts.flatMap(gpu));
  return builder.finish();
}

function outlierOf(trace) {
  const outliers = findOutliers(trace, trace.frameSets[0]);
  expect(outliers.map(({ frame }) => frame)).toEqual([30]);
  return outliers[0];
}
const causesOf = ({ causes }) => causes.map((each) => `${each.kind} ${each.zone} ${each.excessNs / 1e6}`);
const blockerOf = (trace) => outlierOf(trace).causes[0].blockedBy;
const backToBack = (name, from, to, ms) =>
  Array.from({ length: (to - from) / ms }, (_, step) => zone(name, from + step * ms, from + (step + 1) * ms));
const upload = zone('upload', AT, AT + 41.9);

describe('which frames are slow', () => {
  test.each([
    ['60 Hz', steady(16, { 10: 19.5, 20: 21 }), [20]],
    ['240 Hz', steady(4.2, { 10: 5.5, 20: 7 }), [20]],
    ['10 Hz', steady(100, { 10: 115, 20: 125 }), [20]],
    ['a burst', steady(16, { 20: 40, 21: 40, 22: 40, 59: 40 }), [20, 21, 22, 59]],
    ['start-up', steady(16, { 0: 300, 1: 80, 5: 80 }), [5]],
    ['a heavy scene', steady(16).fill(33, 20, 40), []],
    ['jitter', steady(0, { 31: 300 }).map((ms, row) => ms || 70 + ((row * 3) % 7) * 10), [31]],
    ['one frame', [16], []],
  ])('%s', (_, durations, rows) => {
    expect(slowFrames(traceOf([]), frameSet(durations)).map(({ row }) => row)).toEqual(rows);
  });

  test('a partial frame is none', () => {
    expect(slowFrames(traceOf([]), frameSet(steady(16, { 59: 500 }), [59]))).toEqual([]);
  });
});

describe('causes', () => {
  test('are self time summed across parents, and a wait that shrank is none', () => {
    const slow = [
      zone('update', AT, AT + 19, zone('bind', AT + 1, AT + 17)),
      zone('draw', AT + 19, AT + 48, zone('bind', AT + 20, AT + 46)),
    ];
    const trace = capture({ slow });
    const outlier = outlierOf(trace);
    expect(causesOf(outlier)).toEqual(['cpu bind 40']);
    expect(explanation(outlier)).toBe('Frame 30 took 48 ms, 3× typical. bind took 40 ms more than usual.');
    const { track, zone: row } = outlier.causes[0].section;
    expect([trace.tracks[track].zones.start[row], outlier.typicalFrame]).toEqual([ns(AT + 20), 29]);
  });

  test('come from the thread that keeps step with the frames, not from the busiest', () => {
    const outlier = outlierOf(capture({ other: backToBack('job', 0.1, 990.1, 0.25) }));
    expect(causesOf(outlier)).toEqual(['cpu bind 40']);
  });

  test('may have none that dominates', () => {
    const slow = ['a', 'b', 'c'].map((name, step) => zone(name, AT + 16 * step, AT + 16 * (step + 1)));
    expect(explanation(outlierOf(capture({ slow })))).toContain('No one zone dominates');
  });

  test('may lie outside any zone', () => {
    expect(explanation(outlierOf(capture({ slow: usual(AT) })))).toContain('32 ms more than usual outside');
  });
});

describe('the GPU', () => {
  const slow = [...usual(AT).slice(0, 2), zone('present', AT + 8, AT + 48)];
  const pass = (submit, start, end) => [{ ...zone('shadows', start, end), submit }];

  test('has its work counted in the frame that submitted it, and no thread is blamed for the wait', () => {
    const gpu = (at, frame) => pass([at + 5, at + 6], at + 100, at + (frame === 30 ? 138 : 103));
    const outlier = outlierOf(capture({ slow, gpu, loader: [zone('upload', AT + 7, AT + 47.9)] }));
    expect(causesOf(outlier)).toEqual(['gpu shadows 35']);
    expect(explanation(outlier)).toContain('GPU-bound. shadows took 35 ms more than usual on the GPU.');
  });

  test('may be slow in every pass', () => {
    const gpu = (at, frame) => {
      const ms = frame === 30 ? 12 : 1;
      return ['a', 'b', 'c'].map((name, step) => zone(name, at + step * ms, at + (step + 1) * ms));
    };
    expect(explanation(outlierOf(capture({ slow, gpu })))).toContain(
      'No one GPU zone dominates; a grew most',
    );
  });

  test('can hold up a later frame', () => {
    const gpu = (at, frame) =>
      frame === 29 ? pass([at + 5, at + 6], AT + 8, AT + 47) : pass([at + 5, at + 6], at + 60, at + 63);
    expect(explanation(outlierOf(capture({ slow, gpu })))).toContain('on the GPU, submitted in frame 29.');
  });

  test('is not blamed for a zone that was recorded around a stall', () => {
    const gpu = (at, frame) => pass([at, at + (frame === 30 ? 44 : 4)], at, at + (frame === 30 ? 45 : 4));
    const outlier = outlierOf(capture({ gpu, loader: [upload] }));
    expect([causesOf(outlier), outlier.gpuBound]).toEqual([['cpu bind 40'], false]);
  });
});

describe('blockers', () => {
  function withLock(trace, releaseMs) {
    const events = [
      [AT + 0.1, LOADER, LockAction.obtain],
      [AT + 1, RENDER, LockAction.wait],
      [releaseMs, LOADER, LockAction.release],
      [releaseMs, RENDER, LockAction.obtain],
      [AT + 42, RENDER, LockAction.release],
    ].map(([ms, thread, action]) => ({ time: ns(ms), thread, action }));
    return { ...trace, locks: [{ name: 'pool', shared: false, events: table(events) }] };
  }

  /** The render thread sleeps from `sleepMs` until `waker` wakes it. */
  function withScheduler(trace, waker, sleepMs = AT + 1) {
    const run = (thread, from, to) => ({
      thread,
      cpu: thread,
      wakeup: ns(from),
      wakeupCpu: waker,
      start: ns(from),
      end: ns(to),
      stopReason: StopReason.waiting,
    });
    const runs = table([run(waker, 0, 990), run(RENDER, 0, sleepMs), run(RENDER, AT + 41.8, 990)]);
    return { ...trace, threadRuns: runs, cpuSlices: runs };
  }

  test('a lock names the zone that took it', () => {
    const loader = [zone('job', AT - 5, AT + 60, { ...upload, children: [zone('copy', AT + 0.5, AT + 41)] })];
    expect(explanation(outlierOf(withLock(capture({ loader }), AT + 41)))).toContain(
      "bind waited 40 ms for 'pool', held by upload on loader.",
    );
  });

  test('a holder need be in no zone', () => {
    expect(blockerOf(withLock(capture(), AT + 41))).toMatchObject({ thread: 'loader', zone: null });
  });

  test('a short wait does not explain long work', () => {
    expect(blockerOf(withLock(capture(), AT + 3))).toBeUndefined();
  });

  test('a wake-up names the waker', () => {
    expect(blockerOf(withScheduler(capture({ loader: [upload] }), LOADER))).toMatchObject({
      thread: 'loader',
      zone: 'upload',
      evidence: 'wakeup',
    });
  });

  test('a thread that a timer interrupted is no waker', () => {
    expect(blockerOf(withScheduler(capture({ other: backToBack('mix', 0, 960, 60) }), 0))).toBeUndefined();
  });

  test('a thread that was running waited for nobody', () => {
    expect(blockerOf(withScheduler(capture({ loader: [upload] }), LOADER, AT + 41))).toBeUndefined();
  });

  test('an overlap is a suspicion, and falls on the holder and not on another in the queue', () => {
    const trace = capture({ loader: [upload], other: [zone('compile', AT + 3, AT + 42)] });
    expect(explanation(outlierOf(trace))).toContain('It may have waited for upload on loader');
  });

  test('a zone that is usually short is suspected, though it ends just after the one it let go', () => {
    const loader = [...backToBack('upload', 0, 30, 1), zone('upload', AT, AT + 42.1)];
    expect(blockerOf(capture({ loader }))).toMatchObject({ zone: 'upload', evidence: 'overlap' });
  });

  const everyday = backToBack('record', 0, 60, 1);
  test.each([
    ['runs all the time', backToBack('mix', 18, 984, 42)],
    ['goes on afterwards', [zone('upload', AT, AT + 46)]],
    ['ends long before', [zone('upload', AT, AT + 35)]],
    ['overlaps only the end', [zone('upload', AT + 20, AT + 42)]],
    ['is idle', [zone('rest', 0, AT - 1), zone('rest', AT, AT + 42), zone('rest', AT + 43, 990)]],
    ['was held up by the slow zone', [...everyday, zone('record', AT, AT + 42.1)]],
  ])('no zone is suspected that %s', (_, loader) => {
    expect(blockerOf(capture({ loader }))).toBeUndefined();
  });
});

test('outliers are grouped by cause and blocking zone, whichever its thread', () => {
  const outliers = [{ loader: [upload] }, {}, { other: [upload] }].map((options, frame) => ({
    ...outlierOf(capture(options)),
    frame,
  }));
  expect(groupByCause(outliers).map((group) => group.map(({ frame }) => frame))).toEqual([[0, 2], [1]]);
});

describe('for the panel', () => {
  const reviewOf = (trace) => new FrameSetReview(trace, trace.frameSets[0]);
  const ofTimes = (durations) => new FrameSetReview(new TraceBuilder().finish(), frameSet(durations));
  const drawn = (trace, { lanes }) =>
    lanes.map(({ track, rows }) => [
      trace.tracks[track].name,
      ...rows.map((row) => row.map(({ name, lit }) => (lit ? `*${name}` : name)).join(' ')),
    ]);
  const submitted = (at, frame) => [{ ...zone(`pass ${frame}`, at + 20, at + 24), submit: [at + 5, at + 6] }];

  test('a sketch has the own thread, the GPU work that was submitted, and the blocker', () => {
    const trace = capture({ loader: [upload], gpu: submitted });
    const { frame, typical, spanNs } = reviewOf(trace).report(30);
    expect(drawn(trace, frame)).toEqual([
      ['render', 'update draw', '*bind *bind'],
      ['queue', 'pass 30'],
      ['loader', '*upload'],
    ]);
    expect(drawn(trace, typical)).toEqual([
      ['render', 'update draw present', '*bind *bind'],
      ['queue', `pass ${typical.number}`],
    ]);
    expect(spanNs).toBe(ns(48));
  });

  test('a deep cause is shown with the zones just above it', () => {
    const nested = ['a', 'b', 'c', 'd'].reduceRight(
      (inner, name) => zone(name, AT, AT + 48, inner),
      zone('deep', AT + 1, AT + 47),
    );
    const trace = capture({ slow: [nested] });
    expect(drawn(trace, reviewOf(trace).report(30).frame)).toEqual([['render', 'c', 'd', '*deep']]);
  });

  test('thousands of thin zones are joined, and none is lost', () => {
    const trace = capture({ slow: backToBack('tick', AT, AT + 48, 1 / 128) });
    const [row] = reviewOf(trace).report(30).frame.lanes[0].rows;
    expect(row.length).toBeLessThanOrEqual(300);
    expect(row.reduce((sum, { count }) => sum + count, 0)).toBe(48 * 128);
  });

  test('every slow frame is in a group, however many there are', () => {
    const review = ofTimes(Array.from({ length: 5000 }, (_, row) => (row % 10 === 5 ? 50 : 16)));
    expect(review.times().slow).toHaveLength(500);
    expect(review.causeGroups().flatMap(({ frames }) => frames)).toHaveLength(500);
    expect([review.countOver(ns(16)), review.countOver(ns(15))]).toEqual([500, 5000]);
  });

  test('a frame that is not listed says why', () => {
    const review = ofTimes(steady(16, { 0: 300 }));
    expect(review.report(0).explanation).toMatch(/^Frame 0 took 300 ms, 19× typical.* start-up/);
    expect(review.report(9)).toMatchObject({
      explanation: expect.stringContaining('not stand out'),
      causes: [],
    });
    expect(review.report(60)).toBeNull();
    expect(ofTimes([16]).report(0).typical).toBeUndefined();
  });
});

test('a time in a sentence is rounded, and in seconds once it is long', () => {
  expect([0.254, 96.3, 28_328].map((ms) => roughDuration(ns(ms)))).toEqual(['0.25 ms', '96 ms', '28.3 s']);
});
