/** Rewrites that keep the length of a text, and so every offset. */

const spaces = ({ length }: string): string => ' '.repeat(length);

/** Spaces for all but the line breaks. */
export const blank = (text: string): string =>
  text.includes('\n') ? text.replace(/[^\r\n]+/g, spaces) : spaces(text);

export interface Patch {
  at: number;
  text: string;
}

export const blanked = (code: string, start: number, end: number): Patch => ({
  at: start,
  text: blank(code.slice(start, end)),
});

/** Overwrites parts of `text`. Of two patches that overlap, the one that starts first holds. */
export function overwrite(text: string, patches: Patch[]): string {
  let result = '';
  for (const patch of patches.toSorted((a, b) => a.at - b.at))
    if (patch.at >= result.length) result += text.slice(result.length, patch.at) + patch.text;
  return result + text.slice(result.length);
}
