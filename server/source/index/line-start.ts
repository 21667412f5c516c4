/** Layout means nothing on a longer line, and a search of a minified one for each of its tokens would never end. */
const MAX_LOOK_BACK = 1000;

/** Where the line that holds `offset` starts. */
export function lineStart(text: string, offset: number): number {
  const from = Math.max(offset - MAX_LOOK_BACK, 0);
  return from + text.slice(from, offset + 1).lastIndexOf('\n') + 1;
}
