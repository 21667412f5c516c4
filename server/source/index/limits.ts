/**
 * Limits on the work for one function or file. Each is far above what hand-written code needs, and only bounds the
 * time.
 */

/** Its message says why the code is not checked, worded to follow a colon. */
export class PastLimit extends Error {}

/** Makes a check that throws for any amount above `most`. */
const limit =
  (most: number, reason: (most: string) => string) =>
  (amount: number): void => {
    if (amount > most) throw new PastLimit(reason(most.toLocaleString('en')));
  };

export const enforce = {
  routineLength: limit(500_000, (most) => `it is longer than ${most} characters`),
  /** Only JavaScript and TypeScript are parsed whole. */
  scriptLength: limit(4_000_000, (most) => `it is longer than ${most} characters`),
  declarationDepth: limit(256, (most) => `its namespaces, types or directives nest more than ${most} deep`),
  bracketDepth: limit(1000, (most) => `its brackets nest more than ${most} deep`),
  /** Deeper data overflows the stack on its way to a thread or to the cache. An `else if` takes four levels. */
  programDepth: limit(1600, () => 'it nests too deeply'),
  /** Each is resolved in a pass over the function. */
  awkwardDirectives: limit(256, (most) => `more than ${most} of its directives split a statement`),
  /** Those of a local lambda count for each call of it. */
  steps: limit(200_000, (most) => `it has more than ${most} calls and statements`),
  marks: limit(2000, (most) => `it has more than ${most} begins and ends`),
  /** Finding the faulty one among them takes cubic time. */
  unbalanced: limit(256, (most) => `more than ${most} of its zones are unbalanced at once`),
  wrapperDepth: limit(64, (most) => `its wrappers nest more than ${most} deep`),
  /** Different states at one point. */
  paths: limit(512, (most) => `it has more than ${most} different paths through them`),
  walk: limit(2_000_000, (most) => `its paths take more than ${most} steps`),
};

/** Why the code that raised `error` is not checked. Any other error is thrown on. */
export function limitBehind(error: unknown): string {
  if (error instanceof PastLimit) return error.message;
  // The stack has overflowed.
  if (error instanceof RangeError) return 'it nests too deeply';
  throw error;
}
