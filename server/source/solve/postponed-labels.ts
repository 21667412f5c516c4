/**
 * Recognises a class that postpones a label: its begin keeps the name while there is no encoder yet, and the method
 * that makes the encoder begins the zone. That zone belongs to the wrapper's caller, and not to the method's.
 */

import { variablesIn } from '../index/expressions';
import { wordsIn } from '../unicode';
import type { BoundRoutine } from './bound-routine';
import type { ExportedFact, Library } from './library';
import { type Instruction, type Mark, marksIn } from './marks';

const traitOf = (member: string): string => `postpones a label in ${member}`;

/** The members in which a method keeps a zone's name, on the paths where it does not begin the zone. */
export function postponedLabels(
  { routine, assignments, written }: BoundRoutine,
  unpaired: Mark[],
): ExportedFact[] {
  const { owner, parameters } = routine;
  const names = unpaired
    .filter(({ role, within }) => role === 'begin' && within.length > 0)
    .flatMap(({ name }) => variablesIn(name?.text ?? ''))
    .filter((name) => parameters.some((parameter) => parameter.name === name));
  if (!owner) return [];
  return assignments
    .filter(({ variable }) => written.includes(variable))
    .filter(({ value }) => wordsIn(value?.text).some((word) => names.includes(word)))
    .map(({ variable }) => ({ name: owner, trait: traitOf(variable), routine }));
}

/** Leaves out of pairing the begins whose names were kept for them, in a method that ends no zone. */
export function tolerateLateBegins(program: Instruction[], library: Library): void {
  const marks = marksIn(program);
  if (marks.some(({ role }) => role === 'end')) return;
  for (const mark of marks) {
    const { name, within, routine } = mark;
    if (!routine.owner || !name || within.length === 0) continue;
    const traits = variablesIn(name.text).map(traitOf);
    if (library.exportedFacts(routine.owner).some(({ trait }) => traits.includes(trait!)))
      mark.uncertainty = 'balanced';
  }
}
