/** How well a file bears out that a zone comes from it, weakest first. */
export enum Agreement {
  /** A function of a name that many files have, with no marker for the zone. */
  Faint,
  /** A marker known only by a word that many files have, or an unusual function with no marker. */
  Plausible,
  /** An unusual name, two clues that concur, or the code around the zone in the embedded copy. */
  Strong,
  /** The same code as the embedded copy, line for line. */
  Identical,
}

export interface Sighting {
  /** The zone's line as the file is today, counted from 0. */
  index: number;
  agreement: Agreement;
}
