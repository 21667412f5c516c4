/** Calls on the CPU: of CUDA, its libraries, the graphics APIs, MPI and the operating system. */

import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { Scan } from './database';
import type { Reading } from './reading';

export const CUDA_CALLS = 'CUPTI_ACTIVITY_KIND_RUNTIME';
/** Each release adds APIs, in tables of one shape. Those of debug markers are read with their workloads. */
const OTHER_CALLS =
  /^(?!\w*DEBUG)\w+_API$|^(CUDNN|CUBLAS|MPI_\w+|UCP(_\w+)?)_EVENTS$|^CUPTI_ACTIVITY_KIND_OPENACC_\w+$/;
/** The release that brought a function, as in `cudaMalloc_v3020`. */
const CUDA_VERSION = /_v\d{4,}$/;
const PRESENT = /^(vkQueuePresentKHR|IDXGISwapChain\d*::Present1?|(glX|egl|wgl)?SwapBuffers)$/;
const LAUNCH = /^cu(da)?(Launch(Cooperative)?Kernel|GraphLaunch)/;

/** Returns whether any of them launches a kernel. */
export function readCalls(reading: Reading): boolean {
  const { database, timeline } = reading;
  const others = [...database.tables].filter(
    (table) => OTHER_CALLS.test(table) && database.scan(table).has('start', 'end', 'globalTid'),
  );
  const presents = new Map<string, Nanoseconds[]>();
  let hasLaunches = false;
  for (const table of [CUDA_CALLS, ...others]) {
    const events = reading.events(table);
    const { rows } = events;
    const [processKey, threadId] = [rows.process('globalTid'), rows.thread('globalTid')];
    const [id, lastId] = [rows.number('correlationId'), rows.number('endCorrelationId')];
    const called = reading.lookUp(rows.number('nameId', 'name', 'textId'), (nameId) => {
      const name = reading.string(nameId).replace(CUDA_VERSION, '') || '(unnamed call)';
      hasLaunches ||= LAUNCH.test(name);
      return { label: timeline.log.label({ name }), isPresent: PRESENT.test(name) };
    });
    const placed = placer(reading, rows);
    events.forEach((start, end) => {
      const process = reading.process(processKey());
      const thread = process.thread(threadId());
      const { label, isPresent } = called();
      thread.zone(placed(label), start, end);
      process.callsOf(table).add(thread, start, end, id(), lastId());
      if (isPresent && end >= start)
        memoised(presents, `${table} ${thread.index} ${label}`, () => []).push(end);
    });
  }
  addFrames(reading, [...presents.values()]);
  return hasLaunches;
}

/** Only OpenACC says where in the source a call comes from. */
function placer(reading: Reading, rows: Scan): (label: number) => number {
  if (!rows.has('srcFile', 'lineNo')) return (label) => label;
  const { log } = reading.timeline;
  const [fileId, lineNo] = [rows.number('srcFile'), rows.number('lineNo')];
  return (label) => {
    const [file, line] = [reading.string(fileId()), lineNo()];
    return file && line > 0 ? log.label({ name: log.nameOf(label), file, line }) : label;
  };
}

/** A frame lasts until a call to present it returns. Only the thread that presents most is used. */
function addFrames({ timeline }: Reading, presents: Nanoseconds[][]): void {
  const ends = presents.reduce((most, each) => (each.length > most.length ? each : most), []);
  if (ends.length < 2) return;
  ends.sort((a, b) => a - b);
  const frames = timeline.log.addFrameSet({ name: 'Frames', firstNumber: 1 });
  ends.slice(1).forEach((end, before) => frames.push({ start: ends[before]!, end, partial: 0 }));
}
