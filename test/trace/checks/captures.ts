/** Small captures for the checks. All times here are milliseconds. */

import { examine } from '../../../server/trace/checks/examine';
import { FRAMES, NONE } from '../../../server/trace/model/trace';
import { TraceBuilder } from '../../../server/trace/model/trace-builder';
import { summarise } from '../../../server/trace/queries/statistics/summary';

export const MS = 1e6;

/** Its end may be 'open', and either time NaN. */
export const zone = (name, start, end, ...children) => ({ name, start, end, children });
/** Says when the CPU recorded a GPU zone's begin and end, and on which thread if that is known. */
export const recorded = (gpuZone, from, until = from, thread = NONE) => ({
  ...gpuZone,
  submit: { from, until, thread },
});
export const gpu = (...zones) => ({ name: 'queue', kind: 'gpu', zones: zones.flat() });
export const cpu = (name, ...zones) => ({ name, kind: 'cpu', zones: zones.flat() });
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

/** `frames` is a number of frames of 10 ms from time zero, and `edit` gets the builder last. */
export function capture(tracks, { frames = 0, edit = () => {} } = {}) {
  const builder = new TraceBuilder();
  let lastRecorder = NONE;
  for (const { name, kind, zones } of tracks) {
    const track = builder.addTrack({ name, kind, thread: builder.addThread({ id: name, name }) });
    const add = ({ name, start, end, children, submit, endThread }) => {
      track.begin(builder.site({ name, kind, color: 0, file: 'pass.cpp', line: 7 }), Math.round(start * MS));
      if (submit) track.beginSubmit(submit.from * MS, submit.thread);
      lastRecorder = Math.max(lastRecorder, submit?.thread ?? NONE);
      if (endThread !== undefined) track.noteEndThread(endThread);
      children.forEach(add);
      if (submit) track.endSubmit(submit.until * MS);
      if (end === 'open') track.leaveOpen();
      else track.end(Math.round(end * MS));
    };
    zones.forEach(add);
  }
  // A thread that only records has no track.
  for (let id = builder.threads.length; id <= lastRecorder; id++)
    builder.addThread({ id: String(id), name: `recorder ${id}` });
  const table = builder.table(FRAMES);
  times(frames, (frame) => table.push({ start: 10 * frame * MS, end: 10 * (frame + 1) * MS, partial: 0 }));
  if (frames > 0) builder.frameSets.push({ name: 'Frames', firstNumber: 1, frames: table.finish() });
  edit(builder);
  return builder.finish();
}

export function examined(trace, interpretation = {}) {
  const { findings, unmatchedOptions } = examine(trace, { gpuTracks: [], repairs: [], ...interpretation });
  const summary = summarise(trace, findings);
  return {
    findings,
    unmatchedOptions,
    summary,
    verdicts: findings.map(({ severity, check, count }) => `${severity} ${check} ${count}`),
    row: (name) => summary.zones.find((each) => each.name === name),
  };
}

export const verdicts = (tracks, options) => examined(capture(tracks, options)).verdicts;
