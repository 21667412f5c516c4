/** Calls that look like GPU markup and that the checker cannot follow. */

import type { Position } from './diagnostics';

export type MarkupEntry =
  | { begin: string; end: string; handle?: { begin: 'result'; end: number } }
  | { guard: string; macro?: boolean };

/** A line for `markup` in a configuration file. The place is that of one of its calls. */
export interface Proposal extends Position {
  /** The begin or the guard, as `notMarkup` takes it. */
  name: string;
  entry: MarkupEntry;
  /** The begins or guards that were not followed. */
  calls: number;
  file: string;
  /** The configuration file that the line belongs in. It may not exist yet. */
  configuration: string;
}

/** The language server's notification, with `{ proposals }`, whenever they have changed. */
export const PROPOSALS_CHANGED = 'gpuZones/proposalsChanged';

/** The language server's request for the `Insertion`s that make an `Addition`. It fails for a text with a mistake. */
export const ADD_TO_CONFIGURATION = 'gpuZones/addToConfiguration';

export type Addition = { text: string } & (
  { key: 'markup'; items: MarkupEntry[] } | { key: 'notMarkup'; items: string[] }
);

export interface Insertion {
  offset: number;
  text: string;
}

/** An item of a list in a configuration file, on one line. */
export const lineOf = (item: MarkupEntry | string): string =>
  JSON.stringify(item, undefined, 1).replace(/\n */g, ' ');

export function unfollowedCalls(proposals: Proposal[]): string {
  const count = proposals.reduce((sum, { calls }) => sum + calls, 0);
  return count === 1
    ? '1 call looks like GPU markup and is not checked'
    : `${count} calls look like GPU markup and are not checked`;
}

/** The language server's request, without parameters, for the text that lists the markup it has recognised. */
export const RECOGNISED_MARKUP = 'gpuZones/recognisedMarkup';
