const spaces = ({ length }: string): string => ' '.repeat(length);

/** Spaces for all but the line breaks, so that every offset stays. */
export const blank = (text: string): string =>
  text.includes('\n') ? text.split('\n').map(spaces).join('\n') : spaces(text);
