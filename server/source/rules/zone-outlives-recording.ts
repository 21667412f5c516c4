import { areExclusive, type Mark, type Pair, rootOf, spellingOf } from '../solve/marks';
import { isOnListOf } from '../solve/targets';
import { crossesThreads } from '../solve/verdict';
import type { EventInZone } from '../solve/zone-stack';
import { splitByExecution } from './executed-buffers';
import { isBeyond, outsideRecording } from './outside-recording';
import { type Finding, type Rule, surelyUnbalanced, verdictsOf } from './rule';
import { capitalised, code, strictest, zone } from './wording';

export const zoneOutlivesRecording: Rule = {
  id: 'zone-outlives-recording',
  description:
    'A zone is still open when its list is closed, finished or submitted, or begins while it is not recording.',

  check(facts) {
    const neverEnded = surelyUnbalanced(facts, 'begin');
    // A zone that is never closed is left to `unclosed-zone`. A wrapper's counterpart may be in a callee that was not
    // read.
    const isLeftOut = (begin: Mark): boolean =>
      neverEnded.includes(begin) || (begin.through.length > 0 && facts.unbalancedMarks.includes(begin));
    // A zone that crosses threads is left to `cross-thread-zone`.
    const crossing = verdictsOf(facts)
      .flatMap(({ pairs }) => pairs.filter(crossesThreads))
      .flatMap(({ begin, end }) => (strictest([begin, end], 'crossThread') ? [begin, rootOf(begin)] : []));
    const outliving = verdictsOf(facts).flatMap(({ eventsInZones, leaks, pairs }) =>
      eventsInZones
        .filter(({ event }) => event.event === 'finish' || event.event === 'cancel')
        .filter(({ event, begin }) => isOnListOf(begin, event))
        .filter(({ event, begin }) => !areExclusive(begin, event))
        // A scope-exit helper that is made before a guard runs after that has died.
        .filter(({ event, begin }) => !(begin.guard && event.order < begin.order))
        .filter(({ begin }) => !isLeftOut(begin) && !crossing.includes(begin))
        .filter(({ begin }) => !leaks.some((leak) => leak.begin === begin))
        .filter((each) => !isEndedBefore(each, pairs))
        .flatMap((each) => report(each, pairs)),
    );
    const findings = [
      ...facts.routines.flatMap(outsideRecording),
      ...outliving,
      ...facts.routines.flatMap(splitByExecution),
    ];
    return findings.filter(({ at }, index) => findings.findIndex((other) => other.at === at) === index);
  },
};

/** Whether a path can really pass by such ends is for `unclosed-zone` to say. */
function isEndedBefore({ begin, event }: EventInZone, pairs: Pair[]): boolean {
  const ends = pairs.filter((pair) => pair.begin === begin).map(({ end }) => end);
  return ends.some(({ order }) => begin.order < order) && ends.every(({ order }) => order < event.order);
}

function report({ begin, event }: EventInZone, pairs: Pair[]): Finding[] {
  const isCancelled = event.event === 'cancel';
  const usual = strictest([begin], isCancelled ? 'endsAfterCancel' : 'outlivesRecording');
  // An API that lets a zone go on in the next recording still takes no end between the two.
  const endsBetween = pairs.some((pair) => pair.begin === begin && isBeyond(pair.end, event));
  const consequence =
    (usual?.severity === 'info' && endsBetween && strictest([begin], 'notRecording')) || usual;
  if (!consequence) return [];
  const subject = begin.guard
    ? `The guard of ${zone(begin)} is still alive`
    : `${capitalised(zone(begin))} is still open`;
  return [
    {
      fault:
        begin.guard && !isCancelled ? { kind: 'guard-outlives', guard: begin, finish: event } : undefined,
      at: begin,
      severity: consequence.severity,
      message: `${subject} when ${code(event.callee)} ${isCancelled ? 'cancels' : 'finishes'} ${code(spellingOf(event.target ?? begin.target!))}. ${consequence.text}`,
      related: [{ at: event, message: 'The recording ends here.' }],
    },
  ];
}
