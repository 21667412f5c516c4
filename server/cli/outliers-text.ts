import type { Nanoseconds } from '../protocol/capture';
import type { Finding } from '../protocol/findings';
import type { Cause, ExplainedStretch, Outlier } from '../protocol/outliers';
import { sampledName } from '../protocol/sampled-code';
import { shortExplanation } from '../protocol/shortened';
import { gapBetweenFrames } from '../trace/checks/gap-between-frames';
import { counted } from '../trace/checks/wording';
import { sumOf } from '../trace/frames/medians';
import { placeOf } from '../trace/queries/slow-frames/limit-wording';
import { explanation, groupByCause, lostTime, roughDuration } from '../trace/queries/slow-frames/wording';
import { printable } from './terminal';

const MOST_GROUPS = 10;
const MOST_OTHER_FRAMES = 8;

/** What may make a list of slow frames incomplete or wrong. */
export function notesOnOutliers(
  leftOut: Record<string, Nanoseconds[]>,
  lateCount: number,
  findings: Finding[],
): string[] {
  return [
    ...Object.entries(leftOut)
      .filter(([, durations]) => durations.length > 0)
      .map(
        ([phase, durations]) =>
          `Left out as ${phase}: ${counted(durations.length, 'slow frame')}, ${roughDuration(sumOf(durations))} in all.`,
      ),
    ...(lateCount > 0 ? [`Missed a deadline without standing out: ${counted(lateCount, 'frame')}.`] : []),
    ...findings
      .filter(({ severity, check }) => severity !== 'info' || check === gapBetweenFrames.id)
      .map(({ message, effect, check }) => `${message} ${effect} [${check}]`),
  ];
}

export const outliersText = (outliers: Outlier[], stretches: ExplainedStretch[], notes: string[]): string =>
  [slowFramesText(outliers, stretches), ...notes.map((note) => printable(`Note: ${note}`))].join('\n');

function slowFramesText(outliers: Outlier[], stretches: ExplainedStretch[]): string {
  if (outliers.length + stretches.length === 0) return 'No frame is much slower than its neighbours.';
  const groups = groupByCause(outliers);
  const lostNs = stretches.reduce((sum, stretch) => sum + stretch.lostNs, 0);
  const hidden = Math.max(0, stretches.length - MOST_GROUPS) + Math.max(0, groups.length - MOST_GROUPS);
  const paragraphs = [
    ...stretches
      .slice(0, MOST_GROUPS)
      .map((stretch) => [shortExplanation(stretch), ...stretch.causes.flatMap(causeLines)]),
    ...groups.slice(0, MOST_GROUPS).map(groupLines),
    [
      ...(hidden > 0 ? [`… and ${counted(hidden, 'more cause')}; --format json has them all`] : []),
      ...(stretches.length > 0
        ? [
            `${stretches.length} slow ${stretches.length === 1 ? 'stretch' : 'stretches'}, ${roughDuration(lostNs)} lost in all.`,
          ]
        : []),
      ...(outliers.length > 0
        ? [
            `${counted(outliers.length, 'slow frame')}, ${roughDuration(lostTime(outliers))} over typical in all.`,
          ]
        : []),
    ],
  ];
  return paragraphs.map((lines) => lines.map(printable).join('\n')).join('\n\n');
}

/** Explains the worst frame of a group, and lists the others by number. */
function groupLines(group: Outlier[]): string[] {
  const worst = group[0]!;
  const others = group.slice(1);
  const lines = [
    shortExplanation({ ...worst, explanation: explanation(worst) }),
    ...worst.causes.flatMap(causeLines),
    ...(worst.wait
      ? [`  Waited:  ${roughDuration(worst.wait.waitNs)} ${placeOf(worst.wait)}${place(worst.wait)}`]
      : []),
    `  Typical: frame ${worst.typicalFrame} (${roughDuration(worst.typicalNs)})`,
  ];
  if (others.length === 0) return lines;
  const shown = others
    .slice(0, MOST_OTHER_FRAMES)
    .map(({ frame, durationNs }) => `${frame} (${roughDuration(durationNs)})`);
  const rest = others.length > shown.length ? ` and ${others.length - shown.length} more` : '';
  return [...lines, `  Same cause: ${others.length === 1 ? 'frame' : 'frames'} ${shown.join(', ')}${rest}`];
}

function causeLines(cause: Cause): string[] {
  const { zone, kind, excessNs, blockedBy, sampled = [] } = cause;
  const line = `  ${`+${roughDuration(excessNs)}`.padStart(8)}  ${kind.toUpperCase()}  ${zone}${place(cause)}`;
  const functions = sampled.map(
    (each) => `                 ${Math.round(100 * each.share)}% in ${sampledName(each)}${place(each)}`,
  );
  if (!blockedBy) return [line, ...functions];
  const verb = blockedBy.evidence === 'overlap' ? 'perhaps blocked by' : 'blocked by';
  const blocker = blockedBy.zone === null ? blockedBy.thread : `${blockedBy.zone} on ${blockedBy.thread}`;
  return [line, `                 ${verb} ${blocker}${place(blockedBy)}`, ...functions];
}

/** The whole path, which a terminal makes a link of. */
function place({ file, line }: { file?: string; line?: number }): string {
  if (!file) return '';
  return line ? `  ${file}:${line}` : `  ${file}`;
}
