import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { Cause, ExplainedStretch, Outlier, Stretch } from '../../../protocol/outliers';
import { placeOf } from './limit-wording';

const NS_PER_MS = 1e6;
const NS_PER_SECOND = 1e9;

/** Whole numbers from 10 up, and two digits below. */
const rounded = (value: number): string =>
  `${value >= 10 ? Math.round(value) : Number(value.toPrecision(2))}`;

export const roughDuration = (ns: Nanoseconds): string =>
  ns < NS_PER_SECOND ? `${rounded(ns / NS_PER_MS)} ms` : `${(ns / NS_PER_SECOND).toFixed(1)} s`;

export const mainCauseOf = ({ causes, mainCause }: Outlier): Cause | undefined =>
  mainCause === null ? undefined : causes[mainCause];

/** What happened to a frame and why, in a few sentences. */
export function explanation(outlier: Outlier): string {
  const { frame, durationNs, typicalNs, gpuBound } = outlier;
  const ratio = durationNs / typicalNs;
  const times = ratio >= 3 ? Math.round(ratio) : rounded(ratio);
  const cause = mainCauseOf(outlier);
  return [
    `Frame ${frame} took ${roughDuration(durationNs)}, ${times}× typical${outlier.missedDeadline ? ', and missed its deadline' : ''}.`,
    ...(gpuBound ? ['It was GPU-bound.'] : []),
    cause ? causeSentence(cause) : withoutMainCause(outlier),
  ].join(' ');
}

const WHILE_LIMITED = { gpu: ' GPU-bound,', cpu: ' CPU-bound,', serial: ' serial,', paced: '', unknown: '' };

export function explainedStretch(stretch: Stretch): ExplainedStretch {
  const { first, last, trend, lostNs, typicalNs, medianNs, limit, causes, unzonedExcessNs } = stretch;
  const excessNs = lostNs / (last - first + 1);
  // Where only some of the frames miss vsync, the median is one of the others.
  const took =
    medianNs - typicalNs < excessNs / 4
      ? `${roughDuration(typicalNs + excessNs)} on average`
      : `${roughDuration(medianNs)} each`;
  const slowdown =
    trend === 'creeping'
      ? `grew slower and slower from ${roughDuration(typicalNs)}`
      : `took ${took} instead of ${roughDuration(typicalNs)}`;
  const lost = `Frames ${first} to ${last}${WHILE_LIMITED[limit.verdict] && ','}${WHILE_LIMITED[limit.verdict]} ${slowdown}, and lost ${roughDuration(lostNs)}.`;
  const [cause] = causes;
  let why = 'No work grew.';
  if (limit.verdict === 'serial' && limit.wait && (cause?.excessNs ?? 0) < excessNs / 4)
    why = `The CPU waited for the GPU ${placeOf(limit.wait)}, so that they took turns.`;
  else if (!cause?.thread && unzonedExcessNs > Math.max(cause?.excessNs ?? 0, excessNs / 4))
    why = `Their thread spent ${roughDuration(unzonedExcessNs)} more a frame outside any zone.`;
  else if (cause)
    why = `${cause.zone} grew most, by ${roughDuration(cause.excessNs)} a frame${whereOf(cause)}.`;
  return { ...stretch, explanation: `${lost} ${why}` };
}

const whereOf = ({ kind, thread }: Cause): string =>
  kind === 'gpu' ? ' on the GPU' : thread === undefined ? '' : ` on ${thread}`;

function causeSentence(cause: Cause): string {
  const { zone, excessNs, submittedInFrame, blockedBy } = cause;
  const longer = `${zone} took ${roughDuration(excessNs)} more than usual`;
  if (submittedInFrame !== undefined) return `${longer} on the GPU, submitted in frame ${submittedInFrame}.`;
  if (!blockedBy) return `${longer}${whereOf(cause)}.`;

  const blocker = blockedBy.zone === null ? blockedBy.thread : `${blockedBy.zone} on ${blockedBy.thread}`;
  const waited = `${zone} waited ${roughDuration(blockedBy.waitedNs)}`;
  switch (blockedBy.evidence) {
    case 'lock':
      return `${waited} for '${blockedBy.lock}', held by ${blocker}.`;
    case 'wakeup':
      return `${waited} until it was woken by ${blocker}.`;
    case 'overlap':
      return `${longer}. It may have waited for ${blocker}, which ran alongside and ended with it.`;
  }
}

const isMostlyUnzoned = ({ gpuBound, unzonedExcessNs, durationNs, typicalNs }: Outlier): boolean =>
  !gpuBound && unzonedExcessNs > (durationNs - typicalNs) / 2;

/** It waited, and no work grew by enough to say why. */
const hasOnlyWaited = ({ gpuBound, wait, causes, durationNs, typicalNs }: Outlier): boolean =>
  !gpuBound && wait !== undefined && (causes[0]?.excessNs ?? 0) < (durationNs - typicalNs) / 4;

function withoutMainCause(outlier: Outlier): string {
  if (hasOnlyWaited(outlier) && !isMostlyUnzoned(outlier)) {
    const { waitNs, on } = outlier.wait!;
    return `It waited ${roughDuration(waitNs)} for the ${on === 'gpu' ? 'GPU' : 'display'} ${placeOf(outlier.wait!)}, though no zone's work grew by much.`;
  }
  if (isMostlyUnzoned(outlier))
    return `Its thread spent ${roughDuration(outlier.unzonedExcessNs)} more than usual outside any zone.`;
  const onGpuNs = outlier.causes.reduce(
    (sum, { kind, excessNs }) => (kind === 'gpu' ? sum + excessNs : sum),
    0,
  );
  if (outlier.gpuBound && onGpuNs < (outlier.durationNs - outlier.typicalNs) / 4)
    return 'Most of the extra GPU time lies between its passes, in no zone of its own.';
  const largest = outlier.causes.find(({ kind }) => (kind === 'gpu') === outlier.gpuBound);
  const verdict = outlier.gpuBound ? 'No one GPU zone dominates' : 'No one zone dominates';
  return largest
    ? `${verdict}; ${largest.zone} grew most, by ${roughDuration(largest.excessNs)}.`
    : `${verdict}.`;
}

/** What the frames of its group have in common, in a few words. */
export function causeTitle(outlier: Outlier): string {
  const cause = mainCauseOf(outlier);
  if (!cause && outlier.gpuBound) return 'GPU-bound, no one zone';
  if (!cause && isMostlyUnzoned(outlier)) return 'Outside any zone';
  if (!cause) return hasOnlyWaited(outlier) ? `A wait ${placeOf(outlier.wait!)}` : 'No one zone';
  const { zone, kind, blockedBy } = cause;
  if (!blockedBy) return kind === 'gpu' ? `${zone} on the GPU` : zone;
  const blocked = blockedBy.evidence === 'overlap' ? 'perhaps blocked' : 'blocked';
  return `${zone}, ${blocked} by ${blockedBy.zone ?? 'another thread'}`;
}

/** Outliers with the same main cause and blocking zone, whichever thread that is on. The costliest group and frame come first. */
export function groupByCause(outliers: Outlier[]): Outlier[][] {
  const groups = new Map<string, Outlier[]>();
  for (const outlier of [...outliers].sort((a, b) => lostTime([b]) - lostTime([a]))) {
    const cause = mainCauseOf(outlier);
    const key = JSON.stringify(
      cause
        ? [
            cause.kind,
            cause.zone,
            cause.thread,
            cause.file,
            cause.line,
            cause.blockedBy?.zone,
            cause.blockedBy?.lock,
          ]
        : causeTitle(outlier),
    );
    memoised(groups, key, () => []).push(outlier);
  }
  return [...groups.values()].sort((a, b) => lostTime(b) - lostTime(a));
}

export const lostTime = (outliers: Outlier[]): Nanoseconds =>
  outliers.reduce((sum, { durationNs, typicalNs }) => sum + durationNs - typicalNs, 0);
