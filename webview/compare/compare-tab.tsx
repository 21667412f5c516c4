import type { VNode } from 'preact';
import type { ZoneRef } from '../../server/protocol/capture';
import { chooseComparison } from '../call-tree/use-scope';
import { useStore } from '../store';
import type { TabProps } from '../view-props';
import { CompareView } from './compare-view';
import { RangeComparison } from './range-comparison';

export function CompareTab({ timeline, showTab }: TabProps): VNode {
  const { host, slowFrames, state } = timeline;
  const { comparedStretch: stretch } = useStore(slowFrames);
  const onShow = (zone: ZoneRef): void => timeline.selector.zoomTo(zone);
  function onShowTree(): void {
    chooseComparison(timeline);
    showTab('Call Tree');
  }

  if (!stretch?.baseline) return <CompareView host={host} onShow={onShow} onShowTree={onShowTree} />;
  const { first, last, baseline } = stretch;
  return (
    <RangeComparison
      key={`${state.frameSet} ${first}`}
      host={host}
      ranges={{ set: state.frameSet, base: baseline, next: { first, last } }}
      onShow={onShow}
      onShowTree={onShowTree}
      onStop={() => slowFrames.compare(undefined)}
    />
  );
}
