/** The kernel's events. Each processor has its own buffer, so a thread's events are in order only once all are sorted. */

import type { Nanoseconds } from '../../../../protocol/capture';
import type { Clock } from '../clocks';
import type { Message } from '../message';
import type { Reading } from '../reading';
import {
  CompactSched,
  CpuFrequency,
  FtraceBundle,
  FtraceEvent,
  GpuFrequency,
  GpuMemory,
  KgslGpuFrequency,
  Print,
  SchedSwitch,
  SchedWaking,
  TaskRename,
} from '../schema';
import type { Sequence } from '../sequence';
import { Losses } from './losses';
import { Markers } from './markers';
import { Scheduler } from './scheduler';

const BOOT_TIME = 6;
const MONOTONIC_RAW = { ofFtrace: 4, ofPerfetto: 5 };
const KHZ_PER_MHZ = 1000;
/** The trace's tables keep a processor's number in 16 signed bits. */
const MOST_CPUS = 2 ** 15;

type TimeOf = (timestamp: bigint) => Nanoseconds;

export class Ftrace {
  readonly markers: Markers;
  readonly scheduler: Scheduler;
  readonly losses: Losses;
  /** From another ftrace clock to boot time. Later readings are not used: their jitter could reorder events. */
  private toBootNs?: bigint;

  constructor(private readonly reading: Reading) {
    this.markers = new Markers(reading.builder);
    this.scheduler = new Scheduler(reading.builder);
    this.losses = new Losses(reading.builder.budget);
  }

  read(bundle: Message, sequence: Sequence): void {
    const cpu = bundle.int(FtraceBundle.cpu) ?? 0;
    if (sequence.machine !== 0 || !(cpu >= 0 && cpu < MOST_CPUS)) {
      this.reading.builder.skip('ftrace bundles of other machines');
      return;
    }
    const timeOf = this.clockOf(bundle, sequence);
    const span = { startNs: Infinity, endNs: -Infinity };
    const seen = (time: Nanoseconds): Nanoseconds => {
      span.startNs = Math.min(span.startNs, time);
      span.endNs = Math.max(span.endNs, time);
      return time;
    };
    for (const event of bundle.messages(FtraceBundle.events)) {
      const timestamp = event.unsigned(FtraceEvent.timestamp);
      if (timestamp === undefined) this.reading.builder.skip('events without a time');
      else this.readEvent(event, cpu, seen(timeOf(timestamp)));
    }
    const compact = bundle.message(FtraceBundle.compactSched);
    if (compact) this.readCompact(compact, cpu, (timestamp) => seen(timeOf(timestamp)));

    const before = bundle.unsigned(FtraceBundle.previousEnd) ?? bundle.unsigned(FtraceBundle.lastRead);
    const previousEndNs = before === undefined ? undefined : before === 0n ? -Infinity : timeOf(before);
    this.losses.note(cpu, span, previousEndNs, Boolean(bundle.int(FtraceBundle.lostEvents)));
  }

  private clockOf(bundle: Message, sequence: Sequence): TimeOf {
    const { clocks } = this.reading;
    const on =
      (clock: Clock, offsetNs = 0n): TimeOf =>
      (timestamp) =>
        clocks.time({ clock, ns: timestamp + offsetNs });
    const kind = bundle.int(FtraceBundle.clock);
    if (kind === MONOTONIC_RAW.ofFtrace) return on(clocks.clock(MONOTONIC_RAW.ofPerfetto, sequence));
    const [ownNs, bootNs] = [bundle.signed(FtraceBundle.ftraceTime), bundle.signed(FtraceBundle.bootTime)];
    if (ownNs !== undefined && bootNs !== undefined) this.toBootNs ??= bootNs - ownNs;
    return on(clocks.clock(BOOT_TIME, sequence), kind ? this.toBootNs : 0n);
  }

  private readEvent(event: Message, cpu: number, time: Nanoseconds): void {
    const { builder, counters, descriptors } = this.reading;
    const field = event.fields().at(-1)!;
    const content = event.message(field);
    const int = (part: number): number => content?.int(part) ?? 0;
    switch (content && field) {
      case FtraceEvent.print:
        this.markers.add(time, event.int(FtraceEvent.tid) ?? 0, content!.string(Print.text) ?? '');
        break;
      case FtraceEvent.schedSwitch:
        descriptors.nameTask(int(SchedSwitch.nextTid), content!.string(SchedSwitch.nextName));
        this.scheduler.addSwitch(time, cpu, int(SchedSwitch.previousState), int(SchedSwitch.nextTid));
        break;
      case FtraceEvent.schedWaking:
      case FtraceEvent.schedWakeup:
        this.scheduler.addWakeup(time, cpu, int(SchedWaking.tid), field === FtraceEvent.schedWaking);
        break;
      case FtraceEvent.taskRename:
        descriptors.nameTask(int(TaskRename.tid), content!.string(TaskRename.name));
        break;
      case FtraceEvent.cpuFrequency:
        this.addFrequency(`CPU ${int(CpuFrequency.cpu)}`, time, int(CpuFrequency.kHz) / KHZ_PER_MHZ);
        break;
      case FtraceEvent.gpuFrequency:
        this.addFrequency(`GPU ${int(GpuFrequency.gpu)}`, time, int(GpuFrequency.kHz) / KHZ_PER_MHZ);
        break;
      case FtraceEvent.kgslGpuFrequency:
        this.addFrequency(`GPU ${int(KgslGpuFrequency.gpu)}`, time, int(KgslGpuFrequency.mHz));
        break;
      case FtraceEvent.gpuMemory: {
        // Process 0 stands for all of them.
        const [pid, name] = [int(GpuMemory.pid) || undefined, `GPU ${int(GpuMemory.gpu)} memory`];
        counters.addNamed(pid, name, time, int(GpuMemory.bytes), 'bytes');
        break;
      }
      default:
        builder.skip('ftrace events of other kinds');
    }
  }

  private addFrequency(processor: string, time: Nanoseconds, mHz: number): void {
    this.reading.counters.addNamed(undefined, `${processor} frequency, MHz`, time, mHz);
  }

  /** Columns of numbers, in which each time counts from the one before. */
  private readCompact(compact: Message, cpu: number, timeOf: TimeOf): void {
    const timesOf = (field: number): Nanoseconds[] => {
      let timestamp = 0n;
      return compact.ids(field).map((step) => timeOf((timestamp += step)));
    };
    const names = compact.strings(CompactSched.names);
    const nextNames = compact.ints(CompactSched.nextNames);
    const states = compact.ints(CompactSched.previousStates);
    const nextTids = compact.ints(CompactSched.nextTids);
    timesOf(CompactSched.switchTimes).forEach((time, at) => {
      this.reading.descriptors.nameTask(nextTids[at] ?? 0, names[nextNames[at]!]);
      this.scheduler.addSwitch(time, cpu, states[at] ?? 0, nextTids[at] ?? 0);
    });
    const woken = compact.ints(CompactSched.wakingTids);
    timesOf(CompactSched.wakingTimes).forEach((time, at) =>
      this.scheduler.addWakeup(time, cpu, woken[at] ?? 0, true),
    );
  }
}
