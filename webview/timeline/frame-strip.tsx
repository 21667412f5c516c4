import { max } from 'd3';
import type { TargetedPointerEvent, VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { FrameSpan, ListedStretch } from '../../server/protocol/outliers';
import { Canvas } from '../components/canvas';
import { Tooltip } from '../components/tooltip';
import { formatCount, formatDuration, formatFrames } from '../format';
import { formatTarget } from '../slow-frames/target';
import type { ViewProps } from '../view-props';
import { extentOf, stripFrameAt } from './frames';
import { Brush } from './paint/brush';
import { paintFrameStrip, STRIP_HEIGHT } from './paint/frame-strip';
import { around, clamp, spanOf, TimeScale } from './time-range';

const DRAG_THRESHOLD = 4;
const MIN_WINDOW_WIDTH = 3;

/**
 * The time of every frame, with the view marked. A click shows a frame, or why it was slow, and a drag moves the
 * view.
 */
export function FrameStrip({ timeline, theme }: ViewProps): VNode {
  const { stripFrames, width, view } = timeline.state;
  const { slowFrames } = timeline;
  const { times, slow, stretches, shownStretch } = slowFrames.state;
  const { target } = slowFrames;
  const medianNs = timeline.frameSet?.medianNs ?? 0;
  const scale = new TimeScale(extentOf(stripFrames), width);
  const [pointer, setPointer] = useState<{ x: number; clientX: number; clientY: number }>();
  const press = useRef<{ x: number; dragging: boolean } | undefined>(undefined);
  const frameAt = (x: number): FrameSpan | undefined =>
    stripFrameAt(stripFrames, times?.slow ?? [], scale, x);
  const hovered = pointer && frameAt(pointer.x);
  const typicalNs = hovered && slow.get(hovered.number)?.typicalNs;
  const stretchOf = ({ number }: FrameSpan): ListedStretch | undefined =>
    stretches?.find(({ first, last }) => first <= number && number <= last);
  const hoveredStretch = hovered && stretchOf(hovered);
  const counts = [formatCount(slow.size, 'slow frame')];
  if (stretches?.length) counts.push(`${stretches.length} slow stretch${stretches.length > 1 ? 'es' : ''}`);
  const slowestNs = useMemo(() => max(stripFrames, spanOf) ?? 0, [stripFrames]);
  const left = clamp(scale.toX(view.startNs), 0, width - MIN_WINDOW_WIDTH);
  const right = clamp(scale.toX(view.endNs), left + MIN_WINDOW_WIDTH, width);

  function down(event: TargetedPointerEvent<HTMLCanvasElement>): void {
    event.currentTarget.setPointerCapture(event.pointerId);
    press.current = { x: event.offsetX, dragging: false };
  }

  function move({ offsetX: x, clientX, clientY }: PointerEvent): void {
    if (press.current && Math.abs(x - press.current.x) > DRAG_THRESHOLD) press.current.dragging = true;
    if (!press.current?.dragging) {
      setPointer({ x, clientX, clientY });
      return;
    }
    setPointer(undefined);
    timeline.camera.moveTo(around(scale.toTime(x), spanOf(view)));
  }

  function up(): void {
    const frame = press.current?.dragging === false && frameAt(press.current.x);
    press.current = undefined;
    if (!frame) return;
    const stretch = stretchOf(frame);
    if (slow.has(frame.number)) slowFrames.show(frame);
    else if (stretch && stretch !== shownStretch) slowFrames.showStretch(stretch);
    else timeline.camera.fit(frame);
  }

  return (
    <div class="band frame-strip">
      <dl class="gutter">
        <dt>Slowest</dt>
        <dd>{formatDuration(slowestNs)}</dd>
        <dt>Median</dt>
        <dd>{formatDuration(medianNs)}</dd>
        <dt>Target</dt>
        <dd>{target ? formatTarget(target) : 'none'}</dd>
      </dl>
      <div class="bars">
        <Canvas
          role="img"
          aria-label={times ? `Frame times, with ${counts.join(' and ')}` : 'Frame times'}
          width={width}
          height={STRIP_HEIGHT}
          paint={(context, ratio) =>
            paintFrameStrip(new Brush(context, ratio, theme), timeline, scale, hovered)
          }
          inputs={[
            theme,
            stripFrames,
            slow,
            stretches,
            shownStretch,
            target?.value,
            target?.unit,
            hovered?.number,
          ]}
          onPointerDown={down}
          onPointerMove={move}
          onPointerUp={up}
          onPointerCancel={() => (press.current = undefined)}
          onPointerLeave={() => setPointer(undefined)}
          onContextMenu={(event) => event.preventDefault()}
        />
        <div
          class="in-view"
          style={{ left: `${Math.round(left)}px`, width: `${Math.round(right - left)}px` }}
        />
      </div>
      {hovered && (
        <Tooltip x={pointer.clientX} y={pointer.clientY}>
          <p>
            <b>Frame {hovered.number}</b> {formatDuration(spanOf(hovered))}
          </p>
          {typicalNs !== undefined && (
            <p class="muted">{(spanOf(hovered) / typicalNs).toFixed(1)}× typical. Click to see why.</p>
          )}
          {hoveredStretch && (
            <p class="muted">
              In a slow stretch: {formatFrames(hoveredStretch)} lost {formatDuration(hoveredStretch.lostNs)}.
              {typicalNs === undefined && hoveredStretch !== shownStretch && ' Click to see why.'}
            </p>
          )}
        </Tooltip>
      )}
    </div>
  );
}
