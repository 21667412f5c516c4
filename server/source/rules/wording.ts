/** The phrases that messages are made of. */

import { SEVERITIES } from '../../protocol/diagnostics';
import { shortened } from '../../protocol/shortened';
import type { Routine, Span } from '../index/zone-program';
import type { Consequence, Contract } from '../markup/api';
import { type Enclosure, type Mark, rootOf } from '../solve/marks';
import type { Finding } from './rule';

const MAX_QUOTE_LENGTH = 60;

export const code = (text: string): string =>
  `'${shortened(text.replace(/\s*\\?\s*\n\s*/g, ' ').trim(), MAX_QUOTE_LENGTH)}'`;

export const sourceAt = ({ text }: Routine, { start, end }: Span): string => text.slice(start, end);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(new Set(items));

/** Names a zone in a message: `zone "shadows"`, or by its variable or its call if it has no literal name. */
export function zone(begin: Mark): string {
  const { name, callee } = begin.name ? begin : rootOf(begin);
  if (name?.literal) return `zone "${shortened(name.literal, MAX_QUOTE_LENGTH)}"`;
  return name?.text ? `zone ${code(name.text)}` : `the zone of ${code(callee)}`;
}

/** Words the condition under which the innermost of `enclosures` is entered or, with `entered` false, skipped. */
export function when(routine: Routine, enclosures: Enclosure[], entered: boolean): string {
  const enclosure = enclosures.at(-1);
  if (!enclosure) return 'on some paths';
  if (enclosure.kind === 'loop') return entered ? 'in the loop' : 'when the loop has no iterations';
  const { test, isCase, holds } = enclosure;
  const condition = code(sourceAt(routine, test.span));
  if (isCase && !holds) return entered ? 'in the default case' : 'outside the default case';
  if (isCase) return `${entered ? 'in' : 'outside'} case ${condition}`;
  if (test.directive) return `in builds where ${condition} ${holds === entered ? 'holds' : 'does not hold'}`;
  return `when ${condition} is ${holds === entered ? 'true' : 'false'}`;
}

/** The most severe consequence of breaking `clause`, among all the APIs that the marks reach. */
export function strictest(marks: Mark[], clause: keyof Contract): Consequence | undefined {
  return marks
    .flatMap(({ apis }) => apis.flatMap(({ contract }) => contract[clause] ?? []))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))[0];
}

export const isGraver = (a: Consequence, b: Consequence): boolean =>
  SEVERITIES.indexOf(a.severity) < SEVERITIES.indexOf(b.severity);

/**
 * What works for a zone that crosses threads. For a wrapper, it must work in every API that objects.
 * @param instead An instruction that holds whatever the API, to take the place of the API's own.
 */
export function remedy(marks: Mark[], instead?: string): string {
  const clauses = marks.flatMap(({ apis }) => apis.flatMap(({ contract }) => contract.crossThread ?? []));
  const gravest = clauses.find((each) => each === strictest(marks, 'crossThread'));
  const { text, alternative } = (clauses.find((each) => !each.remedy.splits) ?? gravest!).remedy;
  const suitsAll = clauses.every(
    (each) => each.severity === 'info' || each.remedy.alternative === alternative,
  );
  return `${instead ?? text}${alternative && suitsAll ? `, or ${alternative}` : ''}.`;
}

/** Leads from a call to the begin or end that its callee makes as a side effect. */
export const insideCallee = (mark: Mark): Finding['related'] =>
  rootOf(mark).routine === mark.routine
    ? []
    : [
        mark.role === 'begin'
          ? beginsHere(mark)
          : { at: rootOf(mark), message: `${code(mark.callee)} ends a zone here that it has not begun.` },
      ];

/** One finding at a function's begin or end, in place of one at each of the many `calls` that leave it unbalanced. */
export function forMostCalls(mark: Mark, calls: Mark[]): Finding {
  const callee = code(mark.routine.name);
  const isBegin = mark.role === 'begin';
  const { severity, text } = strictest([mark], isBegin ? 'unclosed' : 'unmatched')!;
  const fault = isBegin
    ? `begins ${zone(mark)}, and ${calls.length} calls that lead here never end it`
    : `ends a zone, and ${calls.length} calls that lead here have begun none`;
  return {
    fault: { kind: 'many-calls', calls },
    at: mark,
    severity,
    message: `${callee} ${fault}. ${text}`,
    related: calls.map((at) => ({ at, message: `${code(at.routine.name)} makes one of these calls.` })),
  };
}

export const beginsHere = (begin: Mark): Finding['related'][number] => ({
  at: rootOf(begin),
  message: `${capitalised(zone(begin))} begins here.`,
});
