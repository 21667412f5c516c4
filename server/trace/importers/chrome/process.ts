import type { LoggedTrack } from '../../model/event-log';
import type { TableBuilder } from '../../model/table';
import type { Word } from './words';

export const CATEGORIES = { category: Int32Array };

export interface Process {
  pid: Word;
  id: string;
  name: string;
  label: string;
  sortIndex: number;
  threads: Map<Word, Thread>;
}

export interface Thread {
  id: string;
  name: string;
  sortIndex: number;
  process: Process;
  track: LoggedTrack;
  /** Row for row with the track's events. */
  categories: TableBuilder<typeof CATEGORIES>;
}
