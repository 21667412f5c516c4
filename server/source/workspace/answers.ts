import { hashOfWord, hasWord, type Words } from '../index/words';

/**
 * Remembers answers about names. Such an answer rests only on the files that have the name among their words, and on
 * what includes what. So an edit makes few of them stale.
 */
export class Answers {
  private readonly byName = new Map<string, { hash: number; answers: Map<object, Map<unknown, unknown>> }>();

  /** @param question Tells one kind of question from the others. */
  about<Answer>(name: string, question: object): Map<unknown, Answer> {
    let known = this.byName.get(name);
    if (!known) this.byName.set(name, (known = { hash: hashOfWord(name), answers: new Map() }));
    let answers = known.answers.get(question);
    if (!answers) known.answers.set(question, (answers = new Map()));
    return answers as Map<unknown, Answer>;
  }

  forget(name: string, except: object): void {
    const { answers } = this.byName.get(name) ?? {};
    for (const question of answers?.keys() ?? []) if (question !== except) answers!.delete(question);
  }

  forgetWords(words: Words): void {
    for (const [name, { hash }] of this.byName) if (hasWord(words, hash)) this.byName.delete(name);
  }

  forgetAll(): void {
    this.byName.clear();
  }
}
