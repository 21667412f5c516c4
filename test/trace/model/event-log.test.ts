import { describe, expect, it } from 'vitest';
import { EventLog } from '../../../server/trace/model/event-log';
import { FlowRole } from '../../../server/trace/model/flows';
import { TraceBuilder } from '../../../server/trace/model/trace-builder';
import { outline } from '../outline';

/** Each track is a script: `a:1-5` is a whole zone, `+a:1` a begin, `-a:5` an end and `-:5` one with no name. */
function logged(scripts, { processOf = () => 'game', more = () => undefined } = {}) {
  const builder = new TraceBuilder();
  const log = new EventLog(builder);
  const tracks = scripts.map((script, index) => {
    const track = log.addTrack({ name: `t${index}`, kind: 'cpu' }, processOf(index));
    for (const [, sign, name, start, end] of script.matchAll(/([+-]?)(\w*):(\d+)(?:-(\d+))?/g)) {
      const label = name ? log.label({ name }) : undefined;
      if (sign === '+') track.begin(label, +start);
      else if (sign === '-') track.end(+start, label);
      else track.zone(label, +start, +end);
    }
    return track;
  });
  more(log, tracks);
  log.finish();
  return builder.finish();
}
const zonesOf = (...args) => Object.values(outline(logged(...args)));

describe('nesting', () => {
  it.each([
    [
      'sorts, and counts from the earliest time',
      'c:105-106 b:100-104 a:100-110',
      ['a 0..10', '  b 0..4', '  c 5..6'],
    ],
    ['keeps overlapping zones as siblings', 'a:0-10 b:5-15', ['a 0..10', 'b 5..15']],
    ['does not pile up zones of no length', 'a:0-5 b:5-5 c:5-5', ['a 0..5', 'b 5..5', 'c 5..5']],
    ['closes the innermost with an unnamed end', '+a:0 +b:1 -:2 -:3', ['a 0..3', '  b 1..2']],
    ['closes the innermost with a name that no zone has', '+a:0 -done:2', ['a 0..2']],
    ['pairs halves that interleave by name', '+a:0 +b:1 -a:2 -b:3', ['a 0..2', 'b 1..3']],
    ['pairs recursion', '+a:0 +a:1 -a:2 -a:3', ['a 0..3', '  a 1..2']],
    ['lets an unclosed zone hold what follows', '+a:0 b:1-2 c:3-4', ['a 0..open', '  b 1..2', '  c 3..4']],
    [
      'ends that hold with its parent',
      '+f:0 +a:0 b:2-3 -f:5 +f:5 -f:9',
      ['f 0..5', '  a 0..open', '    b 2..3', 'f 5..9'],
    ],
    ['also where the parent is a whole zone', 'f:0-5 +a:1 f:5-9', ['f 0..5', '  a 1..open', 'f 5..9']],
  ])('%s', (_, script, expected) => expect(zonesOf([script])).toEqual([expected]));

  it('keeps a surplus end from closing another zone, also on a track of no process', () => {
    const trace = logged(['+a:0 +b:1 -b:2 -b:3 -a:4'], { processOf: () => undefined });
    expect(outline(trace)).toEqual({ 'cpu t0': ['a 0..4', '  b 1..2'] });
    expect([...trace.strayEnds.time]).toEqual([3]);
    expect(trace.strings[trace.strayEnds.name[0]]).toBe('b');
  });
});

describe('an end on another thread', () => {
  it('is paired by name, and its thread is kept', () => {
    const trace = logged(['+a:0', '+b:1 -a:5 -b:6']);
    expect(Object.values(outline(trace))).toEqual([['a 0..5'], ['b 1..6']]);
    expect(trace.threads[trace.tracks[0].endThreads.get(0)].name).toBe('t1');
    expect(trace.strayEnds.length).toBe(0);
  });

  it('closes the zone before one that begins at the same time', () =>
    expect(zonesOf(['+a:0 +a:5', '-a:5 -a:9'])).toEqual([['a 0..5', 'a 5..9']]));

  it('follows a zone that moves among the threads of a pool', () =>
    expect(zonesOf(['+a:0 -a:12', '-a:2 +a:10'])).toEqual([['a 0..2'], ['a 10..12']]));

  it('is not taken from a zone that began before the capture', () => {
    const trace = logged(['+a:0 -a:4', '-a:2 +a:5 -a:6']);
    expect(Object.values(outline(trace))).toEqual([['a 0..4'], ['a 5..6']]);
    expect([...trace.strayEnds.time]).toEqual([2]);
  });

  it('is not paired across processes', () =>
    expect(zonesOf(['+a:0', '-a:5'], { processOf: String })).toEqual([['a 0..open']]));
});

describe('flows', () => {
  const causes = (script, ...points) => {
    const more = (log, tracks) =>
      points.forEach(([track, time, role]) => log.flow('id', tracks[track], time, FlowRole[role]));
    return [...(logged(['launch:0-9000', script], { more }).tracks[1].submits?.start ?? [])];
  };

  it('arrive in the innermost zone', () =>
    expect(causes('a:10-20 b:10-15', [0, 3, 'start'], [1, 10, 'finish'])).toEqual([NaN, 3]));
  it('can arrive in the next zone', () =>
    expect(causes('a:10-20 b:30-40', [0, 3, 'start'], [1, 15, 'beforeNext'])).toEqual([NaN, 3]));
  it('go on from a step', () =>
    expect(causes('a:10-20 b:30-40', [0, 3, 'start'], [1, 12, 'step'], [1, 30, 'finish'])).toEqual([3, 12]));
  it('lead from one launch to each kernel of a graph', () =>
    expect(causes('a:10-20 b:30-40', [0, 3, 'start'], [1, 10, 'finish'], [1, 30, 'finish'])).toEqual([3, 3]));
  it('keep a launch that a wrong clock puts behind its kernel', () =>
    expect(causes('a:10-20', [0, 50, 'start'], [1, 10, 'finish'])).toEqual([50]));
  it('are over after their last point', () =>
    expect(causes('a:10-20 b:30-40', [0, 3, 'start'], [1, 10, 'last'], [1, 30, 'step'])).toEqual([3, NaN]));
  it('need a start', () => expect(causes('a:10-20', [1, 10, 'finish'])).toEqual([]));
});

it('sorts instants and counters, and shifts them with the zones', () => {
  const trace = logged(['a:110-120'], {
    more(log, [track]) {
      log.instant(115, 'late', track);
      log.instant(100, 'early');
      const points = log.addCounter({ name: 'draws', unit: 'number', color: 0, stepped: true });
      for (const time of [130, 105]) points.push({ time, value: time });
    },
  });
  expect(outline(trace)).toEqual({ 'cpu t0': ['a 10..20'] });
  expect(Array.from(trace.messages.text, (text) => trace.strings[text])).toEqual(['early', 'late']);
  expect([...trace.messages.thread]).toEqual([-1, 0]);
  expect([...trace.plots[0].points.time, ...trace.plots[0].points.value]).toEqual([5, 30, 105, 130]);
});
