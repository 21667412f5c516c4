import type { Trace } from '../../model/trace';
import { bucketsOf, type Channel, lazily } from './channel';
import { Extremes } from './extremes';
import type { MessageList } from './messages';

/** More than a tooltip shows. */
const LONGEST_TEXT = 256;

export function messageChannel({ messages }: Trace, list: MessageList): Channel {
  const { order } = list;
  const { length } = order;
  // Ranks by severity and then by earliness, in one number from which the message's position can be read.
  const ranks = lazily(() => {
    const rankOf = (row: number, position: number): number =>
      messages.severity[row]! * length + (length - 1 - position);
    return new Extremes(Float64Array.from(order, rankOf), Math.max);
  });
  return {
    info: { kind: 'messages', name: 'Messages' },
    sample(window) {
      const { runs } = bucketsOf(length, (position) => messages.time[order[position]!]!, window);
      const ticks = runs.map(([from, to]) => {
        const position = length - 1 - (ranks().of(from, to) % length);
        return { ...list.at(order[position]!, LONGEST_TEXT), count: to - from };
      });
      return { type: 'ticks', ticks };
    },
  };
}
