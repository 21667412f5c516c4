/** A GPU driver's zones: one packet each, with a start and a duration. */

import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { EventLog, LoggedTrack } from '../../model/event-log';
import { FlowRole } from '../../model/flows';
import type { TraceBuilder } from '../../model/trace-builder';
import type { Details } from './annotations';
import type { Clocks, Stamp } from './clocks';
import { launchLines } from './kernels';
import type { Message } from './message';
import { Interned, NamedValue, QueueSubmit, RenderStage, Specifications, VulkanApi } from './schema';
import type { Sequence } from './sequence';
import type { Queue, Tracks } from './tracks';
import { type Handles, handlesOf, VulkanNames } from './vulkan-names';

/** A queue or a kind of stage: an interned id, or an index into the lists that the older form sends once. */
interface Reference {
  id: bigint | number;
  name?: string;
}

interface Stage {
  stamp: Stamp;
  /** Absent for a moment. */
  durationNs?: Nanoseconds;
  queue: Queue;
  kind: Reference;
  /** Its own, or its kernel's. */
  name?: string;
  text: string;
  handles?: Handles;
  pid?: number;
  eventId?: bigint;
  submission?: bigint;
}

interface Submit {
  track: LoggedTrack;
  time: Nanoseconds;
  pid?: number;
}

/** More processes than this do not submit at once, and a longer list would be searched for every stage. */
const MOST_SUBMITS_PER_ID = 64;

export class RenderStages {
  /** Kept to the end: a driver reports late, and the snapshot, submit or names for a stage may still follow it. */
  private readonly stages: Stage[] = [];
  private readonly submitsByEvent = new Map<bigint | undefined, Submit>();
  /** Each process counts its own submissions. */
  private readonly submitsById = new Map<bigint | undefined, Submit[]>();
  private readonly queueNames: (string | undefined)[] = [];
  private readonly stageNames: (string | undefined)[] = [];
  private readonly objectNames: VulkanNames;

  constructor(
    private readonly builder: TraceBuilder,
    private readonly log: EventLog,
    private readonly clocks: Clocks,
    private readonly tracks: Tracks,
    private readonly details: Details,
  ) {
    this.objectNames = new VulkanNames(builder.budget, clocks);
  }

  read(event: Message, stamp: Stamp | undefined, sequence: Sequence): void {
    const { builder } = this;
    const specifications = event.message(RenderStage.specifications);
    if (specifications) this.readSpecifications(specifications);
    const [durationNs, eventId] = [event.int(RenderStage.duration), event.unsigned(RenderStage.eventId)];
    if (durationNs === undefined && eventId === undefined) return;
    if (!stamp) {
      builder.skip('events without a time');
      return;
    }

    const reference = (idField: number, indexField: number, list: (string | undefined)[]): Reference => {
      const id = event.unsigned(idField) ?? event.int(indexField) ?? 0;
      return { id, name: typeof id === 'number' ? list[id] : sequence.text(Interned.gpuNames, id) };
    };
    const kernel = sequence.kernels.get(event.unsigned(RenderStage.kernelId));
    const ownName =
      event.string(RenderStage.name) ||
      sequence.text(Interned.eventNames, event.unsigned(RenderStage.nameId));
    const submission = event.unsigned(RenderStage.submission);
    const text = [
      ...(ownName && kernel?.name && kernel.name !== ownName ? [`kernel: ${kernel.name}`] : []),
      ...(kernel?.lines ?? []),
      ...launchLines(event.message(RenderStage.launch), sequence),
      ...event
        .messages(RenderStage.extraData)
        .map((data) => `${data.string(NamedValue.name) ?? '?'}: ${data.string(NamedValue.value) ?? ''}`),
      ...(submission ? [`submission: ${submission}`] : []),
    ].join('\n');

    builder.budget.chargeObject(text);
    builder.budget.check('zones', this.stages.length + 1);
    this.stages.push({
      stamp,
      durationNs,
      queue: {
        ...reference(RenderStage.queueId, RenderStage.queueIndex, this.queueNames),
        machine: sequence.machine,
        gpu: event.int(RenderStage.gpu) ?? 0,
      },
      kind: reference(RenderStage.stageId, RenderStage.stageIndex, this.stageNames),
      name: ownName || kernel?.name,
      text,
      handles: handlesOf(event),
      pid: sequence.contextPids.get(event.unsigned(RenderStage.context)),
      eventId,
      submission,
    });
  }

  /** A track event says that it submitted the stage with this event id. */
  noteSubmit(eventId: bigint, track: LoggedTrack, time: Nanoseconds): void {
    this.builder.budget.chargeObject();
    this.submitsByEvent.set(eventId, { track, time });
  }

  readVulkanCall(event: Message, stamp: Stamp | undefined): void {
    const { builder, clocks } = this;
    const naming = event.message(VulkanApi.objectName);
    if (naming) this.objectNames.read(naming, stamp);
    const submit = event.message(VulkanApi.queueSubmit);
    if (submit && stamp) this.readQueueSubmit(submit, clocks.time(stamp));
    else if (submit) builder.skip('events without a time');
  }

  finish(): void {
    const { clocks, log, tracks, details } = this;
    // Of stages that start together, the outermost takes the first flow.
    const timed = this.stages
      .map((stage) => ({ stage, start: clocks.time(stage.stamp) }))
      .sort((a, b) => a.start - b.start || (b.stage.durationNs ?? 0) - (a.stage.durationNs ?? 0));
    timed.forEach(({ stage, start }, index) => {
      const { queue, kind, durationNs, text } = stage;
      const track = tracks.ofQueue({ ...queue, name: nameOf(queue, this.queueNames) });
      const { pass, lines } = this.objectNames.describe(stage.handles, start, stage.pid);
      const kindName = nameOf(kind, this.stageNames) ?? `Stage ${kind.id}`;
      // One pass has several stages, such as binning and rendering, whose times must not be added up as one zone's.
      const name = stage.name ?? (pass ? `${pass} (${kindName})` : kindName);
      if (durationNs === undefined) {
        log.instant(start, name, track);
        return;
      }
      track.zone(log.label({ name }), start, start + durationNs, details.of(text ? [...lines, text] : lines));
      const submit = this.submitOf(stage);
      if (!submit) return;
      log.flow(`stage ${index}`, submit.track, submit.time, FlowRole.start);
      log.flow(`stage ${index}`, track, start, FlowRole.inTurn);
    });
  }

  private readQueueSubmit(call: Message, time: Nanoseconds): void {
    const { builder, tracks, log } = this;
    const pid = call.int(QueueSubmit.pid) ?? 0;
    const track = tracks.ofThread({ pid, tid: call.int(QueueSubmit.tid) ?? 0 });
    track.zone(log.label({ name: 'vkQueueSubmit' }), time, time + (call.int(QueueSubmit.duration) ?? 0));
    const submission = call.unsigned(QueueSubmit.submission);
    if (!submission) return;
    builder.budget.chargeObject();
    const submits = memoised(this.submitsById, submission, () => []);
    if (submits.length < MOST_SUBMITS_PER_ID) submits.push({ track, time, pid });
  }

  /** None where several calls could be meant. */
  private submitOf({ eventId, submission, pid }: Stage): Submit | undefined {
    const calls = this.submitsById.get(submission)?.filter((call) => pid === undefined || call.pid === pid);
    return this.submitsByEvent.get(eventId) ?? (calls?.length === 1 ? calls[0] : undefined);
  }

  /** As in Perfetto, a later list renames the queues, but adds to the stages. */
  private readSpecifications(specifications: Message): void {
    const names = (field: number): (string | undefined)[] =>
      specifications.messages(field).map((entry) => {
        const name = entry.string(NamedValue.name);
        this.builder.budget.chargeObject(name ?? '');
        return name;
      });
    names(Specifications.queues).forEach((name, at) => (this.queueNames[at] = name ?? this.queueNames[at]));
    for (const name of names(Specifications.stages)) this.stageNames.push(name);
  }
}

/** A list may have come after the stage. */
const nameOf = ({ id, name }: Reference, list: (string | undefined)[]): string | undefined =>
  name || (typeof id === 'number' && list[id]) || undefined;
