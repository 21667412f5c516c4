import { markdownRow } from '../protocol/markdown';
import { count, type Column } from './text-table';

/** Keeps two tables well within the 65,536 characters of a comment on GitHub. */
const MOST_ROWS = 50;

export function markdownTable<Row>(rows: Row[], columns: Column<Row>[]): string[] {
  if (rows.length === 0) return [];
  const lines = [
    columns.map(({ title }) => title),
    columns.map(({ isText }) => (isText ? ':--' : '--:')),
    ...rows.slice(0, MOST_ROWS).map((row) => columns.map(({ cell }) => cell(row))),
  ].map(markdownRow);
  return rows.length > MOST_ROWS ? [...lines, '', `… and ${count(rows.length - MOST_ROWS)} more.`] : lines;
}
