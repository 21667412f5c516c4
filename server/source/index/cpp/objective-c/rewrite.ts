/** Rewrites what Objective-C adds to a body as C++. The lowering tells these forms by their source. */

import { unicode } from '../../../unicode';
import { afterGroup } from '../../brackets';
import { blanked, type Patch } from '../../patches';
import type { Span } from '../../zone-program';
import { rewriteSends } from './sends';

const BLOCK = unicode(/\^(?:(?<=(?:[(,=:?[{;]|\breturn)\s*\^)[\w\s*<>]*(?=[({])|\s*(?=\{))/g);
const OWNERSHIP = unicode(
  /\b(?:__(?:block|weak|strong|unsafe_unretained|autoreleasing|kindof|bridge\w*|nullable|nonnull)|_Nullable|_Nonnull)\b/g,
);
/** Constructs that hold no statements are each replaced by a name, which is the same for the same text. */
const OPAQUE = unicode(/@[[{]|(?:@(?:available|selector|protocol|encode)|\b__builtin_available)\s*\(/g);
const REPLACEMENTS: [RegExp, string][] = [
  [unicode(/@finally\b/g), 'catch(_)'],
  [unicode(/@autoreleasepool\b|@/g), ''],
  [unicode(/\bin(?<=\bfor\s*\([^;()]*\w\s+in)(?=\s+[\w[(@])/g), ':'],
  // The type arguments of a class that receives a message.
  [unicode(/<(?<=\[\s*NS[A-Z]\w*<)[\w\s*,<>]*>/g), ''],
  // A variable that holds a block is declared like a pointer to a function.
  [unicode(/\^(?<=\(\s*\^)(?=[\w\s]*\)\s*\()/g), '*'],
];

/** A block, `^(int n) { … }`. It is rewritten into a name, and its body is parsed alone. */
export interface Block extends Span {
  parameters: string;
  bodyAt: number;
}

export function blockAt(code: string, start: number): Block | undefined {
  const open = start + code.slice(start).search(/[({]/);
  const listEnd = code[open] === '(' ? afterGroup(code, open) : open;
  const bodyAt = listEnd + code.slice(listEnd).search(/\S/);
  if (code[bodyAt] !== '{') return undefined;
  const parameters = listEnd > open ? code.slice(open + 1, listEnd - 1) : '';
  return { start, end: afterGroup(code, bodyAt), parameters, bodyAt };
}

/** @param code Masked text. Plain C++ gets no patch. */
export function rewriteObjectiveC(code: string): Patch[] {
  const groupEnd = (match: RegExpExecArray): number => afterGroup(code, match.index + match[0].length - 1);
  const asName = ({ start, end }: Span): Patch => ({
    at: start,
    text: code.slice(start, end).replace(unicode(/\W/g), '_'),
  });
  const all = (pattern: RegExp): RegExpExecArray[] => [...code.matchAll(pattern)];
  const sends = rewriteSends(code);
  return [
    ...all(BLOCK)
      .flatMap(({ index }) => blockAt(code, index) ?? [])
      .map(asName),
    ...all(OPAQUE).map((match) => asName({ start: match.index, end: groupEnd(match) })),
    ...all(/@synchronized\s*\(/g).map((match) => blanked(code, match.index, groupEnd(match))),
    ...all(OWNERSHIP).map(({ 0: word, index }) => blanked(code, index, index + word.length)),
    ...REPLACEMENTS.flatMap(([pattern, text]) =>
      all(pattern).map(({ 0: found, index }) => ({ at: index, text: text.padEnd(found.length) })),
    ),
    ...(sends.length > 0 ? propertiesAsVariables(code) : []),
    ...sends,
  ];
}

/** `self.encoder` and `_encoder` are one object. */
function propertiesAsVariables(code: string): Patch[] {
  const variables = new Set(code.match(unicode(/\b_\w+/g)));
  return [...code.matchAll(unicode(/\bself\.(?=(\w+))/g))]
    .filter(({ 1: name = '' }) => variables.has(`_${name}`))
    .map(({ 0: self, index }) => ({ at: index, text: '_'.padStart(self.length) }));
}
