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

/** Picks the verdict's colour and icon. */
export const styleOf = (zone: Judged): Verdict | 'wait' => (isChangedWait(zone) ? 'wait' : zone.verdict);

export function VerdictIcon({ zone }: { zone: Judged }): VNode {
  return <Icon name={ICONS[styleOf(zone)]} />;
}

export function VerdictOf({ zone }: { zone: Judged }): VNode {
  return (
    <span class={`verdict is-${styleOf(zone)}`}>
      <VerdictIcon zone={zone} />
      {verdictText(zone)}
    </span>
  );
}
