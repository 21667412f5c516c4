import { memoised } from '../../collections';
import { hashOfWord, hasWord, type Words } from '../index/words';

/**
 * Remembers answers about names. They rest on which files have those names, on their definitions, and on what includes
 * what. Most edits change none of that.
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

  /** Whether anything has been asked about a word that only one of the two has. */
  dependsOnDifference(before: Words, after: Words): boolean {
    for (const { hash } of this.byName.values())
      if (hasWord(before, hash) !== hasWord(after, hash)) return true;
    return false;
  }

  forgetAll(): void {
    this.byName.clear();
  }
}
