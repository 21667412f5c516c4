/** Does with a capture all that the command line and the panel can, and throws if anything is unsound. */

import assert from 'node:assert/strict';
import { chromeLines } from '../../server/cli/export-chrome';
import { csvLines } from '../../server/cli/export-csv';
import { notesOnOutliers, outliersText } from '../../server/cli/outliers-text';
import { summaryText } from '../../server/cli/summary-text';
import { CHECKS } from '../../server/trace/checks';
import { examine } from '../../server/trace/checks/examine';
import { frameModelOf } from '../../server/trace/frames/frame-model';
import { leadingFrameSet } from '../../server/trace/frames/frame-sets';
import { CaptureError } from '../../server/trace/model/capture-error';
import { Answers } from '../../server/trace/queries/answers';
import { compareMeasurements, measureBoth } from '../../server/trace/queries/comparison/comparison';
import { regressionsOf } from '../../server/trace/queries/comparison/regressions';
import { findOutliers } from '../../server/trace/queries/slow-frames/explainer';
import { findStretches } from '../../server/trace/queries/slow-frames/stretches';
import { explainedStretch } from '../../server/trace/queries/slow-frames/wording';
import { summarise } from '../../server/trace/queries/statistics/summary';
import { comparable, importBytes } from '../trace/traces';
import type { Outcome } from './target';

const PIXELS = 200;
const MOST_ASKED_ABOUT = 4;
const PIECES = 20;
const TURNS = 3;
/** What a figure looks like when it has gone wrong. No mutation writes these words. */
const BROKEN_FIGURE = /NaN|Infinity|∞|\bundefined\b/;

export async function useCapture(bytes: Buffer): Promise<Outcome> {
  const trace = await traceOrRefusal(bytes);
  // The costlier trials take turns, by the input alone so that a replay makes the same.
  const turn = bytes.reduce((sum, byte) => sum + byte, 0) % TURNS;
  if (turn === 0) {
    const inPieces = await traceOrRefusal(bytes, Math.ceil(bytes.length / PIECES));
    const [whole, pieced] = [trace, inPieces].map((each) => each && comparable(each));
    assert.deepEqual(pieced, whole, 'the outcome depends on the size of the chunks');
  }
  if (!trace) return 'refused';

  const repairs = turn === 1 ? CHECKS.map(({ id }) => id) : [];
  const { findings } = examine(trace, { gpuTracks: [], repairs });
  sound('summary text', summaryText(sound('summary', summarise(trace, findings))));
  const set = leadingFrameSet(trace);
  if (set) {
    const stretches = sound('stretches', findStretches(frameModelOf(trace, set)).map(explainedStretch));
    sound(
      'outliers text',
      outliersText(sound('outliers', findOutliers(trace, set)), stretches, notesOnOutliers({}, 0, findings)),
    );
  }
  if (turn === 1) {
    const sides = measureBoth(trace, trace);
    const comparison = sound('comparison', compareMeasurements(...sides));
    assert.deepEqual(regressionsOf(comparison, ...sides, 0), [], 'it is slower than itself');
  }
  usePanel(new Answers(trace, findings));
  if (turn === 2 && !trace.totals) await useExports(trace);
  return 'read';
}

async function traceOrRefusal(bytes: Buffer, chunkBytes?: number) {
  try {
    return await importBytes(bytes, { chunkBytes });
  } catch (error) {
    if (!(error instanceof CaptureError)) throw error;
    sound('refusal', error.message);
    return undefined;
  }
}

function usePanel(answers: Answers) {
  const ask: Answers['to'] = (name, params) => sound(name, answers.to(name, params));
  const { reach, tracks, frameSets, channels } = answers.timeline.overview();
  const window = sound('reach', { ...reach, bucketNs: Math.max(1, (reach.endNs - reach.startNs) / PIXELS) });
  const rows = tracks.map(({ rowCount }, track) => ({ track, firstRow: 0, rowCount }));

  ask('packedViewport', { ...window, tracks: rows, search: 'a' });
  ask('nextMatch', { text: 'a', from: window.startNs, step: 1 });
  ask('channels', { ...window, channels: [...channels.keys()] });
  ask('messages', { text: '', minSeverity: 0, offset: 0, limit: 50 });
  ask('sourceZones', undefined);

  for (const [track, { zoneCount }] of tracks.slice(0, MOST_ASKED_ABOUT).entries()) {
    if (zoneCount === 0) continue;
    const zone = { track, zone: zoneCount >> 1 };
    ask('zoneProfile', { siteId: ask('zone', zone).siteId, scope: {} });
    ask('neighbour', { ...zone, direction: 'next' });
    ask('origin', zone);
    for (const { place } of ask('sampledCode', zone)?.all.functions ?? []) ask('sampledOrigin', place);
    ask('findAgain', ask('identify', { section: zone }));
  }
  for (const set of frameSets.slice(0, MOST_ASKED_ABOUT).keys()) {
    const frames = ask('frames', { ...window, set });
    ask('frameBeside', { set, timeNs: window.endNs, step: -1 });
    ask('causeGroups', set);
    const frame = ask('frameTimes', set)?.slow[0]?.number ?? frames.number[0];
    if (frame !== undefined) ask('frameReport', { set, frame });
  }
  for (const scope of [
    {},
    { range: { startNs: window.startNs, endNs: (window.startNs + window.endNs) / 2 } },
  ])
    ask('totals', {
      scope,
      order: { column: 'Total', descending: true },
      filter: { text: '' },
      offset: 0,
      limit: 50,
    });

  const slots = ask('countingSlots', undefined);
  ask('compareWith', { slots, measurements: ask('measurements', slots) });
  ask('comparison', {
    isSwapped: false,
    filter: '',
    order: { column: 'change', descending: true },
    first: 0,
    count: 50,
  });

  for (const scope of [{ type: 'time' }, { type: 'comparison', isSwapped: false }] as const)
    for (const direction of ['top-down', 'bottom-up'] as const) {
      const view = { scope, direction, filter: '' };
      const order = { column: 'Total', descending: true } as const;
      ask('callRows', { ...view, order, opened: [], closed: [], offset: 0, limit: 50 });
      ask('flameGraph', { ...view, zoom: [] });
    }
}

async function useExports(trace) {
  const zoneCount = ({ tracks }) => tracks.reduce((sum, { zones }) => sum + zones.length, 0);
  assert.equal([...csvLines(trace)].length, 1 + zoneCount(trace), 'the CSV lacks a row for a zone');
  const exported = await importBytes(Buffer.from([...chromeLines(trace)].join('\n')));
  assert.equal(zoneCount(exported), zoneCount(trace), 'the export opens with other zones');
}

/** Returns `value`, if all the numbers in it are finite. Text is searched only where it is the whole value. */
function sound<Value>(what: string, value: Value): Value {
  if (typeof value === 'string') assert.doesNotMatch(value, BROKEN_FIGURE, `the ${what} has a broken figure`);
  const path = pathToBrokenNumber(value);
  assert.equal(path, undefined, `${what}${path} is not finite`);
  return value;
}

function pathToBrokenNumber(value: unknown): string | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : '';
  if (typeof value !== 'object' || value === null) return undefined;
  if (ArrayBuffer.isView(value))
    return value instanceof Float64Array && !value.every(Number.isFinite) ? '[]' : undefined;
  for (const [key, inner] of Object.entries(value)) {
    const path = pathToBrokenNumber(inner);
    if (path !== undefined) return (/^\d/.test(key) ? '[]' : `.${key}`) + path;
  }
  return undefined;
}
