/** Turns the threads' recordings into tracks and messages. The order of the file is kept: times may step back. */

import { memoised } from '../../../collections';
import { NONE, Severity } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { addFrames, isPinnedToCpuFrames, recordedBy } from './frames';
import type { Recording, Region } from './recording';

const PINNED_REMARK =
  "This version of 0 A.D. places each GPU frame at the start of the CPU's frame. " +
  'GPU durations are real, but their alignment with the CPU is approximate.';
const WRAPPED_REMARK =
  "A thread's ring buffer had wrapped, so its oldest items are lost and it begins later than the run.";

export function addThreads(recordings: Recording[], builder: TraceBuilder): void {
  const framed = recordings.filter(({ frames }) => frames.length > 0);
  const main = framed.find(({ isGpu }) => !isGpu);
  const threads = new Map(
    recordings.map((recording, index) => [
      recording,
      builder.addThread({ id: String(index), name: nameOf(recording) }),
    ]),
  );
  for (const [recording, thread] of threads) {
    const submits =
      recording.isGpu && main
        ? { regions: recordedBy(recording, main), thread: threads.get(main)! }
        : undefined;
    if (recording.regions.length > 0) addTrack(recording, thread, submits, builder);
    if (recording.hasWrapped) builder.skip('ends of overwritten regions', recording.strayLeaves.length);
    else for (const time of recording.strayLeaves) builder.strayEnds.push({ time, thread, name: 0 });
    builder.recordedUntilNs = Math.max(builder.recordedUntilNs, recording.lastNs);
  }
  addMessages(threads, builder);
  if (framed.length > 0) addFrames(main ?? framed[0]!, builder);
  builder.notes.isGpuClockPinned = recordings.some(isPinnedToCpuFrames);
  if (builder.notes.isGpuClockPinned) builder.notes.remarks.push(PINNED_REMARK);
  if (recordings.some(({ hasWrapped }) => hasWrapped)) builder.notes.remarks.push(WRAPPED_REMARK);
}

function nameOf({ name, isGpu, frames }: Recording): string {
  return name ?? (isGpu ? 'GPU' : frames.length > 0 ? 'main' : 'Thread');
}

function addTrack(
  recording: Recording,
  thread: number,
  submits: { regions: (Region | undefined)[]; thread: number } | undefined,
  builder: TraceBuilder,
): void {
  const kind = recording.isGpu ? 'gpu' : 'cpu';
  const track = builder.addTrack({ name: nameOf(recording), kind, thread });
  const sites = new Map<string, number>();
  const open: number[] = [];
  const leaveTo = (depth: number): void => {
    while (open.length > depth) {
      const index = open.pop()!;
      if (submits) track.endSubmit(submits.regions[index]?.end ?? NaN);
      const { end } = recording.regions[index]!;
      if (Number.isNaN(end)) track.leaveOpen();
      else track.end(end);
    }
  };
  recording.regions.forEach(({ name, start, depth, attributes }, index) => {
    leaveTo(depth);
    const text = attributes.length > 0 && builder.addString(attributes.join('\n'));
    const detail = text ? builder.details.push({ name: 0, text, color: 0 }) : 0;
    const site = memoised(sites, name, () => builder.site({ name, kind, color: 0 }));
    track.begin(site, start, detail);
    const cause = submits?.regions[index];
    if (submits) track.beginSubmit(cause?.start ?? NaN, cause ? submits.thread : NONE);
    open.push(index);
  });
  leaveTo(0);
}

function addMessages(threads: Map<Recording, number>, builder: TraceBuilder): void {
  const instants = [...threads].flatMap(([{ instants }, thread]) =>
    instants.map((instant) => ({ ...instant, thread })),
  );
  for (const { name, attributes, time, thread } of instants.sort((a, b) => a.time - b.time)) {
    const text = builder.addString(attributes.length > 0 ? `${name}: ${attributes.join(', ')}` : name);
    builder.messages.push({ time, text, thread, severity: Severity.info, color: 0, fromProfiler: 0 });
  }
}
