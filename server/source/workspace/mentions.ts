import { memoised } from '../../collections';
import { withoutProse } from '../index/comments';
import type { Routine } from '../index/zone-program';
import type { Language } from '../markup/dialect';
import { Visibility } from '../solve/library';
import type { FollowedName } from './followed-names';
import type { Holder, ParsedFile } from './parsed-file';
import type { SourceFile, SourceIndex } from './source-index';
import { knowsOf, visibilityOf } from './visibility';

const FILES_THAT_SEE = {};

/** Finds the routines whose code has a name, among the files that can mean a given definition by it. */
export class Mentions {
  private readonly codes = new WeakMap<Routine, string>();
  /** By the pattern of a use. */
  private readonly users = new WeakMap<ParsedFile, Map<RegExp, Routine[]>>();
  private readonly patterns = new Map<
    string,
    { word: RegExp; use: RegExp; isIn: WeakMap<Routine, boolean> }
  >();

  constructor(private readonly index: SourceIndex) {}

  usersOf(followed: FollowedName, definer: SourceFile): Routine[] {
    const { name, within, owner } = followed;
    return this.filesThatSee(followed, definer)
      .filter((file) => owner === undefined || knowsOf(owner, file, this.index))
      .flatMap((file) => {
        const users = this.usersIn(file, followed);
        const onlyMacrosSee = within !== undefined && visibilityOf(name, file, definer, this.index) > within;
        return onlyMacrosSee ? users.filter(({ kind }) => kind === 'macro') : users;
      });
  }

  /** Code that uses a field or a global which holds a guard need not name anything else. */
  usersOfHolders(definer: SourceFile, guardType: string): Routine[] {
    const { index } = this;
    const filesFor = ({ owner, name }: Holder): SourceFile[] =>
      owner === undefined
        ? [definer]
        : this.filesThatSee({ name, within: Visibility.Unknown }, definer).filter((file) =>
            knowsOf(owner, file, index),
          );
    return (index.parsed(definer)?.variablesOfType(guardType) ?? []).flatMap((holder) =>
      filesFor(holder).flatMap((file) => this.usersIn(file, { name: holder.name })),
    );
  }

  filesThatSee({ name, within }: FollowedName, definer: SourceFile): SourceFile[] {
    const { index } = this;
    const mayHaveMacros = (file: SourceFile): boolean => file.index.defines.callees.length > 0;
    return index.remember(name, FILES_THAT_SEE, `${within} ${definer.path}`, () =>
      index
        .filesWith(name)
        .filter((file) =>
          within === undefined
            ? index.includes.mayBeOneProject(file, definer)
            : visibilityOf(name, file, definer, index, mayHaveMacros(file)) <= within,
        ),
    );
  }

  private usersIn(file: SourceFile, { name, calledAs }: FollowedName): Routine[] {
    const parsed = this.index.parsed(file);
    if (!parsed) return [];
    const { language } = this.index.frontEnd;
    const { word, use, isIn } = memoised(this.patterns, `${calledAs} ${name}`, () => ({
      word: useOf(name, undefined, language),
      use: useOf(name, calledAs, language),
      isIn: new WeakMap<Routine, boolean>(),
    }));
    // Most texts have the name only as a part of a longer one, and are spared the search for their comments.
    const uses = (routine: Routine): boolean => word.test(routine.text) && use.test(this.codeOf(routine));
    return memoised(
      memoised(this.users, parsed, () => new Map<RegExp, Routine[]>()),
      use,
      () => parsed.routinesWith(name).filter((routine) => memoised(isIn, routine, () => uses(routine))),
    );
  }

  /** Without comments and strings, and without the name in its own head. */
  private codeOf(routine: Routine): string {
    return memoised(this.codes, routine, () =>
      withoutProse(routine.text, this.index.frontEnd.language).replace(routine.name, ' '),
    );
  }
}

const CALL = String.raw`\s*(?:[(<]|::<|\?\.\(|\.(?:call|apply|bind)\b)`;
const MESSAGE = String.raw`\s*[:\]]`;
/** In Rust, the same mark makes the name a macro's. */
const NON_NULL = '!';
const ARGUMENT = String.raw`\s*[,)]`;
const ASSIGNED = String.raw`(?<==\s{0,80}&?(?:\w+::)*)`;

/** Matches where it is called, also by an Objective-C message, or handed to or stored in something that will call it. */
function useOf(name: string, calledAs: FollowedName['calledAs'], language: Language): RegExp {
  const word = `(?<![\\w$])${name.replace(/[^\w\u00a1-\uffff]/g, '\\$&')}(?![\\w$])`;
  if (!calledAs) return new RegExp(word);
  const call = language === 'rust' ? CALL : `(?:${CALL}|${language === 'cpp' ? MESSAGE : NON_NULL})`;
  // Only C# lets a method stand without its object or class.
  const qualifier = calledAs === 'method' && language !== 'csharp' ? '(?<=[.:])' : '';
  return new RegExp(
    `${word}${call}|${qualifier}${word}${ARGUMENT}|${word}(?=\\s*[;}])(?<=${ASSIGNED}${word})`,
  );
}
