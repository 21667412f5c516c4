import { CaptureError } from '../model/capture-error';
import { asLimit, Budget, type Limits } from '../model/limits';
import type { Trace } from '../model/trace';
import { TraceBuilder } from '../model/trace-builder';
import { chrome } from './chrome';
import { refusalByContent, refusalByName } from './foreign-files';
import type { Importer } from './importer';
import { type CaptureFile, type Progress, CaptureInput } from './input';
import { nsight } from './nsight';
import { perfetto } from './perfetto';
import { pyrogenesis } from './pyrogenesis';
import { rocprof } from './rocprof';
import { tracy } from './tracy';
import { unrealExport } from './unreal-export';
import { utrace } from './utrace';
import { zones } from './zones';

/**
 * The first that recognises a file reads it. Formats with a magic number come first, and Perfetto, which has none,
 * comes last.
 */
const IMPORTERS: Importer[] = [
  tracy,
  zones,
  utrace,
  nsight,
  rocprof,
  pyrogenesis,
  chrome,
  unrealExport,
  perfetto,
];

export interface ImportOptions {
  /** Called at most once for each percent. */
  onProgress?: Progress;
  limits?: Limits;
  /** How much is read at a time. The trace never depends on it. */
  chunkBytes?: number;
}

/** Reads a capture with the importer that recognises its content. */
export async function importCapture(file: CaptureFile, options: ImportOptions = {}): Promise<Trace> {
  if (file.size === 0) throw new CaptureError('the file is empty');
  const builder = new TraceBuilder(new Budget(options.limits, file.size));
  let reportedPercent = -1;
  const progress: Progress = (fraction) => {
    const percent = Math.floor(100 * fraction);
    if (percent <= reportedPercent) return;
    reportedPercent = percent;
    options.onProgress?.(fraction);
  };
  const input = new CaptureInput(file, builder, progress, options.chunkBytes);

  const head = await input.head();
  const refusal = refusalByContent(head, file.path);
  if (refusal) throw new CaptureError(refusal);
  const text = await input.headText();
  const importer = IMPORTERS.find((candidate) => candidate.recognises(head, text));
  if (!importer) {
    const { cutShort } = builder.notes;
    if (cutShort) throw new CaptureError(`the file ends ${cutShort}, before its format can be told`);
    const formats = IMPORTERS.map(({ name }) => name).join(', ');
    throw new CaptureError(
      refusalByName(file.path) ?? `this is not a capture in a format that GPU Zones reads (${formats})`,
    );
  }
  try {
    await importer.read(input, builder);
    return builder.finish();
  } catch (error) {
    throw asLimit(error);
  }
}
