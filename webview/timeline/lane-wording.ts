import type { TrackInfo } from '../../server/protocol/capture';
import { formatCount } from '../format';

/** A longer number would leave no room for the start of the name. */
const FINAL_NUMBER = / #?\d{1,5}$/;

/** The line under a track's name. It repeats nothing that the name says. */
export function trackDetail({ name, detail, zoneCount }: TrackInfo): string {
  const zones = formatCount(zoneCount, 'zone', 'short');
  if (!detail || name.split(/\W+/).includes(detail)) return zones;
  return `${zones} · ${/^\d+$/.test(detail) ? `id ${detail}` : detail}`;
}

/** Names such as "GPU 0: stream 7" differ in their final number, so one that does not fit loses its middle. */
export function splitName(name: string): [head: string, tail: string] {
  const head = name.replace(FINAL_NUMBER, '');
  return [head, name.slice(head.length)];
}

/** What the names of a pool's threads have in common, with `#` where their numbers differ. */
export function poolTitle(titles: string[]): string {
  const numbers = titles.map((title) => title.match(/#?\d+/g) ?? []);
  let position = -1;
  return titles[0]!.replace(/#?\d+/g, (digits) => {
    position++;
    return numbers.every((each) => each[position] === digits) ? digits : '#';
  });
}
