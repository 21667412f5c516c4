import { MAX_PATHS } from '../flow/walk';
import type { Rule } from './rule';
import { code } from './wording';

export const notChecked: Rule = {
  id: 'not-checked',
  description: 'A function has too many different paths through its markup to follow.',

  check: ({ all }) =>
    all
      .filter(({ unchecked }) => unchecked === 'intricate')
      .flatMap(({ routine, sites }) =>
        sites.slice(0, 1).map((first) => ({
          at: first,
          severity: 'info',
          message: `The zones of ${code(routine.name)} are not checked: it has more than ${MAX_PATHS} different paths through them.`,
          related: [],
        })),
      ),
};
