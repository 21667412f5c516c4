/** Adds to a list in a configuration file by insertions alone, so that every comment stays beside what it is about. */

import { findNodeAtLocation, type Node, parseTree, stripComments } from 'jsonc-parser/lib/esm/main.js';
import { type Addition, type Insertion, lineOf } from '../../../protocol/unfollowed';
import { parseSettings } from './parse';

export function insertionsFor({ text, key, items }: Addition): Insertion[] {
  const [mistake] = parseSettings(text).mistakes;
  if (mistake) throw new Error(`Correct its mistake first. ${mistake.message}`);
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const indented = (lines: string[]): string[] => lines.map((line) => step + line);
  const entries = items.map((item, index) => lineOf(item) + (index < items.length - 1 ? ',' : ''));
  const property = [`"${key}": [`, ...indented(entries), ']'];

  function append(parent: Node, lines: string[], indent: string): Insertion[] {
    const closer = parent.offset + parent.length - 1;
    const offset = text.slice(0, closer).trimEnd().length;
    const last = parent.children?.at(-1);
    const lastEnd = last ? last.offset + last.length : offset;
    const added = indented(lines).map((line) => lineBreak + indent + line);
    const beforeCloser = text.slice(offset, closer).includes('\n') ? '' : lineBreak + indent;
    const addition = added.join('') + beforeCloser;
    if (!last || stripComments(text.slice(lastEnd, closer)).includes(','))
      return [{ offset, text: addition }];
    if (lastEnd === offset) return [{ offset, text: `,${addition}` }];
    return [
      { offset: lastEnd, text: ',' },
      { offset, text: addition },
    ];
  }

  const root = parseTree(text, [], { allowTrailingComma: true });
  if (!root) {
    const lines = [...(/[^\n]$/.test(text) ? [''] : []), '{', ...indented(property), '}', ''];
    return [{ offset: text.length, text: lines.join(lineBreak) }];
  }
  const list = findNodeAtLocation(root, [key]);
  return list ? append(list, entries, step) : append(root, property, '');
}
