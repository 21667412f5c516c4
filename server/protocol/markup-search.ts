/** What the extension gives the thread that looks for markup. */
export interface MarkupSearch {
  /** Files and folders. */
  paths?: string[];
  document?: { path: string; languageId: string; text: string };
}

/** The thread first says which files it can read, as a glob. Then it is silent until it finds markup. */
export type MarkupSearchReply = { watch: string } | { found: true };
