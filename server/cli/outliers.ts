import { Option, type Command } from 'commander';
import type { Cause, ExplainedStretch, Outlier } from '../protocol/outliers';
import { frameModelOf } from '../trace/frames/frame-model';
import { leadingFrameSet } from '../trace/frames/frame-sets';
import { likelyFrameZone } from '../trace/frames/likely-frame-zone';
import { spanOfFrames } from '../trace/queries/comparison/frame-range';
import { findOutliers } from '../trace/queries/slow-frames/explainer';
import { Neighbourhoods } from '../trace/queries/slow-frames/slow-frames';
import { findStretches } from '../trace/queries/slow-frames/stretches';
import { explainedStretch, explanation, groupByCause } from '../trace/queries/slow-frames/wording';
import { withoutSection } from '../trace/queries/statistics/summary';
import { notesOnOutliers, outliersText } from './outliers-text';
import { about, addReadingOptions, frameZoneAdvice, readCapture, type ReadingOptions } from './read-capture';
import { printableJson } from './terminal';

const FORMATS = { text: outliersText, json: outliersJson };

interface OutliersOptions extends ReadingOptions {
  format: keyof typeof FORMATS;
}

export function addOutliersCommand(program: Command): void {
  const command = program
    .command('outliers')
    .description("show a capture's slow frames and slow stretches, and why each was slow")
    .argument('<capture>', 'a profiler capture, in any format that GPU Zones reads')
    .addOption(
      new Option('--format <format>', 'how to print it').choices(Object.keys(FORMATS)).default('text'),
    );
  addReadingOptions(command).action(async (path: string, options: OutliersOptions) => {
    // A frame is judged by its neighbours, also those outside --frames.
    const { frames, ...reading } = options;
    const { trace, findings } = await readCapture(path, reading);
    const set = leadingFrameSet(trace);
    if (!set) {
      const advice = trace.totals
        ? 'It has only totals; export the timing events instead.'
        : frameZoneAdvice(likelyFrameZone(trace));
      throw new Error(`${path}: the capture marks no frames. ${advice}`);
    }
    const span = frames && about(path, () => spanOfFrames(trace, frames));
    const isChosen = (startNs: number, endNs: number): boolean =>
      !span || (endNs > span.startNs && startNs < span.endNs);
    const outliers = findOutliers(trace, set).filter(({ startNs, durationNs }) =>
      isChosen(startNs, startNs + durationNs),
    );
    const stretches = findStretches(frameModelOf(trace, set)).filter(({ startNs, endNs }) =>
      isChosen(startNs, endNs),
    );
    const neighbourhoods = new Neighbourhoods(trace, set);
    const startUp = isChosen(trace.startNs, set.frames.end[set.frames.partial.indexOf(0)]!)
      ? [...neighbourhoods.startUp()]
      : [];
    const shutdown = isChosen(set.frames.start.at(-1)!, trace.endNs) ? [...neighbourhoods.shutdown()] : [];
    const otherLate = [...(set.missedDeadlines ?? [])].filter((frame) => {
      const row = frame - set.firstNumber;
      const isListed =
        outliers.some((each) => each.frame === frame) ||
        stretches.some(({ first, last }) => frame >= first && frame <= last);
      return !isListed && row >= startUp.length && isChosen(set.frames.start[row]!, set.frames.end[row]!);
    });
    const notes = notesOnOutliers({ 'start-up': startUp, shutdown }, otherLate.length, findings);
    process.stdout.write(`${FORMATS[options.format](outliers, stretches.map(explainedStretch), notes)}\n`);
  });
}

/** Only the timeline needs the sections' indices, so the JSON leaves them out. */
const plainCause = (cause: Cause): object => ({
  ...cause,
  section: undefined,
  sampled: cause.sampled?.map((each) => ({ ...each, place: undefined })),
  blockedBy: cause.blockedBy && { ...cause.blockedBy, section: undefined },
});

function outliersJson(outliers: Outlier[], stretches: ExplainedStretch[], notes: string[]): string {
  return printableJson({
    outliers: outliers.map((outlier) => ({
      ...withoutSection(outlier),
      explanation: explanation(outlier),
      causes: outlier.causes.map(plainCause),
    })),
    stretches: stretches.map((stretch) => ({
      ...stretch,
      limit: withoutSection(stretch.limit),
      causes: stretch.causes.map(plainCause),
    })),
    groups: groupByCause(outliers).map((group) => ({ frames: group.map(({ frame }) => frame) })),
    notes,
  });
}
