/** A `.zones` recording: the events of a Tracy client as they arrived. They get their meaning only here. */

import { grouped } from '../../model/grouped';
import type { TraceBuilder } from '../../model/trace-builder';
import { type Ending, isRecording, RecordingReader } from '../../record/container';
import { EventReader, ProtocolError } from '../../record/event-reader';
import type { EventKind } from '../../record/event-table';
import { releaseOf } from '../../record/versions';
import type { Welcome } from '../../record/welcome';
import type { Importer } from '../importer';
import { splitCudaStreams } from '../tracy/cuda-streams';
import { Clock } from './clock';
import { cpuZones } from './cpu-zones';
import { frames } from './frames';
import { gpuZones } from './gpu-zones';
import type { Part } from './handlers';
import { Locations } from './locations';
import { locks } from './locks';
import { memory } from './memory';
import { messages } from './messages';
import { Names } from './names';
import { plots } from './plots';
import type { Reading } from './reading';
import { scheduling } from './scheduling';
import { skipped } from './skipped';
import { Threads } from './threads';

/** In the order in which they finish: GPU zones are paired with the help of the CPU's. */
const PARTS = [cpuZones, gpuZones, frames, messages, plots, locks, memory, scheduling, skipped];

const ENDING_REMARKS: Partial<Record<Ending, string>> = {
  dropped: 'The connection closed abruptly, as when the program is killed. Its last events may be missing.',
  garbled: "The recording stopped where the program sent something that breaks Tracy's protocol.",
};

export const zones: Importer = {
  name: 'GPU Zones recording',
  recognises: isRecording,

  async read(input, builder) {
    const file = new RecordingReader();
    let replay: Replay | undefined;
    try {
      for await (const record of file.records(input.chunks())) {
        if (record.kind === 'welcome') replay = new Replay(builder, record.welcome);
        else if (record.kind === 'block') replay!.readBlock(record.content);
        else if (record.kind === 'queries') replay!.reading.locations.noteQueries(record.queries);
        else replay!.ending = record.ending;
      }
      builder.notes.cutShort ??= file.cutShort;
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      builder.notes.cutShort = `at byte ${grouped(file.position)}, where ${error.message}`;
    }
    replay!.finish();
  },
};

/** Hands each event to the part that reads it. */
class Replay {
  readonly reading: Reading;
  ending?: Ending;
  private readonly parts: Part[];
  private readonly handlers: Map<EventKind, () => void>;
  private expandedBytes = 0;

  constructor(builder: TraceBuilder, welcome: Welcome) {
    builder.format = `Recording of Tracy ${releaseOf(welcome.protocol)!}`;
    builder.program = welcome.program || undefined;
    const events = new EventReader(welcome.protocol);
    const names = new Names(events, builder);
    const locations = new Locations(events, builder, names);
    const threads = new Threads(builder, names);
    this.reading = { builder, welcome, events, clock: new Clock(events, welcome), names, locations, threads };
    // Names come last, to count those that the others missed.
    this.parts = [locations, ...PARTS.map((part) => part(this.reading)), names];
    this.handlers = new Map(
      this.parts.flatMap(({ handlers }) => Object.entries(handlers) as [EventKind, () => void][]),
    );
  }

  readBlock(block: Uint8Array): void {
    const { handlers } = this;
    const { builder, events } = this.reading;
    builder.budget.check('expandedBytes', (this.expandedBytes += events.load(block)));
    while (events.next()) handlers.get(events.kind)?.();
  }

  finish(): void {
    const { builder, clock, threads } = this.reading;
    builder.recordedUntilNs = clock.latestNs;
    threads.finish();
    for (const part of this.parts) part.finish?.();
    splitCudaStreams(builder);
    const remark = this.ending && ENDING_REMARKS[this.ending];
    if (remark) builder.notes.remarks.push(remark);
  }
}
