/** Zone names that a program builds from a format string, such as `cascade %d`. */

/** A placeholder for a number, such as `%d`, `%.2f` or `%llu`. */
const NUMBER_PLACEHOLDER = /%[-+#0]*\d*(?:\.\d+)?(?:hh?|ll?|z)?[diufg]/;
/** A placeholder for any text, such as `%s`, `{}`, `{name}` or `${name}`. */
const TEXT_PLACEHOLDER = /%[-#0]*\d*(?:\.[\d*]+)?(?:hh?|ll?|z)?[sScpxX]|\$?\{[^{}]*\}/;
const PLACEHOLDER = new RegExp(`${NUMBER_PLACEHOLDER.source}|${TEXT_PLACEHOLDER.source}`);
/** A format with fewer literal letters, such as `%s` or `%dx%d`, would match unrelated names. */
const MIN_LETTERS = 3;

export const isFormat = (name: string): boolean =>
  PLACEHOLDER.test(name) && fixedTextOf(name).replace(/\P{L}/gu, '').length >= MIN_LETTERS;

export const fixedTextOf = (format: string): string => format.split(PLACEHOLDER).join('');

/** The text before the first placeholder. */
export const prefixOf = (format: string): string => format.split(PLACEHOLDER, 1)[0]!;

/**
 * The prefix without the space or bracket before the placeholder, which is what a profiler keeps when it cuts a name
 * off.
 */
export const stemOf = (format: string): string => prefixOf(format).replace(/[\s([]{1,8}$/, '');

/** Tests whether `format` can print a name. It goes piece by piece, since one pattern could backtrack for ever. */
export function matcherOf(format: string): (name: string) => boolean {
  const pieces = format.split(TEXT_PLACEHOLDER).map((piece, position, { length }) => {
    const pattern = piece
      .split(NUMBER_PLACEHOLDER)
      .map(escaped)
      .join(String.raw` *-?\d{1,20}(?:\.\d+)?`);
    return new RegExp(position === length - 1 ? `${pattern}$` : pattern, position === 0 ? 'iy' : 'ig');
  });
  return (name) => {
    let from = 0;
    for (const piece of pieces) {
      piece.lastIndex = from;
      if (!piece.test(name)) return false;
      from = piece.lastIndex;
    }
    return true;
  };
}

const escaped = (text: string): string => text.replaceAll('%%', '%').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
