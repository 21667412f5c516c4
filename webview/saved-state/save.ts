import type { Picked } from '../../server/protocol/identity';
import type { Timeline } from '../timeline/timeline';
import { fingerprint, frameSetNames, laneNames, renameLanes, type SavedFields } from './saved-timeline';

/** Saves at each change, because a page gets no warning before it is destroyed. Returns how to stop. */
export function keepSaved(timeline: Timeline): () => void {
  const { host, overview } = timeline;
  const save = (fields: SavedFields): void => host.save(fields);
  const run = { capture: fingerprint(overview), interpretation: host.state.interpretation };
  const [lanes, frameSets] = [laneNames(overview), frameSetNames(overview)];

  const saveTimeline = onChange((saved: SavedFields['timeline.v2']) => save({ 'timeline.v2': saved }));
  const savePicked = onChange((picked: Picked) =>
    timeline.attempt(host.queries.ask('identify', picked).then((found) => save({ 'picked.v1': found }))),
  );

  return timeline.subscribe(() => {
    const { started, view, measured, scrollTop, paneHeight, searchText, markedFor } = timeline.state;
    const { collapsed, frameSet, selection, chosenSite } = timeline.state;
    if (!started) return;
    saveTimeline({
      ...run,
      view,
      measured,
      scrollTop,
      paneHeight,
      searchText,
      markedFor,
      frameSet: frameSets[frameSet],
      collapsed: renameLanes(collapsed, lanes),
      selection: selection && { startNs: selection.startNs, isInSight: timeline.scroller.isSelectionVisible },
    });
    savePicked({ section: selection && { track: selection.track, zone: selection.zone }, site: chosenSite });
  });
}

/** Passes a value on unless it equals the one before. */
function onChange<Value>(act: (value: Value) => void): (value: Value) => void {
  let lastJson: string | undefined;
  return (value) => {
    const json = JSON.stringify(value);
    if (json === lastJson) return;
    lastJson = json;
    act(value);
  };
}
