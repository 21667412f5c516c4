import type { FromRecorder } from '../../protocol/recording';
import type { EventReader } from './event-reader';
import type { Welcome } from './welcome';

/** Bounds a message, whatever the program sends. */
const MOST_FRAMES = 10_000;

/** Counts zones and times frames as they come, to show a recording's progress. */
export class Tally {
  private zones = 0;
  private frameNs: number[] = [];
  private lastMark?: bigint;
  private readonly startMs = performance.now();

  constructor(private readonly welcome: Welcome) {}

  get elapsedMs(): number {
    return performance.now() - this.startMs;
  }

  note(event: EventReader): void {
    if (event.beginsZone) this.zones++;
    else if (event.kind === 'FrameMarkMsg' && event.address(8) === 0) this.markFrame(event.bigI64(0));
  }

  takeProgress(bytes: number): FromRecorder {
    const { zones, frameNs } = this;
    this.frameNs = [];
    return { type: 'progress', elapsedNs: Math.round(this.elapsedMs * 1e6), zones, bytes, frameNs };
  }

  private markFrame(ticks: bigint): void {
    if (this.lastMark !== undefined && ticks >= this.lastMark && this.frameNs.length < MOST_FRAMES)
      this.frameNs.push(Math.round(Number(ticks - this.lastMark) * this.welcome.nsPerTick));
    this.lastMark = ticks;
  }
}
