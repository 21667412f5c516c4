import type { Definitions } from '../solve/analysis';
import type { DefinedNames, FrontEnd, Reader } from '../index/front-end';
import type { Routine, Step, TypeDefinition } from '../index/zone-program';
import type { Districts } from './districts';
import { type Lead, Reach } from './leads';
import { MultiMap } from '../../multi-map';
import { outlineWithinLimits } from './outline-file';
import type { Pace } from './pace';
import { ParsedFile } from './parsed-file';
import { holdsIn, type Setting, type Vocabulary } from './vocabulary';
import { WordFilter } from '../index/word-filter';
import { hashOfWord, mayHaveOneOf } from '../index/words';

/** The text of a file, or nothing if it is gone or is no source. */
export type ReadSource = (path: string) => string | undefined;

type NameKind = keyof DefinedNames;
const NAME_KINDS: NameKind[] = ['types', 'callees'];

/** What a file defines, by the hashes of the names: a string would hold on to the whole text. */
type Sketch = Record<NameKind, number[]>;

const hashesOf = (names: string[]): number[] => [...new Set(names.map(hashOfWord))];

/**
 * The files of one language. Few of them matter, so each is known only by its words until one of them is
 * markup: a name of the catalogue, or of a wrapper that was found.
 */
export class SourceIndex implements Definitions {
  private readonly words = new Map<string, WordFilter>();
  /** A file is either sketched or parsed. */
  private readonly sketches = new Map<string, Sketch>();
  private readonly parsed = new Map<string, ParsedFile>();
  private readonly definers = {
    types: new MultiMap<number, string>(),
    callees: new MultiMap<number, string>(),
  };
  private readonly routinesByName = new MultiMap<string, Routine>();
  /** The part of `routinesByName` that calls have asked for, in the order of the paths. */
  private readonly callable = new Map<string, Routine[]>();
  private readonly typesByName = new MultiMap<string, TypeDefinition>();
  private readonly halting = new MultiMap<string, ParsedFile>();
  private readonly files = new WeakMap<Routine, ParsedFile>();
  /** By district, the answers of `isNamedIn`. */
  private readonly named = new Map<string, Map<string, boolean>>();
  private outline?: Reader;

  constructor(
    private readonly frontEnd: FrontEnd,
    private readonly vocabulary: Vocabulary,
    private readonly districts: Districts,
    private readonly read: ReadSource,
  ) {}

  /** No file has mentioned markup, so no grammar has been loaded. */
  get isIdle(): boolean {
    return this.outline === undefined;
  }

  async update(path: string): Promise<void> {
    const previous = this.parsed.get(path);
    if (previous) this.register(previous, 'remove');
    this.parsed.delete(path);
    this.words.delete(path);
    this.dropSketch(path);
    this.named.delete(this.districts.of(path));

    const text = this.read(path);
    if (text === undefined) return;
    // A file that is parsed stays so. One that changes may be being typed, and is spared the filter.
    if (!previous) {
      const words = new WordFilter(text.length);
      this.words.set(path, words);
      if (!this.vocabulary.isMentionedIn(text, this.settingOf(path), words)) {
        this.sketch(path, text);
        return;
      }
    }
    this.outline ??= await this.frontEnd.load();
    this.findRelevant(this.parse(path, text, previous));
  }

  /** Adds names to look for. Returns whether any was new. */
  async learn(leads: Lead[], pace: Pace): Promise<boolean> {
    const fresh = this.vocabulary.learn(leads);
    if (fresh.length === 0) return false;
    for (const { name } of fresh) this.callable.delete(name);
    const hashes = fresh.map(({ name }) => hashOfWord(name));
    for (const path of this.paths()) {
      const setting = this.settingOf(path);
      const names = fresh
        .filter((lead, index) => (setting.words?.mayHave(hashes[index]!) ?? true) && holdsIn(lead, setting))
        .map(({ name }) => name);
      if (names.length === 0) continue;
      const file = this.parsed.get(path) ?? this.loadIfMentioning(path, names);
      if (!file) continue;
      file.reconsider(names);
      this.findRelevant(file);
      if (pace.isDue()) await pace.rest();
    }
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
  fieldsOfType(isGuard: (type: string) => boolean): Lead[] {
    return [...this.parsed.values()].flatMap((file) => {
      const setting = this.settingOf(file.path);
      return file.outline.types
        .flatMap(({ fields }) => [...fields].filter(([, type]) => isGuard(type)))
        .map(([name]) => ({ name, reach: Reach.All, district: setting.district }));
    });
  }

  districtOf(routine: Routine): string {
    return this.districts.of(this.fileOf(routine).path);
  }

  isNamedIn(district: string, word: string): boolean {
    const answers = this.named.get(district) ?? new Map<string, boolean>();
    this.named.set(district, answers);
    const hash = hashOfWord(word);
    const hasWord = (path: string): boolean =>
      this.districts.of(path) === district &&
      (this.words.get(path)?.mayHave(hash) ?? true) &&
      (this.parsed.get(path)?.text ?? this.read(path) ?? '').includes(word);
    if (!answers.has(word)) answers.set(word, this.paths().some(hasWord));
    return answers.get(word)!;
  }

  lower(routine: Routine): Step[] {
    return this.outline!.lower(routine);
  }

  fileOf(routine: Routine): ParsedFile {
    return this.files.get(routine)!;
  }

  routines(name: string, caller: Routine): Routine[] {
    this.loadDefinersOf(name, 'callees');
    const all = this.callableAs(name);
    const isLocal = ({ fileLocal, kind }: Routine): boolean => fileLocal || kind === 'macro';
    if (!all.some(isLocal)) return all;
    // A macro or static function of the caller's own file hides those of other files.
    const file = this.fileOf(caller);
    const own = all.filter((each) => isLocal(each) && this.fileOf(each) === file);
    return all.filter((each) =>
      own.length > 0
        ? own.includes(each) || each.owner !== undefined
        : !each.fileLocal || this.isShared(each),
    );
  }

  types(name: string): TypeDefinition[] {
    this.loadDefinersOf(name, 'types');
    return [...this.typesByName.get(name)];
  }

  typeOfGlobal(name: string, user: Routine): string | undefined {
    return this.fileOf(user).outline.globals?.get(name);
  }

  isHalting(name: string): boolean {
    this.loadDefinersOf(name, 'callees');
    return this.halting.get(name).length > 0;
  }

  private paths(): string[] {
    return [...this.parsed.keys(), ...this.sketches.keys()];
  }

  private settingOf(path: string): Setting {
    return { district: this.districts.of(path), words: this.words.get(path) };
  }

  private callableAs(name: string): Routine[] {
    let routines = this.callable.get(name);
    if (routines) return routines;
    const isWrapperName = this.vocabulary.isLead(name);
    routines = this.routinesByName
      .get(name)
      .filter(({ kind }) => kind === 'macro' || isWrapperName)
      .sort((a, b) => this.fileOf(a).path.localeCompare(this.fileOf(b).path));
    this.callable.set(name, routines);
    return routines;
  }

  private isShared(routine: Routine): boolean {
    return this.frontEnd.isIncluded?.(this.fileOf(routine).path) ?? false;
  }

  private sketch(path: string, text: string): void {
    const { types, callees } = this.frontEnd.definedNames(text);
    const sketch = { types: hashesOf(types), callees: hashesOf(callees) };
    this.sketches.set(path, sketch);
    for (const kind of NAME_KINDS) for (const hash of sketch[kind]) this.definers[kind].add(hash, path);
  }

  private dropSketch(path: string): void {
    const sketch = this.sketches.get(path);
    if (!sketch) return;
    this.sketches.delete(path);
    for (const kind of NAME_KINDS) for (const hash of sketch[kind]) this.definers[kind].remove(hash, path);
  }

  private loadDefinersOf(name: string, kind: NameKind): void {
    for (const path of this.definers[kind].get(hashOfWord(name))) this.parse(path, this.read(path) ?? '');
  }

  /** Files with one licence header share the filter's false matches, and reading is far cheaper than outlining. */
  private loadIfMentioning(path: string, names: string[]): ParsedFile | undefined {
    const text = this.read(path) ?? '';
    const isMentioned =
      mayHaveOneOf(text, names) && this.vocabulary.isMentionedIn(text, this.settingOf(path));
    return isMentioned ? this.parse(path, text) : undefined;
  }

  private parse(path: string, text: string, previous?: ParsedFile): ParsedFile {
    this.dropSketch(path);
    const file = new ParsedFile(path, text, outlineWithinLimits(this.outline!, text, path), previous);
    for (const routine of file.outline.routines) this.files.set(routine, file);
    this.parsed.set(path, file);
    this.register(file, 'add');
    return file;
  }

  private findRelevant(file: ParsedFile): void {
    const setting = this.settingOf(file.path);
    file.sift((routine) => this.vocabulary.concerns(routine, setting));
  }

  private register(file: ParsedFile, change: 'add' | 'remove'): void {
    const { routines, types, halting } = file.outline;
    for (const routine of routines) {
      this.routinesByName[change](routine.name, routine);
      this.callable.delete(routine.name);
    }
    for (const type of types) this.typesByName[change](type.name, type);
    for (const name of halting) this.halting[change](name, file);
  }
}
