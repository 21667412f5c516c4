import type { CaptureOverview, ZoneRef } from '../server/protocol/capture';
import type { Timeline, TimelineState } from './timeline/timeline';

const VERSION = 1;

/** What VS Code keeps, as JSON, while the tab is hidden or the window reloads. */
export interface SavedState extends Pick<
  TimelineState,
  'view' | 'scrollTop' | 'collapsed' | 'frameSet' | 'measured' | 'paneHeight'
> {
  version: typeof VERSION;
  capture: string;
  selection?: ZoneRef;
}

/** Tells a capture from the next one saved under the same name, in which our indices would mean other zones. */
function fingerprint({ startNs, endNs, tracks, frameSets }: CaptureOverview): string {
  const zoneCount = tracks.reduce((total, track) => total + track.zoneCount, 0);
  return [startNs, endNs, tracks.length, zoneCount, frameSets.length].join();
}

export function readSaved(stored: unknown, overview: CaptureOverview): SavedState | undefined {
  const saved = stored as Partial<SavedState> | undefined;
  const usable = saved?.version === VERSION && saved.capture === fingerprint(overview);
  return usable ? (saved as SavedState) : undefined;
}

/** Saves at each change, because a page gets no warning before it is destroyed. Returns how to stop. */
export function keepSaved(timeline: Timeline, save: (saved: SavedState) => void): () => void {
  const capture = fingerprint(timeline.overview);
  let lastJson = '';
  return timeline.subscribe(() => {
    const { started, view, scrollTop, collapsed, frameSet, measured, paneHeight, selection } = timeline.state;
    if (!started) return;
    const saved: SavedState = {
      version: VERSION,
      capture,
      view,
      scrollTop,
      collapsed,
      frameSet,
      measured,
      paneHeight,
      selection: selection && { track: selection.track, zone: selection.zone },
    };
    const json = JSON.stringify(saved);
    if (json !== lastJson) save(saved);
    lastJson = json;
  });
}
