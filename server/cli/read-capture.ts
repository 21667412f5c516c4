/** How every command reads a capture. */

import type { Command } from 'commander';
import type { Finding } from '../protocol/findings';
import { CHECKS } from '../trace/checks';
import { examine } from '../trace/checks/examine';
import { openCapture } from '../trace/importers/open-capture';
import type { Trace } from '../trace/model/trace';
import { withProgress } from './terminal';

export interface ReadingOptions {
  gpuTrack?: string[];
  frameZone?: string;
  repair?: boolean;
}

export function addReadingOptions(command: Command): Command {
  return command
    .option(
      '--gpu-track <pattern>',
      'tracks whose names match this regular expression are GPU time; may be repeated',
      (pattern: string, earlier?: string[]) => [...(earlier ?? []), pattern],
    )
    .option('--frame-zone <name>', 'each section of this zone is a frame')
    .option('--repair', 'apply the repairs that findings offer');
}

export async function readCapture(
  path: string,
  { gpuTrack = [], frameZone, repair }: ReadingOptions,
): Promise<{ trace: Trace; findings: Finding[] }> {
  const trace = await withProgress('Reading the capture', (onProgress) => openCapture(path, { onProgress }));
  const repairs = repair ? CHECKS.map(({ id }) => id) : [];
  const { findings, misfits } = examine(trace, { gpuTracks: gpuTrack, frameZone, repairs });
  if (misfits.length > 0) throw new Error(`${path}: ${misfits.join(' ')}`);
  // Only the timeline has a use for the zones' indexes.
  return { trace, findings: findings.map((finding) => ({ ...finding, zones: undefined })) };
}
