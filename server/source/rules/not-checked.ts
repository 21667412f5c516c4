import type { Rule } from './rule';
import { code } from './wording';

export const notChecked: Rule = {
  id: 'not-checked',
  description: 'A function is too large or too complex for its markup to be followed.',

  check: ({ all }) =>
    all
      .filter(({ unchecked }) => unchecked === 'intricate')
      .map(({ routine, limit }) => {
        const start = Math.max(routine.text.indexOf(routine.name), 0);
        return {
          at: { routine, span: { start, end: start + routine.name.length } },
          severity: 'info',
          message: `The zones of ${code(routine.name)} are not checked: ${limit!}.`,
          related: [],
        };
      }),
};
