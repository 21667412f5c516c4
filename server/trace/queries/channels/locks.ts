import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import { Activity } from '../../../protocol/channels';
import { type Lock, LockAction, NONE, type Trace } from '../../model/trace';
import { type Channel, lazily } from './channel';
import { SpanList } from './span-list';

/** The lock that cost the most waiting comes first. */
export function lockChannels(trace: Trace): Channel[] {
  return trace.locks
    .filter(({ events }) => events.length > 0)
    .map((lock) => lockChannel(lock, trace))
    .sort((a, b) => b.info.blockedNs! - a.info.blockedNs!);
}

/**
 * Replays the lock once for its heading, and again when it is first drawn. Keeping the first replay's spans would
 * cost too much in a program with a lock in each object.
 */
function lockChannel(lock: Lock, { threads, endNs }: Trace): Channel {
  const { rows, blockedNs } = new LockReplay(lock, endNs);
  const names = rows.map(({ thread }) => threads[thread]?.name ?? '');
  const keptRows = lazily(() => new LockReplay(lock, endNs).rows);
  return {
    info: { kind: 'lock', name: lock.name, blockedNs, threads: names },
    sample: (window) => ({ type: 'spans', rows: keptRows().map((row) => row.sample(window, threads)) }),
  };
}

interface Claim {
  sinceNs: Nanoseconds;
  shared: boolean;
}

interface Hold extends Claim {
  /** Above 1 in a recursive lock. */
  depth: number;
}

interface Wait extends Claim {
  /** The thread whose hold has taken the largest part of this wait. */
  holder: number;
  heldNs: Nanoseconds;
}

/** Turns a lock's events into each thread's waits and holds. What never ends lasts as long as the capture. */
class LockReplay {
  blockedNs: Nanoseconds = 0;
  private readonly lists = new Map<number, SpanList>();
  private readonly waits = new Map<number, Wait>();
  private readonly holds = new Map<number, Hold>();

  constructor({ events }: Lock, captureEndNs: Nanoseconds) {
    for (let event = 0; event < events.length; event++)
      this.play(events.action[event]!, events.thread[event]!, events.time[event]!);
    const lastNs = Math.max(captureEndNs, events.time[events.length - 1]!);
    for (const thread of this.waits.keys()) this.endWait(thread, lastNs);
    for (const [thread, hold] of this.holds) this.endHold(thread, hold, lastNs);
  }

  get rows(): SpanList[] {
    return [...this.lists.values()].sort((a, b) => a.thread - b.thread);
  }

  private play(action: number, thread: number, timeNs: Nanoseconds): void {
    const shared = action >= LockAction.waitShared;
    const hold = this.holds.get(thread);
    switch (action) {
      case LockAction.wait:
      case LockAction.waitShared:
        if (!hold) this.waits.set(thread, { sinceNs: timeNs, shared, holder: NONE, heldNs: 0 });
        break;
      case LockAction.obtain:
      case LockAction.obtainShared:
        this.endWait(thread, timeNs);
        if (hold) hold.depth++;
        else this.holds.set(thread, { sinceNs: timeNs, shared, depth: 1 });
        break;
      default:
        if (hold && --hold.depth > 0) break;
        // Without a hold, the thread took the lock before recording began.
        for (const wait of this.waits.values())
          blame(wait, thread, hold ?? { sinceNs: -Infinity, shared }, timeNs);
        if (hold) this.endHold(thread, hold, timeNs);
    }
  }

  private endWait(thread: number, timeNs: Nanoseconds): void {
    const wait = this.waits.get(thread);
    if (!wait) return;
    this.waits.delete(thread);
    // A release is stamped after the unlock, and so can come later than the obtain that it allowed.
    for (const [holder, hold] of this.holds) blame(wait, holder, hold, timeNs);
    const isBlocked = wait.holder !== NONE;
    if (isBlocked) this.blockedNs += timeNs - wait.sinceNs;
    this.listOf(thread).add(
      isBlocked ? Activity.blocked : Activity.acquiring,
      wait.sinceNs,
      timeNs,
      wait.holder,
    );
  }

  private endHold(thread: number, { shared, sinceNs }: Hold, timeNs: Nanoseconds): void {
    this.holds.delete(thread);
    this.listOf(thread).add(shared ? Activity.holdingShared : Activity.holding, sinceNs, timeNs);
  }

  private listOf(thread: number): SpanList {
    return memoised(this.lists, thread, () => new SpanList(thread));
  }
}

function blame(wait: Wait, holder: number, hold: Claim, untilNs: Nanoseconds): void {
  const heldNs = untilNs - Math.max(hold.sinceNs, wait.sinceNs);
  if ((wait.shared && hold.shared) || heldNs <= wait.heldNs) return;
  wait.holder = holder;
  wait.heldNs = heldNs;
}
