import { originOf } from '../solve/events';
import type { EventInZone } from '../solve/zone-stack';
import { type Finding, type Rule, verdictsOf } from './rule';
import { capitalised, code, strictest, zone } from './wording';

export const reorderedSubmission: Rule = {
  id: 'reordered-submission',
  description: 'An in-order GPU zone surrounds calls that a layer such as bgfx sorts and replays later.',

  check: (facts) =>
    verdictsOf(facts).flatMap(({ eventsInZones }) =>
      eventsInZones
        .filter(({ event }) => event.event === 'deferredDraw')
        .filter(({ begin }, index, draws) => draws.findIndex((draw) => draw.begin === begin) === index)
        .flatMap(report),
    ),
};

function report({ begin, event }: EventInZone): Finding[] {
  const consequence = strictest([begin], 'reordered');
  if (!consequence) return [];
  const origin = originOf(event);
  return [
    {
      at: begin,
      severity: consequence.severity,
      message: `${capitalised(zone(begin))} surrounds ${code(event.callee)}, whose draws are sorted and replayed later. ${consequence.text}`,
      related: [...new Set([event, origin])].map((at) => ({ at, message: 'This only queues the draw.' })),
    },
  ];
}
