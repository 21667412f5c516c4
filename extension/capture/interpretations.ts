import type { Memento } from 'vscode';
import { AS_RECORDED, isAsRecorded, type Interpretation } from '../../server/protocol/findings';

/** The version is part of the key, so that an older extension leaves a newer one's entries alone. */
const KEY = 'interpretations.v1';
export const MAX_CAPTURES = 200;
/**
 * The longest interpretation, as JSON. It travels as an argument, and Windows allows 32,767 characters for a whole
 * command line.
 */
const MAX_LENGTH = 12_000;

type Entry = [uri: string, interpretation: Interpretation];

/** The interpretation that the user chose for each capture. Those changed longest ago are forgotten first. */
export class Interpretations {
  constructor(private readonly storage: Pick<Memento, 'get' | 'update'>) {}

  of(uri: string): Interpretation {
    return new Map(this.entries).get(uri) ?? AS_RECORDED;
  }

  keep(uri: string, interpretation: Interpretation): PromiseLike<void> {
    if (JSON.stringify(interpretation).length > MAX_LENGTH) {
      throw new Error('The names of the chosen tracks and frame zone are too long to be remembered.');
    }
    const entries = this.entries.filter(([other]) => other !== uri);
    if (!isAsRecorded(interpretation)) entries.push([uri, interpretation]);
    return this.storage.update(KEY, entries.slice(-MAX_CAPTURES));
  }

  private get entries(): Entry[] {
    return this.storage.get<Entry[]>(KEY, []);
  }
}
