import type { Mark } from '../flow/marks';
import type { Finding, Rule } from './rule';
import { zone } from './wording';

export const discardedGuard: Rule = {
  id: 'discarded-guard',
  description: 'A guard dies at once, so its zone is empty.',

  check: ({ routines }) =>
    routines.flatMap(({ sites }) => sites.filter(({ diesAtOnce }) => diesAtOnce).map(report)),
};

function report(guard: Mark): Finding {
  const isUnnamed = guard.diesAtOnce === 'unnamed';
  const cause = isUnnamed
    ? 'is not kept in a variable, so it dies at once'
    : 'is alone in its block, so it dies at once';
  return {
    fault: isUnnamed ? { kind: 'discarded-guard', guard } : undefined,
    at: guard,
    severity: 'warning',
    message: `The guard of ${zone(guard)} ${cause}. The zone is empty, and the work after it is not timed.`,
    related: [],
  };
}
