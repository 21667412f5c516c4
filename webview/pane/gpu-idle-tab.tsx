import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TimeRange } from '../../server/protocol/capture';
import type { GpuIdle, IdleGap } from '../../server/protocol/gpu-idle';
import { VirtualRows } from '../components/virtual-rows';
import { formatCount, formatDuration, formatShare, formatTimestamp } from '../format';
import { spanOf } from '../timeline/time-range';
import { useAnswer } from '../use-answer';
import type { ViewProps } from '../view-props';

const HEADINGS = ['Idle for', 'From', 'The CPU was mostly in', 'Share', 'Until', 'Issued'];
const FIGURES = ['Idle for', 'From', 'Share'];

export function GpuIdleTab({ timeline }: ViewProps): VNode {
  // Choosing a gap measures it, so the measured range cannot also be the scope.
  const [range, setRange] = useState<TimeRange>();
  const [deviceName, setDevice] = useState<string>();
  const devices = useAnswer(timeline, () => timeline.host.queries.ask('gpuIdle', { range }), [range]);
  if (!devices) return <p class="muted">Looking for gaps…</p>;
  const idle = devices.find(({ device }) => device === deviceName) ?? devices[0];
  const gaps = idle?.gaps ?? [];

  const show = ({ startNs, endNs, cpu, next }: IdleGap): void =>
    timeline.selector.selectForRange((cpu ?? next).section!, { startNs, endNs });

  return (
    <div class="gpu-idle">
      <div class="filters">
        {devices.length > 1 && (
          <select
            aria-label="Device"
            value={idle?.device}
            onChange={(event) => setDevice(event.currentTarget.value)}
          >
            {devices.map(({ device }) => (
              <option value={device}>{device || 'GPU'}</option>
            ))}
          </select>
        )}
        <span role="status">
          {idle ? describe(idle) : 'The capture does not show when the GPU worked here.'}
        </span>
        <button class="link" onClick={() => setRange(range ? undefined : timeline.state.view)}>
          {range ? 'Whole Capture' : 'Limit to View'}
        </button>
      </div>
      <VirtualRows
        label="Idle gaps"
        rowsKey={idle}
        count={gaps.length}
        header={HEADINGS.map((heading) => (
          <div role="columnheader" class={FIGURES.includes(heading) ? 'figure' : undefined}>
            {heading}
          </div>
        ))}
        cellsOf={(index) => <GapCells gap={gaps[index]!} />}
        onChoose={(index) => show(gaps[index]!)}
        onOpen={(index) => timeline.selector.goToSource((gaps[index]!.cpu ?? gaps[index]!.next).section)}
      />
    </div>
  );
}

function describe({ idleNs, spanNs, gapCount, gaps }: GpuIdle): string {
  const share = formatShare(idleNs / spanNs);
  const listed = gaps.length < gapCount ? `; the longest ${gaps.length} follow` : '';
  return `No GPU zone runs for ${formatDuration(idleNs)} (${share}), in ${formatCount(gapCount, 'gap')}${listed}`;
}

function GapCells({ gap }: { gap: IdleGap }): VNode {
  const { startNs, endNs, cpu, next, launchedNs = NaN } = gap;
  const issued = launchedNs <= startNs ? 'before' : launchedNs <= endNs ? 'during' : undefined;
  return (
    <>
      <div role="gridcell" class="figure">
        {formatDuration(spanOf(gap))}
      </div>
      <div role="gridcell" class="figure muted">
        {formatTimestamp(startNs)}
      </div>
      <div role="gridcell" title={cpu?.name}>
        {cpu?.name} <span class="muted">{cpu ? `on ${cpu.thread}` : 'no zone'}</span>
      </div>
      <div role="gridcell" class="figure">
        {cpu && `${Math.round((100 * cpu.totalNs) / spanOf(gap))}%`}
      </div>
      <div role="gridcell" title={next.name}>
        {next.name}
      </div>
      <div role="gridcell" class="muted" title={issued && `The CPU issued this work ${issued} the gap`}>
        {issued}
      </div>
    </>
  );
}
