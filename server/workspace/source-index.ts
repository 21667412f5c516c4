import type { Definitions } from '../flow/analysis';
import type { FrontEnd } from '../source/front-end';
import type { Outline, Routine, TypeDefinition } from '../source/zone-program';
import { MultiMap } from './multi-map';
import { ParsedFile } from './parsed-file';
import { hashOfWord, WordFilter } from './word-filter';

/** The text of a file, or nothing if it is gone or is no source. */
export type ReadSource = (path: string) => string | undefined;

/**
 * The files of one language. Few of them matter, so each is known only by its words until one of them is
 * markup: a name of the catalogue, or of a wrapper that was found.
 */
export class SourceIndex implements Definitions {
  private readonly sketches = new Map<string, { words: WordFilter; defines: string[] }>();
  private readonly parsed = new Map<string, ParsedFile>();
  private readonly definers = new MultiMap<string, string>();
  private readonly routinesByName = new MultiMap<string, Routine>();
  private readonly typesByName = new MultiMap<string, TypeDefinition>();
  private readonly halting = new MultiMap<string, ParsedFile>();
  private readonly files = new WeakMap<Routine, ParsedFile>();
  /** The names of the wrappers found so far. A name that stops being one stays, and costs only time. */
  private readonly vocabulary = new Set<string>();
  private wrapperPattern?: RegExp;

  constructor(
    private readonly frontEnd: FrontEnd,
    private readonly outline: (text: string, path: string) => Outline,
    private readonly hint: RegExp,
    private readonly read: ReadSource,
  ) {}

  update(path: string): void {
    const previous = this.parsed.get(path);
    if (previous) this.register(previous, 'remove');
    for (const name of this.sketches.get(path)?.defines ?? []) this.definers.remove(name, path);
    this.parsed.delete(path);
    this.sketches.delete(path);

    const text = this.read(path);
    if (text === undefined) return;
    // A file that is parsed stays so, and needs no sketch.
    if (previous || this.mentionsMarkup(text)) this.parse(path, text, previous);
    else {
      const defines = this.frontEnd.definedNames(text);
      this.sketches.set(path, { words: new WordFilter(text), defines });
      for (const name of defines) this.definers.add(name, path);
    }
  }

  /** Adds wrappers to look for. Returns whether any was new. */
  learn(names: string[]): boolean {
    const fresh = [...new Set(names)].filter((name) => !this.vocabulary.has(name) && /^\w+$/.test(name));
    if (fresh.length === 0) return false;
    for (const name of fresh) this.vocabulary.add(name);
    this.wrapperPattern = anyWordOf([...this.vocabulary]);

    const pattern = anyWordOf(fresh);
    for (const file of this.parsed.values())
      if (pattern.test(file.text)) {
        file.typesWithMarkup = undefined;
        for (const routine of file.outline.routines)
          if (pattern.test(routine.text)) file.relevant.add(routine);
      }
    const hashes = fresh.map(hashOfWord);
    // Files with one licence header share their false matches, and reading is far cheaper than outlining.
    for (const [path, { words }] of this.sketches)
      if (hashes.some((hash) => words.mayHave(hash)) && pattern.test(this.read(path) ?? '')) this.load(path);
    return true;
  }

  /** In an order that does not depend on the order of edits. */
  relevantRoutines(): Routine[] {
    return [...this.parsed.keys()].sort().flatMap((path) => {
      const { outline, relevant } = this.parsed.get(path)!;
      return relevant.size === 0 ? [] : outline.routines.filter((routine) => relevant.has(routine));
    });
  }

  /** The fields that hold a guard: code that uses one need not name anything else. */
  fieldsOfType(isGuard: (type: string) => boolean): string[] {
    return [...this.parsed.values()]
      .flatMap(
        (file) =>
          (file.typesWithMarkup ??= file.outline.types.filter(({ text }) => this.mentionsMarkup(text))),
      )
      .flatMap(({ fields }) => [...fields].filter(([, type]) => isGuard(type)).map(([name]) => name));
  }

  fileOf(routine: Routine): ParsedFile {
    return this.files.get(routine)!;
  }

  routines(name: string, caller: Routine): Routine[] {
    this.loadDefinersOf(name);
    const isWrapperName = this.vocabulary.has(name);
    const all = this.routinesByName.get(name).filter(({ kind }) => kind === 'macro' || isWrapperName);
    if (all.length === 0) return all;
    // A macro or static function of the caller's own file hides those of other files.
    const file = this.fileOf(caller);
    const own = all.filter((each) => (each.fileLocal || each.kind === 'macro') && this.fileOf(each) === file);
    const isVisible = (each: Routine): boolean =>
      own.length > 0
        ? own.includes(each) || each.owner !== undefined
        : !each.fileLocal || this.isShared(each);
    const visible = all.filter(isVisible);
    return visible.sort((a, b) => this.fileOf(a).path.localeCompare(this.fileOf(b).path));
  }

  types(name: string): TypeDefinition[] {
    this.loadDefinersOf(name);
    return [...this.typesByName.get(name)];
  }

  isHalting(name: string): boolean {
    this.loadDefinersOf(name);
    return this.halting.get(name).length > 0;
  }

  private isShared(routine: Routine): boolean {
    return this.frontEnd.isIncluded?.(this.fileOf(routine).path) ?? false;
  }

  private mentionsMarkup(text: string): boolean {
    return this.hint.test(text) || (this.wrapperPattern?.test(text) ?? false);
  }

  private loadDefinersOf(name: string): void {
    for (const path of this.definers.get(name)) this.load(path);
  }

  private load(path: string): void {
    if (!this.sketches.has(path)) return;
    for (const name of this.sketches.get(path)!.defines) this.definers.remove(name, path);
    this.sketches.delete(path);
    this.parse(path, this.read(path) ?? '');
  }

  private parse(path: string, text: string, previous?: ParsedFile): void {
    const file = new ParsedFile(path, text, this.outline(text, path));
    const inherited = previous && file.inherit(previous);
    if (previous ?? this.mentionsMarkup(text))
      for (const routine of file.outline.routines)
        if (!inherited?.has(routine) && this.mentionsMarkup(routine.text)) file.relevant.add(routine);
    for (const routine of file.outline.routines) this.files.set(routine, file);
    this.parsed.set(path, file);
    this.register(file, 'add');
  }

  private register(file: ParsedFile, change: 'add' | 'remove'): void {
    const { routines, types, halting } = file.outline;
    for (const routine of routines) this.routinesByName[change](routine.name, routine);
    for (const type of types) this.typesByName[change](type.name, type);
    for (const name of halting) this.halting[change](name, file);
  }
}

const anyWordOf = (words: string[]): RegExp => new RegExp(`\\b(?:${words.join('|')})\\b`);
