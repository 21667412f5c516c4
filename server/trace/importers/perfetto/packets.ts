/** Gives each packet its sequence's state and its time, and hands its content to the reader of that. */

import { Severity } from '../../model/trace';
import { Android } from './android';
import type { Stamp } from './clocks';
import { Event } from './event';
import type { Message } from './message';
import type { Reading } from './reading';
import { Bookkeeping, GpuLog, Packet, Thread, TrackDescriptor, TrackEvent } from './schema';
import { Sequence } from './sequence';
import { readTrackEvent } from './track-events';

const NS_PER_US = 1000n;
const MONOTONIC = 3;
/** Roughly, with its empty tables. */
const SEQUENCE_BYTES = 1000;
const GPU_LOG_SEVERITIES = [Severity.info, ...Object.values(Severity)];

/** Packets with content that is not read, by their field. */
const PASSED_OVER = new Map([
  [9, 'process statistics'],
  [37, 'heap profiles'],
  [38, 'battery samples'],
  [39, 'Android log packets'],
  [54, 'call stack samples'],
  [62, 'Vulkan memory events'],
  [66, 'call stack samples'],
]);
const KNOWN_FIELDS = new Set<number>([...Object.values(Packet), ...Object.values(Bookkeeping)]);

export class PacketReader {
  private readonly sequences = new Map<number | string, Sequence>();
  private readonly android: Android;

  constructor(private readonly reading: Reading) {
    this.android = new Android(reading);
  }

  read(packet: Message): void {
    const { builder, clocks } = this.reading;
    const sequence = this.sequenceOf(packet);
    const hasItsState = sequence.update(packet);
    this.readDescriptors(packet, sequence);
    this.readBookkeeping(packet);
    const snapshot = packet.message(Packet.clockSnapshot);
    if (snapshot) clocks.readSnapshot(snapshot, sequence);
    else if (hasItsState) this.readContent(packet, this.stampOf(packet, sequence), sequence);
    else builder.skip('packets whose names and times were lost with earlier ones');
  }

  finish(): void {
    const { builder, log, clocks, descriptors, renderStages, operations, counters, gpuCounters, tracks } =
      this.reading;
    renderStages.finish();
    this.android.log();
    for (const part of [operations, counters, gpuCounters, tracks]) part.finish();
    this.reading.frames.finish(log, (name) => tracks.threadsNamed(name));
    this.android.finish(log.finish(clocks.zero));
    // A system has hundreds of counters, so the app's come first.
    builder.plots.sort((a, b) => +counters.isOfApp(b) - +counters.isOfApp(a));
    builder.program = descriptors.program;
    if (clocks.mixesUnrelatedClocks)
      builder.notes.remarks.push(
        'The file uses several clocks, and has no clock snapshot that relates them. Durations are correct, but tracks may not line up.',
      );
  }

  /** Every packet moves an incremental clock on, whatever it holds. */
  private stampOf(packet: Message, sequence: Sequence): Stamp | undefined {
    const timestamp = packet.unsigned(Packet.timestamp);
    if (timestamp === undefined) return undefined;
    const clock = this.reading.clocks.clock(packet.int(Packet.clock) ?? sequence.defaults.clock, sequence);
    return { clock, ns: clock.advance(timestamp) };
  }

  private sequenceOf(packet: Message): Sequence {
    const [number, machine] = [packet.int(Packet.sequence) ?? 0, packet.int(Packet.machine) ?? 0];
    const id = machine === 0 ? number : `${machine} ${number}`;
    if (!this.sequences.has(id)) {
      this.reading.builder.budget.charge(SEQUENCE_BYTES);
      this.sequences.set(id, new Sequence(machine, this.reading.builder.budget));
    }
    return this.sequences.get(id)!;
  }

  private readDescriptors(packet: Message, sequence: Sequence): void {
    const { descriptors } = this.reading;
    const track = packet.message(Packet.track);
    if (track) descriptors.readTrack(track);
    const process = packet.message(Packet.process);
    if (process) descriptors.readProcess(process);
    const tree = packet.message(Packet.processTree);
    if (tree) descriptors.readProcessTree(tree);
    const thread =
      packet.message(Packet.thread) ??
      (sequence.isIntact ? track?.message(TrackDescriptor.thread) : undefined);
    if (thread)
      sequence.thread = {
        ...descriptors.readThread(thread),
        runningUs: thread.signed(Thread.referenceUs) ?? 0n,
      };
  }

  private readBookkeeping(packet: Message): void {
    const config = packet.message(Bookkeeping.config);
    if (config) this.android.readConfig(config);
    const statistics = packet.message(Bookkeeping.statistics);
    if (statistics) this.android.readStatistics(statistics);
  }

  private readContent(packet: Message, stamp: Stamp | undefined, sequence: Sequence): void {
    const { reading } = this;
    const event = packet.message(Packet.trackEvent);
    const stage = packet.message(Packet.renderStage);
    const samples = packet.message(Packet.gpuCounters);
    const call = packet.message(Packet.vulkanApi);
    const entry = packet.message(Packet.gpuLog);
    const bundle = packet.message(Packet.ftrace);
    const frame = packet.message(Packet.frameTimeline);
    if (event) stamp = this.olderStamp(event, sequence) ?? stamp;

    if (stage) reading.renderStages.read(stage, stamp, sequence);
    else if (call) reading.renderStages.readVulkanCall(call, stamp);
    else if (samples) reading.gpuCounters.read(samples, stamp, sequence);
    else if (bundle) this.android.ftrace.read(bundle, sequence);
    else if (!event && !entry && !frame) this.passOver(packet);
    else if (!stamp) reading.builder.skip('events without a time');
    else if (event) readTrackEvent(new Event(event, reading.clocks.time(stamp), sequence, reading), reading);
    else if (entry) this.readGpuLog(entry, stamp);
    else if (frame) this.android.timeline.read(frame, reading.clocks.time(stamp));
  }

  private readGpuLog(entry: Message, stamp: Stamp): void {
    const { log, clocks } = this.reading;
    const text = [entry.string(GpuLog.tag), entry.string(GpuLog.text)].filter(Boolean).join(': ');
    log.instant(clocks.time(stamp), text, undefined, GPU_LOG_SEVERITIES[entry.int(GpuLog.severity) ?? 0]);
  }

  private passOver(packet: Message): void {
    const unread = packet.fields().find((field) => PASSED_OVER.has(field) || !KNOWN_FIELDS.has(field));
    if (unread !== undefined) this.reading.builder.skip(PASSED_OVER.get(unread) ?? 'packets of other kinds');
  }

  /** Older writers put microseconds of the monotonic clock into the event itself. */
  private olderStamp(event: Message, sequence: Sequence): Stamp | undefined {
    const { thread } = sequence;
    const delta = event.signed(TrackEvent.deltaUs);
    const us =
      thread && delta !== undefined ? (thread.runningUs += delta) : event.signed(TrackEvent.absoluteUs);
    // Perfetto takes an absolute time of zero for none.
    return us === undefined || (us === 0n && delta === undefined)
      ? undefined
      : { clock: this.reading.clocks.clock(MONOTONIC, sequence), ns: us * NS_PER_US };
  }
}
