import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 50;

/**
 * Cuts long work into time slices. Between them, the process handles the editor's messages and reports its progress.
 */
export class TimeSlicer {
  /** The share of the files that has been read, while they are being read. */
  shareRead?: number;
  private sliceStart = performance.now();

  constructor(private readonly onProgress?: (shareRead?: number) => void) {}

  isDue(): boolean {
    return performance.now() - this.sliceStart > SLICE_MS;
  }

  async pause(): Promise<void> {
    this.onProgress?.(this.shareRead);
    await setImmediate();
    this.sliceStart = performance.now();
  }
}
