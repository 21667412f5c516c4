import type { Location } from '../protocol/diagnostics';
import type { Outline, Routine, Span, TypeDefinition } from '../source/zone-program';
import { Lines } from './lines';

const identityOf = ({ owner, namespaces, fileLocal, damaged, text }: Routine): string =>
  [namespaces, owner, fileLocal, damaged, text].join(' ');

/** A file that mentions markup, or that defines something which such a file uses. */
export class ParsedFile {
  /** The routines that mention markup. */
  readonly relevant = new Set<Routine>();
  /** The types that mention markup, once they have been looked for. */
  typesWithMarkup?: TypeDefinition[];
  private index?: Lines;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly outline: Outline,
  ) {}

  get lines(): Lines {
    return (this.index ??= new Lines(this.text));
  }

  /** Takes over the routines that an edit has only moved, so that what is known of them stays known. */
  inherit(previous: ParsedFile): Set<Routine> {
    const known = new Map(previous.outline.routines.map((routine) => [identityOf(routine), routine]));
    const inherited = new Set<Routine>();
    this.outline.routines = this.outline.routines.map((routine) => {
      const same = known.get(identityOf(routine));
      if (!same || inherited.has(same)) return routine;
      same.origin = routine.origin;
      inherited.add(same);
      if (previous.relevant.has(same)) this.relevant.add(same);
      return same;
    });
    return inherited;
  }

  locate({ origin }: Routine, { start, end }: Span): Location {
    const { path, lines } = this;
    return { file: path, start: lines.positionAt(origin + start), end: lines.positionAt(origin + end) };
  }
}
