import type { Nanoseconds, TimeWindow } from '../../../protocol/capture';
import type { ChannelInfo, ChannelSample } from '../../../protocol/channels';
import { firstIndex, firstIndexNear } from '../../model/search';

export interface Channel {
  info: ChannelInfo;
  sample(window: TimeWindow): ChannelSample;
}

/** Most channels are never looked at, so their indexes wait for the first look. */
export function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** Cuts the moments inside `window` into runs `[from, to)`, one for each bucket that has any. */
export function bucketsOf(
  length: number,
  timeAt: (index: number) => Nanoseconds,
  { startNs, endNs, bucketNs }: TimeWindow,
): { first: number; stop: number; runs: [from: number, to: number][] } {
  const first = firstIndex(0, length, (index) => timeAt(index) >= startNs);
  const stop = firstIndex(first, length, (index) => timeAt(index) > endNs);
  const runs: [number, number][] = [];
  for (let from = first; from < stop;) {
    const bucketEnd = (Math.floor(timeAt(from) / bucketNs) + 1) * bucketNs;
    const to = firstIndexNear(from + 1, stop, (index) => timeAt(index) >= bucketEnd);
    runs.push([from, to]);
    from = to;
  }
  return { first, stop, runs };
}
