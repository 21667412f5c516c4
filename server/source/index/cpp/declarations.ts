/**
 * Reads the heads of definitions from masked text. They are where export and calling-convention macros stand,
 * which the grammar stumbles over, and most are needed without their body.
 */

import { unicode, wordsIn } from '../../unicode';
import { afterGroup, splitAtCommas, topLevel } from '../brackets';
import type { Parameter, Routine } from '../zone-program';

const HOLDER = /(?:ptr|pointer|ref|optional|handle|^(?:id|a?rc|com|own|owner|shared|unique|weak|scope))$/i;
const THREAD = unicode(/^[\w:]*[tT]hread$/);
const TRACY_GUARD = unicode(/\b(?:\w+(?:Ctx|Zone)Scope|ScopedZone)\b/);
const QUALIFIERS = unicode(
  /\b(?:const|volatile|static|inline|constexpr|mutable|virtual|struct|class|typename|extern|_Nullable|_Nonnull|__weak|__strong)\b/g,
);
const NOT_A_NAME = unicode(/^(?:noexcept|throw|decltype|requires|alignas|__\w+|_[A-Z]\w+_)$/);
const TWO_ARGUMENTS = unicode(/<\s*([\w:]+)\s*,\s*([\w:]+)\s*>/g);
const ACCESS = unicode(/\b(?:public|protected|private)\s*:(?!:)/g);

export const isMacroName = (name: string): boolean => unicode(/^[A-Z_][A-Z\d_]+$/).test(name);

/**
 * The name that a type goes by: `Foo` for `const ns::Foo<T>*` and for `std::unique_ptr<Foo>`. A container of threads
 * or of Tracy's guards goes by a name such as `vector<thread>`, since adding to it starts a thread or a zone.
 */
export function plainTypeName(type: string): string | undefined {
  const [, outer = '', inner] = /^([^<]*)(?:<(.*)>)?/s.exec(type.replace(QUALIFIERS, '')) ?? [];
  const name = wordsIn(outer).at(-1);
  if (name && inner && HOLDER.test(name)) return plainTypeName(inner.split(',')[0]!);
  if (name && inner && splitAtCommas(inner).some((each) => THREAD.test(each))) return `${name}<thread>`;
  const guard = inner && TRACY_GUARD.exec(inner)?.[0];
  if (guard) return `stack<${guard}>`;
  // Without its pointer, `char` stands for a string, which a byte is not.
  if (name === 'char' && unicode(/signed\b/).test(outer)) return 'uint8_t';
  return name === 'auto' ? undefined : name;
}

/** The class that `value` is cast to a pointer to. */
export function castTypeOf(value: string): string | undefined {
  const [, named, plain] = unicode(/^(?:\w+_cast\s*<([^<>]+)\*\s*>|\(([\w:\s]+)\*\s*\))/).exec(value) ?? [];
  return plainTypeName(named ?? plain ?? '');
}

/** The type that `auto` takes from a value, where that is a cast or a container of threads. */
export function typeMadeBy(value: string): string | undefined {
  const type = plainTypeName(unicode(/^[\w:]+<[^({]*>(?=\s*[({])/).exec(value)?.[0] ?? '');
  return castTypeOf(value) ?? (type?.endsWith('<thread>') ? type : undefined);
}

/** Reads `Type name = default`, as of a parameter or a field. */
export function variable(declaration: string): Parameter {
  const valueAt = topLevel(declaration).search(/[={[]/);
  const head = valueAt < 0 ? declaration : declaration.slice(0, valueAt);
  const [, type = head, name = ''] = unicode(/^(.*[\s*&>])(\w+)\s*$/s).exec(head) ?? [];
  return {
    name,
    type: plainTypeName(type),
    isPointer: /\*[^>]*$/.test(type),
    byDefault: declaration[valueAt] === '=' ? declaration.slice(valueAt + 1).trim() : undefined,
  };
}

export function fieldsIn(classBody: string): Map<string, string> {
  const members = topLevel(classBody.replace(ACCESS, '')).split(';');
  const text = classBody.replace(ACCESS, '');
  const fields = new Map<string, string>();
  let start = 0;
  for (const member of members) {
    // Whatever stands before a method's closing brace belongs to that method.
    const own = member.search(/(?<=^|\})[^(){}]*(?:\{\s*\}\s*|=.*)?$/s);
    if (own >= 0)
      for (const [name, type] of typesByName(text.slice(start + own, start + member.length)))
        fields.set(name, type);
    start += member.length + 1;
  }
  return fields;
}

/** What a class's `operator->` gives. */
export function pointeeOf(classBody: string): string | undefined {
  const at = classBody.search(/operator\s*->/);
  const head = at < 0 ? '' : classBody.slice(Math.max(at - 200, 0), at);
  return plainTypeName(head.split(/[;{}]/).at(-1)!);
}

/** The types of the variables and aliases that these statements declare. */
export function variablesDeclaredBy(statements: string[]): Map<string, string> {
  return new Map(
    statements.flatMap((statement) =>
      typesByName(statement.replace(unicode(/^\s*using\s+(\w+)\s*=(.*)/s), '$2 $1')),
    ),
  );
}

/** Reads `Type first = value, *second`. */
function typesByName(declaration: string): [name: string, type: string][] {
  const [first = '', ...others] = declaration.includes(',')
    ? splitAtCommas(declaration)
    : [declaration.trim()];
  const { name, type } = variable(first);
  // `Type& operator=(…)` reads as a field with a default.
  if (!name || name === 'operator' || !type) return [];
  return [name, ...others.flatMap((each) => wordsIn(each).slice(0, 1))].map((each) => [each, type]);
}

export type Head =
  | { kind: 'namespace'; names: string[] }
  | { kind: 'class'; name: string; bases: string[] }
  | ({ kind: 'function' } & Signature)
  /** The brace belongs to the head, as in `Foo() : a{1} {`. */
  | { kind: 'unfinished' }
  | { kind: 'other' };

export type CallForm = Pick<Routine, 'parameters' | 'variadic' | 'returnType'>;

export interface Signature {
  /** The name with what qualifies it: `['ns', 'Foo', '~Foo']`. */
  path: string[];
  callForm: CallForm;
  isStatic: boolean;
  /** Offset of the colon before a constructor's initialisers. */
  initializersAt?: number;
}

/** Says what a `{` outside any function opens, given the text since the previous declaration. */
export function readHead(head: string): Head {
  if (head.split('(').length > head.split(')').length) return { kind: 'unfinished' };
  const top = topLevel(head).replace(ACCESS, (label) => ' '.repeat(label.length));
  const namespace = unicode(/\b(?:namespace\b([\w\s:]*)|extern\s*"\s*"\s*)$/).exec(top);
  if (namespace) return { kind: 'namespace', names: wordsIn(namespace[1]) };
  if (unicode(/\benum\b[^()]*$/).test(top)) return { kind: 'other' };

  const type = unicode(
    /\b(?:class|struct|union)\b((?:\s*(?:\w+(?:\s*\(\s*\)(?=\s*\w))?\b|::|[<[]\s*[\]>]))*)\s*(?::(?!:)([^()=]*))?$/,
  ).exec(top);
  if (type && !/\)\s*(?:const\s*)?$/.test(top)) {
    const lastWord = (text: string): string =>
      wordsIn(text.replace(unicode(/\b(?:final|sealed)\b/), '')).at(-1) ?? '';
    const name = lastWord(type[1]!);
    // `class Leaf : Inherit<Base, Leaf>` puts a layer between a class and its base.
    const layered = [...head.slice(top.length - (type[2] ?? '').length).matchAll(TWO_ARGUMENTS)]
      .map((match) => match.slice(1).map(lastWord))
      .flatMap((types) => (types.includes(name) ? types.filter((each) => each !== name) : []));
    return { kind: 'class', name, bases: [...(type[2]?.split(',').map(lastWord) ?? []), ...layered] };
  }

  const initializers = unicode(/:(?<=\)[\w\s]*:)(?!:)/).exec(top.replaceAll('::', '  '))?.index;
  if (initializers !== undefined && unicode(/[\w>]\s*$/).test(top)) return { kind: 'unfinished' };
  const signature = readSignature(head, top.slice(0, initializers));
  return signature ? { kind: 'function', ...signature, initializersAt: initializers } : { kind: 'other' };
}

function readSignature(head: string, top: string): Signature | undefined {
  const candidates = [
    ...top.matchAll(
      unicode(
        /(?<![\w~])((?:\w+\s*(?:<\s*>)?\s*::\s*)*(?:operator\b\s*(?:\(\s*\)|[^\s(][^(]*)|~?\w+))\s*(?:<\s*>\s*)?\(|(\w+)\s*=\s*\[\s*\]\s*\(/g,
      ),
    ),
  ].filter((match) => !NOT_A_NAME.test(match[1] ?? ''));
  const found = candidates.findLast((match) => !isMacroName(match[1] ?? '')) ?? candidates.at(-1);
  if (!found) return macroAsHead(top);
  const first = found.index + found[0].length - 1;
  // In `int VERSIONED(rangePop)(void)` the macro makes the name, and is not the function.
  const second = /^\s*\(/.exec(head.slice(afterGroup(head, first)));
  const isMadeName = second && isMacroName(found[1] ?? '');
  const open = isMadeName ? afterGroup(head, first) + second[0].length - 1 : first;
  const before = head.slice(0, found.index);
  return {
    path: isMadeName ? [head.slice(found.index, open).trim()] : pathOf(found[1] ?? found[2]!),
    callForm: readCallForm(before, head.slice(open + 1, afterGroup(head, open) - 1)),
    isStatic: unicode(/\bstatic\b/).test(before),
  };
}

/** In `APP_MAIN { … }`, a macro stands for all of a function's head. */
function macroAsHead(head: string): Signature | undefined {
  const name = head.slice(head.trimEnd().lastIndexOf('\n') + 1).trim();
  return isMacroName(name) ? { path: [name], callForm: readCallForm('', ''), isStatic: true } : undefined;
}

function readCallForm(beforeName: string, inBrackets: string): CallForm {
  const list = splitAtCommas(inBrackets);
  return {
    parameters: list.filter((part) => part !== 'void' && !part.includes('...')).map(variable),
    variadic: list.some((part) => part.includes('...')),
    returnType: plainTypeName(unicode(/[\w:]+(?:<[^;]*>)?(?=\s*$)/).exec(beforeName.slice(-200))?.[0] ?? ''),
  };
}

/** An operator keeps its symbol or type, as in `operator~` and `operator ns::Id`, and so is never a plain word. */
function pathOf(qualifiedName: string): string[] {
  const [, plain = '', operator] = unicode(/^(.*?)(\boperator\b.*)?$/s).exec(qualifiedName) ?? [];
  const path = plain.replace(/<\s*>|\s/g, '').split('::');
  return operator ? path.with(-1, operator.replace(unicode(/\s+(?=\W|$)/g), '').replace(/\s+/g, ' ')) : path;
}

/** Remembers the heads of the last file. While a user types, that is the same file with nearly the same heads. */
export class HeadReader {
  private previous = new Map<string, Head>();
  private current = new Map<string, Head>();

  startFile(): void {
    this.previous = this.current;
    this.current = new Map();
  }

  read(masked: string): Head {
    const head = this.previous.get(masked) ?? readHead(masked);
    this.current.set(masked, head);
    return head;
  }
}
