/** Follows which pass or fiber the code is in, along the paths of one walk. */

import type { Assignment } from '../index/zone-program';
import type { Event, Mark } from './marks';

/** The pass or fiber that a path has entered last, and not left. */
export interface Inside {
  entry: Event;
  /** The marks since then. Merging paths unites them. */
  marks: readonly Mark[];
}

/** A pass that is seen to begin and to end, and the marks between the two on some path. */
export interface Pass extends Inside {
  exit: Event;
}

/** Whether `event` ends the pass that `entry` began. */
export const endsPass = (event: Event, { result }: Event): boolean =>
  event.event === 'finish' && result !== undefined && event.target?.text.replace(/\(\)$/, '') === result;

/** A coroutine resumes in whichever fiber its new thread has entered. */
export const leavesFiber = ({ event }: Event, entry: Event): boolean =>
  entry.event === 'enterFiber' && (event === 'leaveFiber' || event === 'suspend');

/** Whether the variable that held the pass is given another, so that its end can no longer be told. */
export const losesPass = ({ variable, value }: Assignment, { result, callee }: Event): boolean =>
  variable === result && !value?.text.includes(callee);

export const uniteInside = (first?: Inside, second?: Inside): Inside | undefined =>
  first && second && { ...first, marks: [...new Set([...first.marks, ...second.marks])] };
