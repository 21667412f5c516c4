import type { Location } from '../protocol/diagnostics';

const MAX_LENGTH = 80;

/** Text from source as a code span, which nothing in it can end: inside one there are no links, pictures or tags. */
export function codeSpan(text: string): string {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
  const short = line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH)}…` : line;
  const fence = '`'.repeat(Math.max(0, ...[...short.matchAll(/`+/g)].map(([run]) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${short} ${fence}` : `\`${short}\``;
}

export const escaped = (text: string): string => text.replace(/[\\`*_[\]<>&~|!#$]/g, '\\$&');

export const link = (label: string, uri: string, { line, column }: Location['start']): string =>
  `[${label}](${uri}#L${line},${column})`;

/** A code span, an escaped character, or else a link's brackets and address, or the marks of bold text. */
const MARKUP = /(`+) ?(.+?) ?\1(?!`)|\\(.)|\]\([^)]*\)|\[|\*\*/g;

/** Our own Markdown, for an editor that shows it as it is. */
export const plainText = (markdown: string): string => markdown.replace(MARKUP, '$2$3');
