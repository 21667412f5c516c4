/** The work of indexing, in a form that can be sent to a thread. */

import { memoised } from '../../collections';
import { type FileIndex, indexFile, lowerRoutine, outlineFile } from '../index/file-index';
import type { Reader } from '../index/front-end';
import { frontEndOf } from '../index/front-ends';
import type { Outline, Routine, ZoneProgram } from '../index/zone-program';
import type { Language } from '../markup/dialect';
import { type Unread, sourceIn } from './files';

export type Task = { language: Language } & (
  | { level: 'file'; content: string | Uint8Array }
  | { level: 'outline'; path: string; text: string }
  | { level: 'program'; routine: Routine }
);

/** A routine's text is given by its length where it is a piece of the file. */
export type ShortOutline = Omit<Outline, 'routines'> & {
  routines: (Omit<Routine, 'text'> & { text: string | number })[];
};

export interface Results {
  file: FileIndex | Unread;
  outline: ShortOutline;
  program: ZoneProgram;
}

export type Result = Results[Task['level']];

const readers = new Map<Language, Promise<Reader>>();

function readerOf(language: Language): Promise<Reader> {
  return memoised(readers, language, () => frontEndOf(language).load());
}

export async function perform(task: Task): Promise<Result> {
  switch (task.level) {
    case 'file': {
      const source = typeof task.content === 'string' ? task.content : sourceIn(task.content);
      try {
        return typeof source === 'string'
          ? indexFile(source, frontEndOf(task.language), source === task.content)
          : source;
      } catch (error) {
        // One literal of megabytes overflows the stack of a regular expression.
        if (error instanceof RangeError) return { reason: 'too large' };
        throw error;
      }
    }
    case 'outline': {
      const outline: ShortOutline = outlineFile(task.text, task.path, await readerOf(task.language));
      for (const routine of outline.routines) {
        const { text, origin } = routine as Routine;
        if (text === task.text.slice(origin, origin + text.length)) routine.text = text.length;
      }
      return outline;
    }
    case 'program':
      return lowerRoutine(task.routine, await readerOf(task.language));
  }
}

/** Changes `outline` in place. */
export function withTexts(outline: ShortOutline, text: string): Outline {
  for (const routine of outline.routines)
    if (typeof routine.text === 'number')
      routine.text = text.slice(routine.origin, routine.origin + routine.text);
  return outline as Outline;
}
