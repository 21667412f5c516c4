import type { Lexicon } from '../../index/lexicon';
import { type Fix, insert } from './fix';
import { lineBreakOf } from './style';

const DIRECTIVE = 'gpu-zones-disable-next-line';

/** Silences `rule` on the line of `file` that holds offset `at`. */
export function silence(file: string, at: number, rule: string, lexicon: Lexicon): Fix | undefined {
  const start = file.slice(0, at).lastIndexOf('\n') + 1;
  // A comment would cut a macro's definition in two.
  if (file.endsWith('\\\n', start) || file.endsWith('\\\r\n', start)) return undefined;
  // In a literal of several lines, it would become part of the text.
  if (lexicon.tokensIn(file).some((token) => !token.isComment && token.start < start && start < token.end))
    return undefined;
  const [indent] = /^[ \t]*/.exec(file.slice(start))!;
  const comment = `${indent}${lexicon.lineComment} ${DIRECTIVE} ${rule}${lineBreakOf(file)}`;
  return { title: `Silence ${rule} on this line`, edits: [insert(start, comment)] };
}
