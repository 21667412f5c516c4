import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 50;

/** Cuts long work into slices, between which the process hears from the editor and reports its progress. */
export class Pace {
  private sliceStart = performance.now();

  /** @param onProgress Given the share of the files read, or nothing once the analysis has begun. */
  constructor(private readonly onProgress?: (shareRead?: number) => void) {}

  isDue(): boolean {
    return performance.now() - this.sliceStart > SLICE_MS;
  }

  async rest(shareRead?: number): Promise<void> {
    this.onProgress?.(shareRead);
    await setImmediate();
    this.sliceStart = performance.now();
  }
}
