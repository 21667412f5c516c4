import type { Location } from '../../protocol/diagnostics';
import type { Outline, Routine, Span } from '../index/zone-program';
import { Lines } from '../index/lines';
import { mayHaveOneOf } from '../index/words';

const identityOf = ({ owner, namespaces, fileLocal, damaged, text }: Routine): string =>
  [namespaces, owner, fileLocal, damaged, text].join(' ');

/** A file that mentions markup, or that defines something which such a file uses. */
export class ParsedFile {
  /** The routines that mention markup. */
  readonly relevant = new Set<Routine>();
  /** The routines that were found to mention none. */
  private readonly idle = new Set<Routine>();
  private index?: Lines;

  /** @param previous The same file before an edit. */
  constructor(
    readonly path: string,
    readonly text: string,
    readonly outline: Outline,
    previous?: ParsedFile,
  ) {
    if (previous) this.inherit(previous);
  }

  get lines(): Lines {
    return (this.index ??= new Lines(this.text));
  }

  /** Sorts out the routines of which it is not yet known whether they are relevant. */
  sift(isRelevant: (routine: Routine) => boolean): void {
    for (const routine of this.outline.routines)
      if (!this.relevant.has(routine) && !this.idle.has(routine))
        (isRelevant(routine) ? this.relevant : this.idle).add(routine);
  }

  /** These names are markup now, so what mentioned none may do so. */
  reconsider(names: string[]): void {
    if (!mayHaveOneOf(this.text, names)) return;
    for (const routine of this.idle) if (mayHaveOneOf(routine.text, names)) this.idle.delete(routine);
  }

  locate({ origin }: Routine, { start, end }: Span): Location {
    const { path, lines } = this;
    return { file: path, start: lines.positionAt(origin + start), end: lines.positionAt(origin + end) };
  }

  /** Takes over the routines that an edit has only moved, so that what is known of them stays known. */
  private inherit(previous: ParsedFile): void {
    const known = new Map(previous.outline.routines.map((routine) => [identityOf(routine), routine]));
    this.outline.routines = this.outline.routines.map((routine) => {
      const identity = identityOf(routine);
      const same = known.get(identity);
      if (!same) return routine;
      known.delete(identity);
      same.origin = routine.origin;
      if (previous.relevant.has(same)) this.relevant.add(same);
      if (previous.idle.has(same)) this.idle.add(same);
      return same;
    });
  }
}
