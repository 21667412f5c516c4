/** Which other thread a slow zone waited for. */

import type { Nanoseconds, TimeRange, ZoneRef } from '../../../protocol/capture';
import type { Blocker, Cause } from '../../../protocol/outliers';
import { type FrameModel, timeIn } from '../../frames/frame-model';
import { segmentsOf } from '../../frames/segments';
import { lengthOf, middleOf, overlapOf, siteOf, spanOf, zonesAround } from '../../frames/spans';
import { tracksFinishingWith } from '../../frames/thread-waits';
import { NONE, type Trace } from '../../model/trace';
import { grownZones } from './causes';
import { RecordedWaits, type Wait } from './recorded-waits';
import type { SlowFrame } from './slow-frames';
import { UsualTimes } from './usual-times';

/** Waiting must explain this share of a zone's excess, and the blocking zone must cover this share of the wait. */
const LEAST_SHARE = 0.5;
/** An overlap alone is weak evidence, so it must explain this greater share of the excess. */
const LEAST_OVERLAP_SHARE = 0.75;
/** Two zones end together within this time, or this share of the excess if that is more. */
const TOGETHER = { ns: 300_000, share: 0.03 };

export class Blockers {
  private readonly trace: Trace;
  private readonly waits: RecordedWaits;
  private readonly usualTimes: UsualTimes;

  /** @param ownTrack Of the thread whose zones were slow. */
  constructor(
    private readonly model: FrameModel,
    private readonly ownTrack: number,
  ) {
    const { trace, set } = model;
    this.trace = trace;
    this.waits = new RecordedWaits(trace, trace.tracks[ownTrack]?.thread ?? NONE);
    this.usualTimes = new UsualTimes(trace, set.frames.length);
  }

  byLock(cause: Cause, frame: TimeRange): Blocker | undefined {
    const found = mainWait(this.waitsIn(cause, this.waits.forLocks(frame)), cause, frame);
    if (!found) return undefined;
    const { wait, waitedNs } = found;
    const covering = this.sectionsCovering(wait);
    const taker = covering.find(
      (section) => spanOf(this.trace, section).startNs <= (wait.heldSinceNs ?? NaN),
    );
    const thread = this.trace.threads[wait.other]?.name ?? 'another thread';
    return { thread, ...this.describe(taker ?? covering[0]), lock: wait.lock, evidence: 'lock', waitedNs };
  }

  /** Finds the blocker by which thread woke this one, or failing that by an overlap. */
  withoutLock(cause: Cause, frame: TimeRange): Blocker | undefined {
    const asleep = this.waits.asleep(frame);
    if (!asleep) return this.byOverlap(cause);
    const waits = this.waitsIn(cause, asleep);
    // A thread that ran, or only lacked a processor, was not blocked.
    if (timeIn(waits, frame) < LEAST_SHARE * cause.excessNs) return undefined;
    return this.byWakeup(cause, waits, frame) ?? this.byOverlap(cause);
  }

  /** In a zone that waits frame after frame, the blocker is what grew on a thread that ended the wait. */
  byGrowth(cause: Cause, { row, typicalRows }: SlowFrame): Blocker | undefined {
    const { model, trace, ownTrack } = this;
    const { waits } = model.cpuOf(row);
    const segments = segmentsOf(trace.tracks[ownTrack]!.zones, spanOf(trace, cause.section));
    const [wait] = segments
      .filter((each) => each.zone === cause.section.zone && timeIn(waits, each) > 0)
      .sort((a, b) => lengthOf(b) - lengthOf(a));
    if (!wait) return undefined;
    for (const track of tracksFinishingWith(trace, ownTrack, wait)) {
      const usual = typicalRows.map((each) => model.costsOn(track, each));
      const grown = grownZones(model, model.costsOn(track, row), usual).find(
        ({ excessNs, section }) =>
          excessNs >= LEAST_SHARE * cause.excessNs && spanOf(trace, section).endNs <= wait.endNs,
      );
      if (grown) return this.overlapping(grown.section, wait);
    }
    return undefined;
  }

  private byWakeup(cause: Cause, waits: Wait[], frame: TimeRange): Blocker | undefined {
    const found = mainWait(waits, cause, frame);
    if (!found) return undefined;
    const { wait, waitedNs } = found;
    // A timer wakes a thread from whichever one it interrupts, so the waker must have done something unusual.
    const section = this.sectionsCovering(wait).find((each) => this.usualTimes.isUnusual(each));
    const thread = this.trace.threads[wait.other]!.name;
    return section && { thread, ...this.describe(section), evidence: 'wakeup', waitedNs };
  }

  private byOverlap(cause: Cause): Blocker | undefined {
    const { trace } = this;
    const blocked = spanOf(trace, cause.section);
    const suspects = trace.tracks.flatMap(({ kind, zones }, track) => {
      if (kind !== 'cpu' || track === this.ownTrack) return [];
      const sections = zonesAround(zones, middleOf(blocked)).map((zone) => ({ track, zone }));
      return sections.find((section) => this.isSuspect(section, blocked, cause.excessNs)) ?? [];
    });
    // Others may have queued for the same thing. Its holder was there before them.
    const [section] = suspects.sort((a, b) => spanOf(trace, a).startNs - spanOf(trace, b).startNs);
    return section && this.overlapping(section, blocked);
  }

  private overlapping(section: ZoneRef, blocked: TimeRange): Blocker {
    const waitedNs = overlapOf(spanOf(this.trace, section), blocked);
    const thread = this.trace.tracks[section.track]!.name;
    return { thread, ...this.describe(section), evidence: 'overlap', waitedNs };
  }

  private isSuspect(section: ZoneRef, blocked: TimeRange, excessNs: Nanoseconds): boolean {
    const { trace, usualTimes } = this;
    const span = spanOf(trace, section);
    const slackNs = Math.max(TOGETHER.ns, TOGETHER.share * excessNs);
    const usualWorkNs = Math.max(0, lengthOf(blocked) - excessNs);
    const leadNs = blocked.endNs - span.endNs;
    if (leadNs < -slackNs || leadNs > slackNs + usualWorkNs) return false;
    if (overlapOf(span, blocked) < LEAST_OVERLAP_SHARE * excessNs) return false;
    // A thread with nothing to do spends most of the capture in one zone.
    if (usualTimes.runsAllTheTime(section)) return false;
    // A zone of every frame that ends after the slow one was more likely waiting for it.
    return usualTimes.isUnusual(section) && (leadNs >= 0 || !usualTimes.runsEveryFrame(section));
  }

  /** The waits that lie in the self time of the cause's zone. */
  private waitsIn(cause: Cause, waits: Wait[]): Wait[] {
    const { model, ownTrack: track } = this;
    return waits.filter((wait) => {
      const [zone] = zonesAround(this.trace.tracks[track]!.zones, middleOf(wait));
      return zone !== undefined && model.keyOf({ track, zone }) === model.keyOf(cause.section);
    });
  }

  /** What the other thread was in for most of the wait, the innermost first. */
  private sectionsCovering(wait: Wait): ZoneRef[] {
    return this.trace.tracks
      .flatMap(({ kind, thread, zones }, track) =>
        kind === 'cpu' && thread === wait.other
          ? zonesAround(zones, middleOf(wait)).map((zone) => ({ track, zone }))
          : [],
      )
      .filter((section) => overlapOf(spanOf(this.trace, section), wait) >= LEAST_SHARE * lengthOf(wait));
  }

  private describe(section: ZoneRef | undefined): Pick<Blocker, 'zone' | 'file' | 'line' | 'section'> {
    if (!section) return { zone: null };
    const { name, file, line } = this.trace.sites[siteOf(this.trace, section)]!;
    return { zone: name, file, line, section };
  }
}

/** The longest wait for another thread, if the waits of its kind explain the cause. */
function mainWait(
  waits: Wait[],
  cause: Cause,
  frame: TimeRange,
): { wait: Wait; waitedNs: Nanoseconds } | undefined {
  const forOthers = waits.filter(({ other }) => other !== NONE).sort((a, b) => lengthOf(b) - lengthOf(a));
  const [wait] = forOthers;
  if (!wait) return undefined;
  const alike = forOthers.filter(({ lock }) => lock === wait.lock);
  const waitedNs = timeIn(alike, frame);
  return waitedNs >= LEAST_SHARE * cause.excessNs ? { wait, waitedNs } : undefined;
}
