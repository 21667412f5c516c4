import { type Nanoseconds, ZoneFlag } from '../../../protocol/capture';
import { EventLog, type LoggedTrack } from '../../model/event-log';
import { FlowRole } from '../../model/flows';
import { NONE, Severity } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { argumentLines, ArgumentTexts } from './argument-texts';
import { AsyncZones } from './async-zones';
import { Counters } from './counters';
import type { ChromeEvent } from './event';
import { Frames } from './frames';
import { Ids } from './ids';
import { membersOf } from './json-cursor';
import { Labels } from './labels';
import { Origin } from './origin';
import { correlatedRole, correlatedRoleIn, KINETO_LAUNCH_FLOW, EXPORTED } from './producers';
import { Threads } from './threads';
import { WordMap } from './words';

const MICROSECOND = 1000;
const SECOND = 1e9;
/** What Perfetto and Chromium write as the `dur` of a zone that had not ended. */
const UNFINISHED = -MICROSECOND;

const EXPORTED_CATEGORIES = new Set<string>(Object.values(EXPORTED));
const FLAGS = new Map(Object.entries(ZoneFlag));
/** By the category of an exported message. */
const SEVERITIES = new Map(
  Object.entries(Severity).map(([name, value]) => [`${EXPORTED.message},${name}`, value]),
);

const TOO_LONG =
  'Its events lie more than 104 days apart, so times are rounded. Some may use another clock, or a unit other than microseconds.';

const IN_NANOSECONDS =
  'Its times are read as nanoseconds since 1970. As the microseconds that the format asks for, they would lie thousands of years ahead.';

const PASSED_OVER = new Map([
  ['P', 'samples'],
  ['N', 'object events'],
  ['O', 'object events'],
  ['D', 'object events'],
  ['V', 'memory dumps'],
  ['v', 'memory dumps'],
  ['c', 'clock sync markers'],
  ['(', 'context events'],
  [')', 'context events'],
  ['=', 'id links'],
]);

/** Gives each event its meaning, by its phase. */
export class Recorder {
  /** How many objects had a phase, as every trace event does. */
  eventCount = 0;
  private readonly origin: Origin;
  private readonly log: EventLog;
  private readonly threads: Threads;
  private readonly labels: Labels;
  private readonly texts: ArgumentTexts;
  private readonly asyncZones: AsyncZones;
  private readonly counters: Counters;
  private readonly frames: Frames;
  private readonly flowIds: Ids;
  private readonly correlatedRoles = new WordMap<FlowRole>();
  /** Once the zones carry correlation ids, Kineto's flows from a call to its kernel only repeat them. */
  private hasCorrelations = false;

  constructor(
    private readonly event: ChromeEvent,
    private readonly builder: TraceBuilder,
  ) {
    const texts = (this.texts = new ArgumentTexts(event, builder));
    const log = (this.log = new EventLog(builder, (begin, end) => texts.join(begin, end)));
    this.origin = new Origin(event, () => this.recordNow());
    this.threads = new Threads(event, log, builder);
    this.labels = new Labels(event, log);
    this.asyncZones = new AsyncZones(event, this.threads, log, builder);
    this.counters = new Counters(event, log, builder);
    this.frames = new Frames(event, this.threads, log);
    this.flowIds = new Ids(event, builder.budget);
  }

  /** Takes the current event. */
  record(): void {
    if (this.event.phase !== '') this.eventCount++;
    this.origin.take();
  }

  finish(): void {
    this.origin.settle();
    this.texts.finish();
    this.threads.finish();
    this.asyncZones.finish();
    this.counters.finish();
    this.frames.finish();
    this.log.finish(-this.origin.seconds * SECOND * this.origin.scale);
    if (this.origin.scale !== 1) this.builder.notes.remarks.push(IN_NANOSECONDS);
    if (this.builder.recordedUntilNs > Number.MAX_SAFE_INTEGER) this.builder.notes.remarks.push(TOO_LONG);
  }

  private recordNow(): void {
    const { event, builder } = this;
    if (event.phase === '') {
      // Writers use `{}` to be rid of a comma.
      if (event.name !== NONE || event.time.isKnown) builder.skip('events without a phase');
      return;
    }
    if (event.hasCallStack) builder.skip('call stacks');
    if (event.phase === 'M') this.threads.takeMetadata();
    else if (!event.time.isKnown) builder.skip('events without a time');
    else this.recordAt(event.time.since(this.origin.seconds) * this.origin.scale);
  }

  // prettier-ignore
  private recordAt(unrounded: Nanoseconds): void {
    const { event, threads } = this;
    const time = Math.round(unrounded);
    switch (event.phase) {
      case 'X': this.zone(unrounded); break;
      case 'B': this.begin(time); break;
      case 'E': this.end(time); break;
      case 'b': case 'S': this.beginAsync(time); break;
      case 'e': case 'F': this.asyncZones.end(time, this.zoneDetail()); break;
      case 's': this.flow(time, FlowRole.start); break;
      case 't': this.flow(time, FlowRole.step); break;
      case 'f': this.flow(time, this.arrival()); break;
      case 'i': case 'I': case 'R': case 'n': case 'T': case 'p': this.instant(time); break;
      case 'C': this.counters.add(time, threads.process()); break;
      default: this.builder.skip(PASSED_OVER.get(event.phase) ?? 'events of an unknown phase');
    }
  }

  private zone(written: Nanoseconds): void {
    const { event } = this;
    const originSeconds = this.origin.seconds;
    const duration = this.recordedDuration() ?? event.duration.since(0) * this.origin.scale;
    // The end is rounded, and not the duration, so that zones that end together still do.
    let start = Math.round(written);
    let end = duration === UNFINISHED ? NaN : Math.round(written + duration);
    if (event.exactEnd.isKnown && Math.abs(event.exactStart.since(originSeconds) - written) <= MICROSECOND) {
      start = event.exactStart.since(originSeconds);
      end = event.exactEnd.since(originSeconds);
    }
    const track = this.threads.trackForZone();
    track.zone(this.labels.label(), start, end, this.zoneDetail());
    this.frames.consider(start, end);
    if (!event.bindId.isEmpty) this.boundFlow(track, start);
  }

  /** An export gives an excluded zone no length, so that no viewer counts it, and says here what it had. */
  private recordedDuration(): Nanoseconds | undefined {
    const { event } = this;
    if (!this.isExcluded()) return undefined;
    if (event.textOf(event.excluded) === 'open') return UNFINISHED;
    const recorded = Number(membersOf(event.arguments).get('recordedNs'));
    return Number.isSafeInteger(recorded) ? recorded : undefined;
  }

  private isExcluded(): boolean {
    const { event } = this;
    return event.excluded !== NONE && EXPORTED_CATEGORIES.has(event.textOf(event.category));
  }

  private begin(time: Nanoseconds): void {
    const track = this.threads.trackForZone();
    track.begin(this.labels.label(), time, this.texts.detail());
    if (!this.event.bindId.isEmpty) this.boundFlow(track, time);
  }

  private beginAsync(time: Nanoseconds): void {
    this.asyncZones.begin(time, this.labels.label(), this.zoneDetail());
    this.frames.consider(time);
  }

  private end(time: Nanoseconds): void {
    const isNamed = this.event.textOf(this.event.name) !== '';
    this.threads.trackForZone().end(time, isNamed ? this.labels.label() : NONE, this.texts.detail());
  }

  /** Also keeps the reason for which `gpu-zones export` left the zone out of statistics. */
  private zoneDetail(): number {
    const { event } = this;
    const detail = this.texts.detail();
    if (this.isExcluded()) {
      const flag = FLAGS.get(event.textOf(event.excluded));
      if (flag) this.log.flag(detail, flag);
    }
    return detail;
  }

  private arrival(): FlowRole {
    const { event } = this;
    if (event.textOf(event.category) === EXPORTED.gpu) return FlowRole.inTurn;
    return event.bindsToEnclosing ? FlowRole.finish : FlowRole.beforeNext;
  }

  private flow(time: Nanoseconds, role: FlowRole): void {
    if (this.hasCorrelations && this.event.textOf(this.event.category) === KINETO_LAUNCH_FLOW) return;
    this.log.flow(this.flowIds.ofId(), this.threads.thread().track, time, role);
  }

  /** A flow that is written on its zones, and not as events of its own. */
  private boundFlow(track: LoggedTrack, time: Nanoseconds): void {
    const { flowsIn, flowsOut, isCorrelated, category } = this.event;
    if (isCorrelated) {
      // Kineto's flows leave out some launches, such as that of a HIP graph.
      const role =
        category === NONE
          ? correlatedRoleIn(this.threads.process().name)
          : (this.correlatedRoles.get(category) ??
            this.correlatedRoles.set(category, correlatedRole(this.event.textOf(category))));
      if (role === FlowRole.none) return;
      this.hasCorrelations = true;
      this.log.flow(this.flowIds.ofBindId(), track, time, role);
    } else if (flowsIn)
      this.log.flow(this.flowIds.ofBindId(), track, time, flowsOut ? FlowRole.step : FlowRole.finish);
    else if (flowsOut) this.log.flow(this.flowIds.ofBindId(), track, time, FlowRole.start);
  }

  private instant(time: Nanoseconds): void {
    if (this.frames.takeExported(time)) return;
    const { event } = this;
    const name = event.textOf(event.name);
    const severity = SEVERITIES.get(event.textOf(event.category));
    if (severity !== undefined) {
      // An export numbers its threads from 1.
      const hasThread = event.textOf(event.tid) !== '0';
      this.log.instant(time, name, hasThread ? this.threads.thread().track : undefined, severity);
      return;
    }
    const { track } = this.threads.thread();
    const details = event.args.isEmpty ? '' : argumentLines(event.arguments).join(', ');
    this.log.instant(time, details ? `${name} (${details})` : name, track);
    this.frames.consider(time, undefined, details);
  }
}
