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
}

const DELIMITERS = [',', '\t', ';'];
const LINES_SEARCHED = 50;

/** The same for `StartTime`, `start_time` and `"Start Time"`. */
export const columnKey = (title: string): string => title.toLowerCase().replace(/[\s"._-]/g, '');

export function findHeader(text: string): Header | undefined {
  for (const [index, line] of text.split(/\r\n|\r|\n/, LINES_SEARCHED).entries()) {
    for (const delimiter of DELIMITERS) {
      const keys = line.split(delimiter).map(columnKey);
      const kind = kindOf(keys);
      if (!kind) continue;
      const columns = new Map(keys.map((key) => [key, keys.indexOf(key)]));
      return { kind, delimiter, line: index + 1, columns, width: keys.findLastIndex(Boolean) + 1 };
    }
  }
  return undefined;
}

function kindOf(keys: string[]): TableKind | undefined {
  const all = (...titles: string[]): boolean => titles.every((title) => keys.includes(columnKey(title)));
  const any = (...titles: string[]): boolean => titles.some((title) => all(title));
  if (any('TimerId', 'TimerName') && any('StartTime', 'EndTime', 'Duration', 'Depth')) return 'events';
  if (any('ThreadId', 'ThreadName') && all('StartTime', 'EndTime', 'Depth')) return 'events';
  if (all('Name', 'Count', 'Incl')) return 'statistics';
  if (all('Id', 'Type', 'Name', 'File', 'Line')) return 'timers';
  if (all('Id', 'Name', 'Group')) return 'threads';
  if (all('EVENTS') && any('FrameTime', 'GameThreadTime', 'GPUTime')) return 'csvProfiler';
  return undefined;
}
