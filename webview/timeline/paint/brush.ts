import { withoutDirectionMarks } from '../../plain-text';
import type { Theme } from '../../theme';

const FONT_SIZE = 11;
const MIN_SHORTENED_LENGTH = 2;
const MAX_MEASURED_TEXTS = 20_000;
/** No label is readable past this length, and measuring a longer one would be slow. */
const MAX_TEXT_LENGTH = 300;

export interface Box {
  left: number;
  right: number;
  top: number;
  height: number;
}

const textWidths = new Map<string, number>();
const fonts = new WeakMap<CanvasRenderingContext2D, string>();
let measuredFont = '';

/** A canvas with the few strokes that the timeline is made of, all aligned to device pixels so that they are sharp. */
export class Brush {
  private color = '';

  constructor(
    readonly context: CanvasRenderingContext2D,
    private readonly pixelRatio: number,
    readonly theme: Theme,
  ) {
    const font = `${FONT_SIZE}px ${theme.fontFamily}`;
    // A canvas that was resized has lost its font and its baseline.
    if (fonts.get(context) !== font || context.textBaseline !== 'middle') {
      fonts.set(context, (context.font = font));
      context.textBaseline = 'middle';
    }
    if (font !== measuredFont || textWidths.size > MAX_MEASURED_TEXTS) textWidths.clear();
    measuredFont = font;
  }

  /** Sets the colour for all strokes until the next call. */
  use(color: string, opacity = 1): this {
    // Setting a colour costs more than filling a box.
    if (color !== this.color) this.context.fillStyle = this.color = color;
    this.context.globalAlpha = opacity;
    return this;
  }

  fill({ left, right, top, height }: Box): void {
    const x = this.snap(left);
    const y = this.snap(top);
    const pixel = 1 / this.pixelRatio;
    this.context.fillRect(
      x,
      y,
      Math.max(this.snap(right) - x, pixel),
      Math.max(this.snap(top + height) - y, pixel),
    );
  }

  /** Draws a border just inside the box. */
  outline({ left, right, top, height }: Box, thickness = 1): void {
    this.fill({ left, right, top, height: thickness });
    this.fill({ left, right, top: top + height - thickness, height: thickness });
    this.fill({ left, right: Math.min(left + thickness, right), top, height });
    this.fill({ left: Math.max(right - thickness, left), right, top, height });
  }

  verticalLine(x: number, top: number, height: number): void {
    this.fill({ left: x, right: x + 1, top, height });
  }

  /** Strokes the context's current path. */
  stroke(width: number): void {
    this.context.strokeStyle = this.color;
    this.context.lineWidth = width;
    this.context.lineJoin = 'round';
    this.context.stroke();
  }

  dot(x: number, y: number, radius: number): void {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  /** Shortened with an ellipsis if it is wider than `room`. */
  text(raw: string, x: number, middle: number, room = Infinity): void {
    const text = withoutDirectionMarks(raw);
    const width = this.widthOf(text);
    if (width <= room && text.length <= MAX_TEXT_LENGTH) {
      this.context.fillText(text, x, this.snap(middle));
      return;
    }
    const characters = Array.from(text.slice(0, MAX_TEXT_LENGTH));
    const kept = Math.floor((characters.length * (room - this.widthOf('…'))) / width);
    if (kept >= MIN_SHORTENED_LENGTH)
      this.context.fillText(`${characters.slice(0, kept).join('')}…`, x, this.snap(middle), room);
  }

  widthOf(text: string): number {
    let width = textWidths.get(text);
    if (width === undefined) {
      width = this.context.measureText(text.slice(0, MAX_TEXT_LENGTH)).width;
      textWidths.set(text, width);
    }
    return width;
  }

  private snap(position: number): number {
    return Math.round(position * this.pixelRatio) / this.pixelRatio;
  }
}
