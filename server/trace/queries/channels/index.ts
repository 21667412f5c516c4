import type { TimeRange } from '../../../protocol/capture';
import type { ChannelSamples, ChannelsRequest } from '../../../protocol/channels';
import type { Trace } from '../../model/trace';
import { boundedWindow } from '../timeline/interval-index';
import type { Channel } from './channel';
import { memoryChannel, plotChannel } from './curves';
import { lockChannels } from './locks';
import { type MessageList, messageChannel } from './messages';
import { schedulingChannels } from './scheduling';

export type { Channel };

export function channelsOf(trace: Trace, messages: MessageList): Channel[] {
  return [
    ...(messages.order.length > 0 ? [messageChannel(trace, messages)] : []),
    ...trace.plots.filter(({ points }) => points.length > 0).map(plotChannel),
    ...trace.memoryPools.map(memoryChannel),
    ...lockChannels(trace),
    ...schedulingChannels(trace),
  ];
}

export function sampleChannels(channels: Channel[], request: ChannelsRequest): ChannelSamples {
  const wanted = request.channels.filter((id) => id in channels);
  const rowCount = wanted.reduce((rows, id) => rows + (channels[id]!.info.threads?.length ?? 1), 0);
  const window = boundedWindow(request, rowCount);
  return Object.fromEntries(wanted.map((id) => [id, channels[id]!.sample(window)]));
}

/** From the first message, point, allocation or lock event to the last, if there are any. */
export function extentOfChannels(trace: Trace): TimeRange | undefined {
  const columns = [
    trace.messages.time,
    ...trace.plots.map(({ points }) => points.time),
    ...trace.memoryPools.flatMap(({ allocations }) => [allocations.time, allocations.freed]),
    ...trace.locks.map(({ events }) => events.time),
  ];
  let startNs = Infinity;
  let endNs = -Infinity;
  for (const times of columns) {
    for (const time of times) {
      if (time < startNs) startNs = time;
      if (time > endNs) endNs = time;
    }
  }
  return startNs <= endNs ? { startNs, endNs } : undefined;
}
