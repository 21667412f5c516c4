import type { Memento } from 'vscode';
import { type Arrangement, isUnarranged, type Program, UNARRANGED } from '../../server/protocol/arrangement';

/** The version is part of the key, so that an older extension leaves a newer one's entries alone. */
const KEY = 'arrangements.v1';
const MAX_PROGRAMS = 100;
/** Two captures without a program's name are of one program if they share more than this of their tracks' names. */
const LEAST_SIMILARITY = 0.5;

type Entry = [program: Program, arrangement: Arrangement];

/** How the user has arranged each program's tracks. Those changed longest ago are forgotten first. */
export class Arrangements {
  constructor(private readonly storage: Pick<Memento, 'get' | 'update'>) {}

  of(program: Program): Arrangement {
    return closest(this.entries, program)?.[1] ?? UNARRANGED;
  }

  keep(program: Program, arrangement: Arrangement): PromiseLike<void> {
    const { entries } = this;
    const replaced = closest(entries, program);
    const kept = entries.filter((entry) => entry !== replaced);
    if (!isUnarranged(arrangement)) kept.push([program, arrangement]);
    return this.storage.update(KEY, kept.slice(-MAX_PROGRAMS));
  }

  private get entries(): Entry[] {
    return this.storage.get<Entry[]>(KEY, []);
  }
}

function closest(entries: Entry[], program: Program): Entry | undefined {
  return entries
    .map((entry) => ({ entry, similarity: similarity(entry[0], program) }))
    .filter(({ similarity }) => similarity > LEAST_SIMILARITY)
    .sort((a, b) => a.similarity - b.similarity)
    .at(-1)?.entry;
}

/** How alike two programs are, from 0 to 1. */
function similarity(a: Program, b: Program): number {
  if (a.name || b.name) return Number(a.name === b.name);
  const all = new Set([...a.tracks, ...b.tracks]).size;
  return all === 0 ? 1 : (a.tracks.length + b.tracks.length - all) / all;
}
