/** Rewrites C# at equal length so that it has only C's literals, which lets it share C's text tools. */

import { blank } from '../blank';

const COMMENT = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))`;
/** All directives but `#if` and its kin. The title of a `#region` is free text. */
const IDLE_DIRECTIVE = String.raw`#(?<=^[ \t]*#)(?![ \t]*(?:if|el|endif)).*`;
const CHARACTER = String.raw`'(?:[^'\\\n]|\\.\w*)'`;
const PLAIN = String.raw`"(?:[^"\\\n]|\\.)*"`;
/** Code inside an interpolated string, which may hold strings of its own. */
const HOLE = String.raw`\{(?:[^{}"\n]|${PLAIN})*\}`;
/** A string that is still being typed ends with its line. */
const STRINGS = [
  String.raw`\$*(?<fence>"{3,})[^]*?\k<fence>`,
  String.raw`(?:\$@|@\$)"(?:""|\{\{|${HOLE}|[^"])*"?`,
  String.raw`@"(?:""|[^"])*"?`,
  String.raw`\$"(?:\\.|\{\{|${HOLE}|[^"\n])*"?`,
  `${PLAIN}?`,
];
const TOKEN = new RegExp([COMMENT, IDLE_DIRECTIVE, CHARACTER, ...STRINGS].join('|'), 'gm');

export const withPlainLiterals = (text: string): string => text.replace(TOKEN, plainToken);

function plainToken(token: string): string {
  if (/^[/#]/.test(token)) return blank(token);
  if (/^['"](?!"")/.test(token)) return token;
  const contents = token.replace(/^[$@]*"+|"+$/g, '').replace(/["\\\r\n]/g, ' ');
  return `"${contents}"`.padStart(token.length).slice(0, token.length);
}
