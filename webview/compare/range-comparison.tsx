import type { VNode } from 'preact';
import type { ZoneRef } from '../../server/protocol/capture';
import type { ComparedRanges } from '../../server/protocol/comparison';
import { useKeptFocus } from '../components/hooks';
import { Icon, IconButton } from '../components/icon';
import { formatFrames } from '../format';
import type { Host } from '../host';
import { ComparisonStore } from './comparison-store';
import { ComparisonTable } from './comparison-table';

interface RangeComparisonProps {
  host: Host;
  ranges: ComparedRanges;
  onShow: (zone: ZoneRef) => void;
  onShowTree: () => void;
  onStop: () => void;
}

/** A slow stretch against the frames next to it. */
export function RangeComparison({ host, ranges, onShow, onShowTree, onStop }: RangeComparisonProps): VNode {
  const element = useKeptFocus();
  const { base, next } = ranges;
  return (
    <div ref={element} class="comparison">
      <header>
        <span class="sides">
          <span class="side base">
            <b>Base</b> {formatFrames(base)}{' '}
            <span class="muted">({base.first < next.first ? 'before' : 'after'} it)</span>
          </span>
          <Icon name="arrow-right" />
          <span class="side new">
            <b>New</b> {formatFrames(next)} <span class="muted">(slow stretch)</span>
          </span>
        </span>
        <IconButton icon="list-tree" label="Show as a Call Tree" onClick={onShowTree} />
        <IconButton
          icon="folder-opened"
          label="Compare With…"
          onClick={() => ComparisonStore.of(host).request('pick')}
        />
        <IconButton icon="close" label="Stop Comparing These Frames" onClick={onStop} />
      </header>
      <ComparisonTable host={host} ranges={ranges} isSwapped={false} onShow={onShow} />
    </div>
  );
}
