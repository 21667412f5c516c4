/** Control characters, line separators, and the marks that reverse the direction of text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line of text from a file, made unable to drive a terminal. */
export const printable = (text: string): string => text.replace(UNPRINTABLE, escaped);

/** JSON itself escapes only some of what a terminal acts on. The value is the same either way. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(UNPRINTABLE, (found) =>
    found === '\n' ? found : escaped(found),
  );
}

const CLEAR_LINE = '\r\x1b[K';

/** Replaces the last line of standard error, if that is a terminal. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}${text}`);
}

/** Shows how far `work` has come on standard error, if that is a terminal, and clears the line afterwards. */
export async function withProgress<Result>(
  label: string,
  work: (report: (fraction: number) => void) => Promise<Result>,
): Promise<Result> {
  try {
    return await work((fraction) => showStatus(`${label} ${Math.floor(100 * fraction)}%`));
  } finally {
    showStatus('');
  }
}
