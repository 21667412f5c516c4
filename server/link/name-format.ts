/** `%d`, `%.2f`, `%llu` */
const NUMBER_HOLE = /%[-+#0]*\d*(?:\.\d+)?(?:hh?|ll?|z)?[diufg]/;
/** `%s`, `{}`, `{name}`, `${name}` */
const TEXT_HOLE = /%[-#0]*\d*(?:\.[\d*]+)?(?:hh?|ll?|z)?[sScpxX]|\$?\{[^{}]*\}/;
const HOLE = new RegExp(`${NUMBER_HOLE.source}|${TEXT_HOLE.source}`);
/** A format with fewer letters of its own, such as `%s` or `%dx%d`, would fit names that are not its. */
const MIN_LETTERS = 3;

export const isFormat = (name: string): boolean =>
  HOLE.test(name) && fixedTextOf(name).replace(/\P{L}/gu, '').length >= MIN_LETTERS;

export const fixedTextOf = (format: string): string => format.split(HOLE).join('');

/** The text before the first hole. */
export const prefixOf = (format: string): string => format.split(HOLE, 1)[0]!;

/** The same without the space or bracket that leads into the hole, as where a profiler has cut the name off. */
export const stemOf = (format: string): string => prefixOf(format).replace(/[\s([]{1,8}$/, '');

/** Tests whether `format` can print a name. It goes piece by piece, since one pattern could backtrack for ever. */
export function matcherOf(format: string): (name: string) => boolean {
  const pieces = format.split(TEXT_HOLE).map((piece, position, { length }) => {
    const pattern = piece
      .split(NUMBER_HOLE)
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
