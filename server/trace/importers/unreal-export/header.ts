/** Tells Insights' tables apart by their header rows. */

export type TableKind = 'events' | 'statistics' | 'timers' | 'threads' | 'csvProfiler';

export interface Header {
  kind: TableKind;
  delimiter: string;
  /** Counted from 1. A title or empty rows may stand above it. */
  line: number;
  /** The position of each column, by its `columnKey`. */
  columns: Map<string, number>;
  width: number;
  hasDecimalComma: boolean;
}

const DELIMITERS = [',', '\t', ';'];
const LINES_SEARCHED = 50;
/** Not `1,002`, whose comma could be grouping thousands. */
const SURE_DECIMAL_COMMA = /^(0,\d+|\d+,(\d{1,2}|\d{4,}))$/;

/** Gives one key for `StartTime`, `start_time` and `"Start Time"`. */
export const columnKey = (title: string): string => title.toLowerCase().replace(/[\s"._-]/g, '');

export function findHeader(text: string): Header | undefined {
  const lines = text.split(/\r\n|\r|\n/, LINES_SEARCHED);
  for (const [index, line] of lines.entries()) {
    for (const delimiter of DELIMITERS) {
      const keys = line.split(delimiter).map(columnKey);
      const kind = kindOf(keys);
      if (!kind) continue;
      const columns = new Map(keys.map((key) => [key, keys.indexOf(key)]));
      const width = keys.findLastIndex(Boolean) + 1;
      const cells = lines.slice(index + 1).flatMap((row) => row.split(delimiter));
      // Spreadsheets turn to semicolons where the comma is the decimal mark.
      const hasDecimalComma = delimiter === ';' || cells.some((cell) => SURE_DECIMAL_COMMA.test(cell));
      return { kind, delimiter, line: index + 1, columns, width, hasDecimalComma };
    }
  }
  return undefined;
}

function kindOf(keys: string[]): TableKind | undefined {
  const all = (...titles: string[]): boolean => titles.every((title) => keys.includes(columnKey(title)));
  const any = (...titles: string[]): boolean => titles.some((title) => all(title));
  if (any('TimerId', 'TimerName') && any('StartTime', 'EndTime', 'Duration', 'Depth')) return 'events';
  if (any('ThreadId', 'ThreadName') && all('StartTime', 'EndTime', 'Depth')) return 'events';
  if (any('Incl', 'I.Avg') && any('Count', 'Excl')) return 'statistics';
  if (all('Id', 'Type', 'Name', 'File', 'Line')) return 'timers';
  if (all('Id', 'Name', 'Group')) return 'threads';
  if (all('EVENTS') && any('FrameTime', 'GameThreadTime', 'GPUTime')) return 'csvProfiler';
  return undefined;
}
