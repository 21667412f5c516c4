/** How a capture's names are written in the Markdown of both the command line and the panel. */

/**
 * One line as a code span, which is the only place where a site such as GitHub makes no link, mention or emoji of it.
 */
export function markdownText(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 || text === '' ? ' ' : '';
  return fence + padding + text + padding + fence;
}

export const markdownRow = (cells: string[]): string => `| ${cells.map(inCell).join(' | ')} |`;

/** A bar ends a cell even within a code span. Backslashes before it are doubled, or one would undo its escape. */
const inCell = (text: string): string => text.replace(/(\\*)\|/g, '$1$1\\|');
