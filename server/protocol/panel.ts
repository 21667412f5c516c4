/** The messages between the panel's page and the extension. */

import type { Answer, CaptureStatus, Query, ZoneRef } from './capture';
import type { Interpretation } from './findings';

export interface PanelSettings {
  wheel: 'scroll' | 'zoom';
}

/** What the capture's process reports, or why there is no such process. */
export type PanelStatus = CaptureStatus | { type: 'cancelled' } | { type: 'died'; message: string };

export type ToPage =
  | { type: 'status'; status: PanelStatus; interpretation: Interpretation }
  | Answer
  | { type: 'settings'; settings: PanelSettings };

export type FromPage =
  /** Sent each time the page is created, which is also when its hidden tab is shown again. */
  | { type: 'ready' }
  | { type: 'cancel' }
  | { type: 'reopen' }
  | { type: 'interpret'; interpretation: Interpretation }
  | { type: 'goToSource'; zone: ZoneRef }
  | Query;
