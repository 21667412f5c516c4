/** Chooses, among the definitions of one name, those that a call can mean. */

import type { Routine } from '../index/zone-program';
import { type Candidate, Sight } from './library';

const signatureOf = ({ parameters }: Routine): string => parameters.map(({ type }) => type ?? '?').join();

const isNearer = (a: Candidate, b: Candidate): boolean =>
  a.sight < b.sight || (a.sight === b.sight && a.sight > Sight.Declared && a.distance < b.distance);

/** Methods of different classes are told apart by the receiver, but a macro competes with them all. */
function hides(near: Candidate, far: Candidate): boolean {
  const { owner, kind, namespaces } = far.routine;
  if (!isNearer(near, far) || (near.routine.owner !== owner && kind !== 'macro')) return false;
  const areApart = near.routine.namespaces.join() !== namespaces.join();
  // A back end's class may have the name of its base, in another namespace.
  if (far.sight === Sight.Declared && owner !== undefined && areApart) return false;
  if (far.sight > Sight.Declared && (areApart || (near.sight <= Sight.Declared && owner === undefined)))
    return true;
  // The others are overloads.
  return near.routine.kind === kind && signatureOf(near.routine) === signatureOf(far.routine);
}

/** Leaves out each candidate that a nearer one hides. */
export const nearest = (candidates: Candidate[]): Candidate[] =>
  candidates.filter((far) => !candidates.some((near) => hides(near, far)));
