/** Reads Rust source as text, where a parse would cost too much. */

import { blank } from '../blank';

const NOISE = String.raw`//.*|/\*|\b[bc]?r(#*)"[^]*?(?:"\1|$)|'(?:\\.[^'\n]{0,8}|[^\\'\n]|[\ud800-\udbff].)'`;
const STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"`;
const ONE_LINE_STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
const HOLDER =
  /^(?:Box|Option|Result|Rc|Arc|Weak|Pin|Cow|(?:Ref|Once|Unsafe)?Cell|Mutex(?:Guard)?|RwLock|Ref(?:Mut)?|Res(?:Mut)?|ManuallyDrop)$/;
const TYPE_PREFIX = /'\w+|\b(?:mut|const|dyn|impl)\b|[&*]/g;
/** `T` and `R2` stand for types that only the compiler knows. */
const TYPE_PARAMETER = /^[A-Z]\d?$/;
/** A deeper comment counts as unclosed, so that a run of those is not searched to its end for each. */
const MAX_COMMENT_DEPTH = 100;

/** Blanks comments and literals. With `oneLineStrings`, a quote just typed does not swallow what follows. */
export function maskNoise(text: string, oneLineStrings = false): string {
  const noise = new RegExp(`${NOISE}|${oneLineStrings ? ONE_LINE_STRING : STRING}`, 'g');
  let masked = '';
  for (let match; (match = noise.exec(text));) {
    if (match[0] === '/*') noise.lastIndex = afterComment(text, match.index);
    masked += text.slice(masked.length, match.index) + blank(text.slice(match.index, noise.lastIndex));
  }
  return masked + text.slice(masked.length);
}

/** Block comments nest. */
function afterComment(text: string, start: number): number {
  const delimiter = /\/\*|\*\//g;
  delimiter.lastIndex = start;
  for (let depth = 0, match; depth < MAX_COMMENT_DEPTH && (match = delimiter.exec(text));)
    if ((depth += match[0] === '/*' ? 1 : -1) === 0) return delimiter.lastIndex;
  return start + '/*'.length;
}

export interface Brackets {
  /** For the offset of each opening bracket, that of the closing one. */
  closing: Map<number, number>;
  balanced: boolean;
}

export function pairBrackets(masked: string): Brackets {
  const closing = new Map<number, number>();
  const open: Record<string, number[]> = { '(': [], '[': [], '{': [] };
  let balanced = true;
  for (const { 0: bracket, index } of masked.matchAll(/[()[\]{}]/g)) {
    if (open[bracket]?.push(index)) continue;
    const start = open['([{'[')]}'.indexOf(bracket)]!]!.pop();
    if (start === undefined) balanced = false;
    else closing.set(start, index);
  }
  return { closing, balanced: balanced && Object.values(open).every(({ length }) => length === 0) };
}

/** Blanks what stands inside brackets, angle brackets included. */
export function topLevel(masked: string): string {
  let depth = 0;
  return masked.replace(/->|[\w\s]+|[^]/g, (token) => {
    if (')]}>'.includes(token)) depth = Math.max(depth - 1, 0);
    const shown = depth === 0 ? token : blank(token);
    if ('([{<'.includes(token)) depth++;
    return shown;
  });
}

export function splitAtCommas(masked: string): string[] {
  let start = 0;
  return topLevel(masked)
    .split(',')
    .map(({ length }) => masked.slice(start, (start += length + 1) - 1).trim())
    .filter(Boolean);
}

/** The name that a type goes by: `Foo` for `&'a mut gfx::Foo<T>` and for `Option<Arc<dyn Foo>>`. */
export function bareType(type: string, owner?: string): string | undefined {
  const [, path = '', inner] = /^\s*([\w:$]*)\s*(?:<(.*)>)?/s.exec(type.replace(TYPE_PREFIX, ''))!;
  const name = path.split('::').at(-1)!;
  if (inner && HOLDER.test(name)) return bareType(splitAtCommas(inner)[0] ?? '', owner);
  if (name === 'Self') return owner;
  return /^[A-Za-z]/.test(name) && !TYPE_PARAMETER.test(name) ? name : undefined;
}

/** Reads `name: Type`, as of a parameter or a field. */
export function variable(declaration: string, owner?: string): { name: string; type?: string } {
  const colon = topLevel(declaration).search(/(?<!:):(?!:)/);
  const pattern = colon < 0 ? declaration : declaration.slice(0, colon);
  const name = /(\w+)\s*$/.exec(pattern)?.[1] ?? '';
  return { name, type: colon < 0 ? undefined : bareType(declaration.slice(colon + 1), owner) };
}
