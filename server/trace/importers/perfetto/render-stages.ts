/** A GPU driver's zones: one packet each, with a start and a duration. */

import type { Nanoseconds } from '../../../protocol/capture';
import type { LoggedTrack } from '../../model/event-log';
import { FlowRole } from '../../model/flows';
import type { Stamp } from './clocks';
import type { Message } from './message';
import type { Reading } from './reading';
import { Interned, NamedValue, QueueSubmit, RenderStage, Specifications } from './schema';
import type { Sequence } from './sequence';

interface Stage {
  stamp: Stamp;
  durationNs: Nanoseconds;
  track: LoggedTrack;
  label: number;
  detail: number;
  eventId?: bigint;
  submission?: bigint;
}

interface Submit {
  track: LoggedTrack;
  time: Nanoseconds;
}

export class RenderStages {
  /** Kept to the end: a driver reports late, and the snapshot or the submit for a stage may still follow it. */
  private readonly stages: Stage[] = [];
  private readonly submitsByEvent = new Map<bigint | undefined, Submit>();
  private readonly submitsById = new Map<bigint | undefined, Submit>();
  /** The older form sends its names once, in lists. */
  private queueNames: (string | undefined)[] = [];
  private stageNames: (string | undefined)[] = [];

  constructor(private readonly reading: Reading) {}

  read(event: Message, stamp: Stamp | undefined, sequence: Sequence): void {
    const { builder, tracks, log, details } = this.reading;
    const specifications = event.message(RenderStage.specifications);
    if (specifications) this.readSpecifications(specifications);
    const durationNs = event.int(RenderStage.duration);
    if (durationNs === undefined && specifications) return;
    if (!stamp) {
      builder.skip('events without a time');
      return;
    }

    const nameOf = (
      idField: number,
      indexField: number,
      list: (string | undefined)[],
      noun: string,
    ): string => {
      const [id, index] = [event.unsigned(idField), event.int(indexField) ?? 0];
      return (
        (id === undefined ? list[index] : sequence.text(Interned.gpuNames, id)) || `${noun} ${id ?? index}`
      );
    };
    const queue = nameOf(RenderStage.queueId, RenderStage.queueIndex, this.queueNames, 'Queue');
    const name =
      event.string(RenderStage.name) ||
      sequence.text(Interned.eventNames, event.unsigned(RenderStage.nameId)) ||
      nameOf(RenderStage.stageId, RenderStage.stageIndex, this.stageNames, 'Stage');
    const submission = event.unsigned(RenderStage.submission);
    const lines = event
      .messages(RenderStage.extraData)
      .map((data) => `${data.string(NamedValue.name) ?? '?'}: ${data.string(NamedValue.value) ?? ''}`);

    builder.budget.chargeObject();
    builder.budget.check('zones', this.stages.length + 1);
    this.stages.push({
      stamp,
      durationNs: durationNs ?? 0,
      track: tracks.ofQueue(event.int(RenderStage.gpu) ?? 0, queue),
      label: log.label({ name }),
      detail: details.of(submission ? [...lines, `submission: ${submission}`] : lines),
      eventId: event.unsigned(RenderStage.eventId),
      submission,
    });
  }

  /** A track event says that it submitted the stage with this event id. */
  noteSubmit(eventId: bigint, track: LoggedTrack, time: Nanoseconds): void {
    this.reading.builder.budget.chargeObject();
    this.submitsByEvent.set(eventId, { track, time });
  }

  readQueueSubmit(call: Message, time: Nanoseconds): void {
    const { builder, tracks, log } = this.reading;
    const track = tracks.ofThread({
      pid: call.int(QueueSubmit.pid) ?? 0,
      tid: call.int(QueueSubmit.tid) ?? 0,
    });
    track.zone(log.label({ name: 'vkQueueSubmit' }), time, time + (call.int(QueueSubmit.duration) ?? 0));
    const submission = call.unsigned(QueueSubmit.submission);
    builder.budget.chargeObject();
    if (submission) this.submitsById.set(submission, { track, time });
  }

  finish(): void {
    const { clocks, log } = this.reading;
    this.stages.forEach(({ stamp, durationNs, track, label, detail, eventId, submission }, index) => {
      const start = clocks.time(stamp);
      track.zone(label, start, start + durationNs, detail);
      const submit = this.submitsByEvent.get(eventId) ?? this.submitsById.get(submission);
      if (!submit) return;
      log.flow(`stage ${index}`, submit.track, submit.time, FlowRole.start);
      log.flow(`stage ${index}`, track, start, FlowRole.finish);
    });
  }

  private readSpecifications(specifications: Message): void {
    const names = (field: number): (string | undefined)[] =>
      specifications.messages(field).map((entry) => entry.string(NamedValue.name));
    this.queueNames = names(Specifications.queues);
    this.stageNames = names(Specifications.stages);
  }
}
