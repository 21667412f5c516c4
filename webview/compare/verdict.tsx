import type { VNode } from 'preact';
import { isChangedWait, type Verdict, verdictText } from '../../server/protocol/comparison';
import { Icon } from '../components/icon';

type Judged = Parameters<typeof verdictText>[0];

const ICONS: Record<Verdict | 'wait', string> = {
  slower: 'arrow-up',
  faster: 'arrow-down',
  added: 'add',
  removed: 'remove',
  same: 'blank',
  wait: 'watch',
};

/** What its colour and its icon go by. */
export const lookOf = (zone: Judged): Verdict | 'wait' => (isChangedWait(zone) ? 'wait' : zone.verdict);

export function VerdictIcon({ zone }: { zone: Judged }): VNode {
  return <Icon name={ICONS[lookOf(zone)]} />;
}

export function VerdictOf({ zone }: { zone: Judged }): VNode {
  return (
    <span class={`verdict is-${lookOf(zone)}`}>
      <VerdictIcon zone={zone} />
      {verdictText(zone)}
    </span>
  );
}
