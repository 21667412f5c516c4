import { resolve } from 'node:path';
import { type Arrangement, UNARRANGED } from '../../server/protocol/arrangement';
import { AS_RECORDED } from '../../server/protocol/findings';
import type { Bookmark } from '../../server/protocol/identity';
import type { FromPage } from '../../server/protocol/panel';
import { examine } from '../../server/trace/checks/examine';
import { openCapture } from '../../server/trace/importers/open-capture';
import type { Trace } from '../../server/trace/model/trace';
import { Answers } from '../../server/trace/queries/answers';
import { declutter } from '../../server/trace/queries/names/declutter';
import { Host } from '../../webview/host';
import { readSaved } from '../../webview/saved-state/restore';
import { keepSaved } from '../../webview/saved-state/save';
import { Timeline } from '../../webview/timeline/timeline';

globalThis.requestAnimationFrame ??= (callback) => void queueMicrotask(() => callback(0));

export const WIDTH = 1000;
export const HEIGHT = 400;

/** Lets all queries under way be answered. */
export const settle = () => new Promise((done) => setImmediate(done));

/** The page's model on a fixture or a trace, with the real queries behind it and no drawing. */
export async function openTimeline(
  capture: string | Trace,
  stored?: unknown,
  interpretation = AS_RECORDED,
  { arrangement = UNARRANGED, bookmarks = [] }: { arrangement?: Arrangement; bookmarks?: Bookmark[] } = {},
) {
  const recorded =
    typeof capture === 'string'
      ? await openCapture(resolve(import.meta.dirname, `../fixtures/tracy/${capture}-0.14.0.tracy`))
      : capture;
  const { findings } = examine(recorded, interpretation);
  const trace = declutter(recorded);
  const answers = new Answers(trace, findings);
  const queries = answers.timeline;
  const overview = { ...queries.overview(), findings, remarks: [], skipped: [] };
  const posted: FromPage[] = [];
  const host: Host = new Host({
    postMessage(message) {
      posted.push(message);
      if (message.type !== 'query') return;
      const result = answers.to(message.name, message.params);
      queueMicrotask(() => host.receive({ type: 'answer', id: message.id, result }));
    },
    getState: () => stored,
    setState: (state) => (stored = JSON.parse(JSON.stringify(state))),
  });

  host.update({ interpretation, arrangement, bookmarks });

  const timeline = new Timeline(host, overview, () => true);
  keepSaved(timeline);
  timeline.followStored();
  await timeline.start(await readSaved(host, overview));
  timeline.scroller.resize(WIDTH, HEIGHT);
  await settle();

  const trackNamed = (name: string) => overview.tracks.findIndex((track) => track.name === name);
  return { timeline, trace, queries, posted, trackNamed, stored: host.api.getState };
}
