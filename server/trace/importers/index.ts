import { CaptureError } from '../model/capture-error';
import { Budget, type Limits } from '../model/limits';
import type { Trace } from '../model/trace';
import { TraceBuilder } from '../model/trace-builder';
import type { CaptureFile, Importer, Progress } from './importer';
import { tracy } from './tracy';

const IMPORTERS: Importer[] = [tracy];

const HEAD_BYTES = 4096;

export interface ImportOptions {
  /** Called at most once for each percent. */
  onProgress?: Progress;
  limits?: Limits;
}

/** Reads a capture with the importer that recognises its content. */
export async function importCapture(file: CaptureFile, options: ImportOptions = {}): Promise<Trace> {
  if (file.size === 0) throw new CaptureError('the file is empty');
  const head = file.read(0, HEAD_BYTES);
  const importer = IMPORTERS.find((candidate) => candidate.recognises(head));
  if (!importer) {
    const formats = IMPORTERS.map(({ name }) => name).join(', ');
    throw new CaptureError(`this is not a capture in a format that GPU Zones reads (${formats})`);
  }

  const builder = new TraceBuilder(new Budget(options.limits));
  let reportedPercent = -1;
  await importer.read(file, builder, (fraction) => {
    const percent = Math.floor(100 * fraction);
    if (percent > reportedPercent) options.onProgress?.(fraction);
    reportedPercent = percent;
  });
  return builder.finish();
}
