import { memoised } from '../../collections';
import { hashOfWord, hasWord, type Words } from '../index/words';

/**
 * Caches look-ups by name. Their results depend on which files contain the name, on its definitions and on the include
 * graph, and most edits change none of these.
 */
export class LookupCache {
  private readonly byName = new Map<string, { hash: number; answers: Map<object, Map<unknown, unknown>> }>();

  /** @param question Tells one kind of question from the others. */
  about<Answer>(name: string, question: object): Map<unknown, Answer> {
    const { answers } = memoised(this.byName, name, () => ({
      hash: hashOfWord(name),
      answers: new Map<object, Map<unknown, unknown>>(),
    }));
    return memoised(answers, question, () => new Map<unknown, unknown>()) as Map<unknown, Answer>;
  }

  forget(name: string, except: object): void {
    const { answers } = this.byName.get(name) ?? {};
    for (const question of answers?.keys() ?? []) if (question !== except) answers!.delete(question);
  }

  /** Whether a cached look-up is about a word that only one of the two sets has. */
  dependsOnDifference(before: Words, after: Words): boolean {
    for (const { hash } of this.byName.values())
      if (hasWord(before, hash) !== hasWord(after, hash)) return true;
    return false;
  }

  forgetAll(): void {
    this.byName.clear();
  }
}
