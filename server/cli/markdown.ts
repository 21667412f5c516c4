import { count, type Column } from './text-table';

/** Keeps two tables well within the 65,536 characters of a comment on GitHub. */
const MOST_ROWS = 50;

/** One line as a code span: the only place where a site makes no link, mention or emoji of it. */
export function markdownText(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 || text === '' ? ' ' : '';
  return fence + padding + text + padding + fence;
}

export function markdownTable<Row>(rows: Row[], columns: Column<Row>[]): string[] {
  if (rows.length === 0) return [];
  const lines = [
    columns.map(({ title }) => title),
    columns.map(({ isText }) => (isText ? ':--' : '--:')),
    ...rows.slice(0, MOST_ROWS).map((row) => columns.map(({ cell }) => inCell(cell(row)))),
  ].map((cells) => `| ${cells.join(' | ')} |`);
  return rows.length > MOST_ROWS ? [...lines, '', `… and ${count(rows.length - MOST_ROWS)} more.`] : lines;
}

/** A bar ends a cell even within a code span. Backslashes before it are doubled, or one would undo its escape. */
const inCell = (text: string): string => text.replace(/(\\*)\|/g, '$1$1\\|');
