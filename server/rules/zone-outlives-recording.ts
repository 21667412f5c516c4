import type { Encounter } from '../flow/walk';
import { type Finding, type Rule, verdictsOf } from './rule';
import { capitalised, code, strictest, zone } from './wording';

export const zoneOutlivesRecording: Rule = {
  id: 'zone-outlives-recording',
  description: 'A zone is still open when its list is closed, finished or submitted.',

  check: (facts) =>
    verdictsOf(facts).flatMap(({ encounters, leaks }) =>
      encounters
        .filter(
          ({ event, begin }) =>
            event.event === 'finish' && event.target && event.target.text === begin.target?.text,
        )
        // A zone that is never closed is reported as that.
        .filter(({ begin }) => !facts.orphans.includes(begin) && !leaks.some((leak) => leak.begin === begin))
        .flatMap(report),
    ),
};

function report({ begin, event }: Encounter): Finding[] {
  const consequence = strictest([begin], 'outlivesRecording');
  if (!consequence) return [];
  const subject = begin.guard
    ? `The guard of ${zone(begin)} is still alive`
    : `${capitalised(zone(begin))} is still open`;
  return [
    {
      fault: begin.guard ? { kind: 'guard-outlives', guard: begin, finish: event } : undefined,
      at: begin,
      severity: consequence.severity,
      message: `${subject} when ${code(event.callee)} finishes ${code(event.target!.text)}. ${consequence.text}`,
      related: [{ at: event, message: 'The recording ends here.' }],
    },
  ];
}
