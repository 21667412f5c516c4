import { max, median, scaleSqrt } from 'd3';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Canvas } from '../components/canvas';
import { useResize } from '../components/hooks';
import { formatDuration } from '../format';
import { useTheme } from '../theme';
import { Brush } from '../timeline/paint/brush';

const HEIGHT = 160;
const HEADROOM = 10;
const LABEL_WIDTH = 56;
const LABEL_GAP = 6;
/** The first frames fill the strip from the left, and only later ones squeeze it. */
const MIN_BARS = 120;
/** So that an even frame rate looks calm. */
const MIN_MEDIANS_HIGH = 4;
const MIN_GAPPED_WIDTH = 3;
const BAR_OPACITY = 0.6;

/** One bar for each frame, the newest last. None is called slow: that takes the whole capture. */
export function LiveStrip({ frameNs }: { frameNs: number[] }): VNode {
  const theme = useTheme();
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useResize(holder, ({ clientWidth }) => setWidth(clientWidth));

  function paint(context: CanvasRenderingContext2D, pixelRatio: number): void {
    const brush = new Brush(context, pixelRatio, theme);
    const medianNs = median(frameNs)!;
    const tallestNs = Math.max(max(frameNs)!, medianNs * MIN_MEDIANS_HIGH);
    // By the square root, as in the capture's own strip.
    const heightOf = scaleSqrt([0, tallestNs], [1, HEIGHT - HEADROOM]);
    const right = width - LABEL_WIDTH;
    const step = right / Math.max(frameNs.length, MIN_BARS);
    const barWidth = step >= MIN_GAPPED_WIDTH ? step - 1 : step;

    brush.use(theme.frameBar, theme.contrastBorder ? 1 : BAR_OPACITY);
    frameNs.forEach((ns, index) => {
      const [left, height] = [index * step, heightOf(ns)];
      brush.fill({ left, right: left + barWidth, top: HEIGHT - height, height });
    });
    for (const ns of [medianNs, tallestNs]) {
      const top = HEIGHT - heightOf(ns);
      brush.use(theme.muted, 0.4).fill({ left: 0, right, top, height: 1 });
      brush.use(theme.muted).text(formatDuration(ns), right + LABEL_GAP, top);
    }
  }

  return (
    <div class="live-strip" ref={holder}>
      <Canvas width={width} height={HEIGHT} paint={paint} role="img" aria-label="The time of each frame" />
    </div>
  );
}
