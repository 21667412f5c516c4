/** When a thread stood still and for whom, from the same spans that the timeline draws. */

import type { TimeRange } from '../../../protocol/capture';
import { Activity, type SpanRow } from '../../../protocol/channels';
import { overlapOf, spanAt } from '../../frames/spans';
import { NONE, type Trace } from '../../model/trace';
import type { Channel } from '../channels';
import { lockChannels } from '../channels/locks';
import { schedulingChannels } from '../channels/scheduling';

export interface Wait extends TimeRange {
  /** The thread that held the lock or did the waking, or `NONE`. */
  other: number;
  lock?: string;
  /** When the lock was taken, if the capture has that. */
  heldSinceNs?: number;
}

const HOLDING: number[] = [Activity.holding, Activity.holdingShared];
const ASLEEP: number[] = [Activity.waiting, Activity.uninterruptible, Activity.stopped, Activity.switchedOut];

export class RecordedWaits {
  private readonly locks: Channel[];
  private readonly scheduling?: Channel;
  private readonly thread: string;

  constructor(trace: Trace, thread: number) {
    // Channels speak of threads by name, and two threads can share one.
    const numbered = { ...trace, threads: trace.threads.map(({ id }, index) => ({ id, name: `${index}` })) };
    this.thread = `${thread}`;
    this.locks = lockChannels(numbered).filter(
      ({ info }) => info.blockedNs! > 0 && info.threads!.includes(this.thread),
    );
    this.scheduling = schedulingChannels(numbered).find(({ info }) => info.name === this.thread);
  }

  forLocks(within: TimeRange): Wait[] {
    return this.locks.flatMap((channel) => {
      const rows = rowsOf(channel, within);
      const own = rows.find(({ thread }) => thread === this.thread)!;
      return spansOf(own, [Activity.blocked], within).map((wait) => {
        const holder = rows.find(({ thread }) => thread === `${wait.other}`);
        return {
          ...wait,
          lock: channel.info.name,
          heldSinceNs: holder && spansOf(holder, HOLDING, wait)[0]?.startNs,
        };
      });
    });
  }

  /** Undefined where the scheduler was not recorded. */
  asleep(within: TimeRange): Wait[] | undefined {
    const [row] = this.scheduling ? rowsOf(this.scheduling, within) : [];
    return row?.start.length ? spansOf(row, ASLEEP, within) : undefined;
  }
}

function rowsOf(channel: Channel, span: TimeRange): SpanRow[] {
  const sample = channel.sample({ ...span, bucketNs: 1 });
  return sample.type === 'spans' ? sample.rows : [];
}

function spansOf(row: SpanRow, activities: number[], within: TimeRange): Wait[] {
  return [...row.activity.keys()]
    .filter((index) => activities.includes(row.activity[index]!) && overlapOf(spanAt(row, index), within) > 0)
    .map((index) => ({ ...spanAt(row, index), other: Number(row.others[index] ?? NONE) }));
}
