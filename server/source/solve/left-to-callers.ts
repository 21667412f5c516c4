/** Notes on the begins and ends that a routine leaves to its callers how much those need to know of them. */

import type { Call } from '../index/zone-program';
import { soundsLikeBeginOf } from '../markup/name-hints';
import type { BoundRoutine } from './bound-routine';
import type { Library } from './library';
import { spansRecording } from './list-labels';
import { enclosuresBefore, type Mark } from './marks';
import { endsOnlyIfOpen } from './summary';
import { Types } from './types';
import { subjectsIn } from './verdict';

export function annotateUnpaired(bound: BoundRoutine, library: Library): Mark[] {
  const { routine, verdicts, uncertainMarks, sites, events, returns, assignments, written } = bound;
  const unpaired = [...new Set(verdicts.flatMap(({ outcomes }) => outcomes.flatMap(({ marks }) => marks)))];
  const holdsResult = (subject: string): boolean =>
    written.includes(subject) &&
    assignments.some(({ variable, value }) => variable === subject && value?.text.endsWith(')'));
  const isField = (subject: string): boolean =>
    new Types(library).fieldType(routine.name, subject) !== undefined;

  for (const mark of unpaired) {
    const tested = subjectsIn(enclosuresBefore(mark, returns));
    mark.onlyIfOpen = endsOnlyIfOpen(mark, bound, written);
    if (routine.kind === 'destructor') mark.ownershipFlags = tested.filter(isField);
    mark.followsUnknownBegin = bound.otherStatements.some((call) => mayBeBeginOf(call, mark));
    // After `m_isReady = acquire(); if (!m_isReady) return; begin("frame");` callers ask the object whether it has begun.
    if (mark.name?.literal && tested.some(holdsResult)) mark.signalledBy ??= 'member';
  }
  for (const mark of [...unpaired, ...uncertainMarks])
    mark.spansRecording = spansRecording(mark, events, sites);
  return unpaired;
}

/** A begin is often a macro that adds the file and line, and its header may lie outside the workspace. */
const mayBeBeginOf = ({ name, receiver, span }: Call, end: Mark): boolean =>
  end.role === 'end' && !receiver && span.start < end.span.start && soundsLikeBeginOf(name, end.callee);
