import { withoutProse } from '../index/comments';
import type { Routine } from '../index/zone-program';
import type { Language } from '../markup/dialect';
import { Sight } from '../solve/library';
import type { FollowedName } from './followed-names';
import type { SourceFile, SourceIndex } from './source-index';
import { knowsOf, sightOf } from './visibility';

const USERS = {};
const USERS_IN_FILE = { function: {}, method: {}, word: {} };

/** Finds the routines whose code has a name, among the files that can mean a given definition by it. */
export class Mentions {
  private readonly codes = new WeakMap<Routine, string>();

  constructor(private readonly index: SourceIndex) {}

  usersOf(followed: FollowedName, definer: SourceFile): Routine[] {
    const { name, within, calledAs, owner } = followed;
    if (owner !== undefined)
      return this.filesThatSee(followed, definer)
        .filter((file) => knowsOf(owner, file, this.index))
        .flatMap((file) =>
          this.usersIn(file, followed).filter(
            ({ kind }) =>
              kind === 'macro' || within === undefined || sightOf(name, file, definer, this.index) <= within,
          ),
        );
    const subject = [within, calledAs, definer.path].join();
    return this.index.remember(name, USERS, subject, () =>
      this.filesThatSee(followed, definer).flatMap((file) => this.usersIn(file, followed)),
    );
  }

  /** Code that uses a field which holds a guard need not name anything else. */
  usersOfFields(definer: SourceFile, guardType: string): Routine[] {
    const { index } = this;
    return (index.parsed(definer)?.fieldsOfType(guardType) ?? []).flatMap(({ owner, name }) =>
      this.filesThatSee({ name, within: Sight.Unknown }, definer)
        .filter((file) => knowsOf(owner, file, index))
        .flatMap((file) => this.usersIn(file, { name })),
    );
  }

  filesThatSee({ name, within }: FollowedName, definer: SourceFile): SourceFile[] {
    const { index } = this;
    const mayHaveMacros = (file: SourceFile): boolean => file.index.defines.callees.length > 0;
    return index
      .filesWith(name)
      .filter((file) =>
        within === undefined
          ? index.includes.mayBeOneProject(file, definer)
          : sightOf(name, file, definer, index, mayHaveMacros(file)) <= within,
      );
  }

  private usersIn(file: SourceFile, { name, calledAs }: FollowedName): Routine[] {
    return this.index.remember(name, USERS_IN_FILE[calledAs ?? 'word'], file, () => {
      const use = useOf(name, calledAs, this.index.frontEnd.language);
      return (this.index.parsed(file)?.routinesWith(name) ?? []).filter((routine) =>
        use.test(this.codeOf(routine)),
      );
    });
  }

  /** Without comments and strings, and without the name in its own head. */
  private codeOf(routine: Routine): string {
    if (!this.codes.has(routine)) {
      const code = withoutProse(routine.text, this.index.frontEnd.language);
      this.codes.set(routine, code.replace(routine.name, ' '));
    }
    return this.codes.get(routine)!;
  }
}

const CALL = String.raw`\s*(?:[(<!]|::<|\?\.\(|\.(?:call|apply|bind)\b)`;
const MESSAGE = String.raw`\s*[:\]]`;
const ARGUMENT = String.raw`\s*[,)]`;

/** Matches where it is called, also by an Objective-C message, or handed to something that will call it. */
function useOf(name: string, calledAs: FollowedName['calledAs'], language: Language): RegExp {
  const word = `(?<![\\w$])${name.replace(/[^\w\u00a1-\uffff]/g, '\\$&')}(?![\\w$])`;
  if (!calledAs) return new RegExp(word);
  const call = language === 'cpp' ? `(?:${CALL}|${MESSAGE})` : CALL;
  // Only C# lets a method stand without its object or class.
  const qualifier = calledAs === 'method' && language !== 'csharp' ? '(?<=[.:])' : '';
  return new RegExp(`${word}${call}|${qualifier}${word}${ARGUMENT}`);
}
