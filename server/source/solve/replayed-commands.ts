/** Infers which queued commands begin or end a zone, from the interpreter or visitor that replays them. */

import { groupBy } from '../../collections';
import { isConstant } from '../index/expressions';
import type { Condition, Routine } from '../index/zone-program';
import { isWord, unicode } from '../unicode';
import type { BoundRoutine } from './bound-routine';
import { type Effect, unite } from './effects';
import type { ExportedFact, Library } from './library';
import type { Enclosure, Mark } from './marks';

/** A name that is written as constants and types are, and that is not compared with anything. */
const TAG = unicode(/\b(?:(\w+)(?:::|\.))?([ek]?[A-Z]\w+)\b(?![=!]=|::|\.)(?<![=!]=[\w:.]{1,160})/g);
const TESTS_TYPE = unicode(/^(?:std::)?(?:is_same_v<.*,|holds_alternative<|get_if<)([\w:]+)>/);

export const oppositeOf = (role: Mark['role']): Mark['role'] => (role === 'begin' ? 'end' : 'begin');

export const tagsIn = (text: string): Pick<ExportedFact, 'name' | 'qualifier'>[] =>
  [...text.replace(/"[^"]*"/g, '').matchAll(TAG)].map(([, qualifier, name]) => ({ name: name!, qualifier }));

/**
 * Merges marks that are alternatives, as for several back ends. Their arguments are dropped, since they are not the
 * command's.
 */
const effectsOf = (marks: Mark[]): Effect[] =>
  unite(marks.map((mark) => [{ role: mark.role, apis: mark.apis, through: [] }]));

function casesOf(condition: Condition): string[] {
  if (condition.kind === 'or') return [...casesOf(condition.left), ...casesOf(condition.right)];
  if (condition.kind === 'equals') return isConstant(condition.value) ? [condition.value] : [];
  const subject =
    condition.kind === 'not' && condition.operand.kind === 'equals' && condition.operand.subject;
  return TESTS_TYPE.exec(subject || '')?.slice(1) ?? [];
}

function tagsOf(enclosure: Enclosure): string[] {
  if (enclosure.kind !== 'arm' || !enclosure.holds || enclosure.test.directive) return [];
  const { label, condition } = enclosure.test;
  return label && isWord(label) ? [label] : casesOf(condition);
}

/** The tags for which an interpreter begins or ends a zone. */
export function replayedTags({ routine, uncertainMarks, assignments }: BoundRoutine): ExportedFact[] {
  const tagsAround = ({ within }: Mark): string[] => {
    const cases = within.filter((each) => each.kind === 'arm' && each.isCase);
    return (cases.length > 0 ? cases : within).map(tagsOf).findLast(({ length }) => length > 0) ?? [];
  };
  const marks = uncertainMarks.filter(
    ({ uncertainty, through }) => uncertainty === 'data' && !through[0]?.uncertainty,
  );
  const cases = [...new Set(marks.flatMap(tagsAround))];
  // A routine that assigns those values itself is a state machine, not an interpreter.
  if (assignments.some(({ value }) => value && cases.includes(value.text))) return [];
  const marksOf = groupBy(marks, tagsAround);
  const exportedFacts = cases.flatMap((text) => {
    const effects = effectsOf(marksOf(text));
    return effects.length === 1 ? tagsIn(text).map((tag) => ({ ...tag, routine, effect: effects[0] })) : [];
  });
  return new Set(exportedFacts.map(({ effect }) => effect!.role)).size === 2 ? exportedFacts : [];
}

/**
 * Infers the type of command that `loneMark` replays. It is the type that distinguishes this function from a namesake
 * with the opposite role: a parameter's type in a visitor, or the class of a command that executes itself.
 */
export function replayedTypes(loneMark: Mark, library: Library): ExportedFact[] {
  const { routine, role } = loneMark;
  if (routine.kind !== 'function' || loneMark.handle !== undefined || loneMark.inferred) return [];
  if (library.routines(routine.name).length < 2) return [];
  const others = library
    .exportedFacts(routine.name)
    .filter(({ trait }) => trait === oppositeOf(role))
    .map((fact) => fact.routine);
  const typesOf = ({ owner, parameters }: Routine): (string | undefined)[] => [
    parameters.at(-1)?.type,
    parameters[0]?.type,
    owner,
  ];
  const type = typesOf(routine).find((each) => each && !others.flatMap(typesOf).includes(each));
  const trait = { name: routine.name, trait: role, routine };
  // Overloads also differ by `string` or `int`, which are no commands and stand in most functions.
  if (others.length === 0 || !type || tagsIn(type).length === 0) return [trait];
  // Whoever queues the commands must balance them.
  loneMark.kept = true;
  return [trait, { name: type, routine, effect: effectsOf([loneMark])[0] }];
}
