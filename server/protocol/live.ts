/** What the extension and the page of a running recording say to each other. */

import type { Nanoseconds } from './capture';

export const LIVE_FRAMES = 1000;

/** Each message to the page is the whole state, since a hidden tab loses its page. */
export interface LiveState {
  name: string;
  phase: 'starting' | 'waiting' | 'recording' | 'stopping';
  /** Where the program is expected to listen. */
  address?: string;
  connected?: { program: string; tracyVersion: string };
  elapsedNs: Nanoseconds;
  zones: number;
  bytes: number;
  frames: number;
  /** The last `LIVE_FRAMES` frames. */
  frameNs: Nanoseconds[];
}

export type FromLivePage = { type: 'ready' } | { type: 'stop' };
