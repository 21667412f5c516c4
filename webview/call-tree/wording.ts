import type { CallDirection, CallNode, CallTreeHeading } from '../../server/protocol/call-tree';
import type { TimeRange } from '../../server/protocol/capture';
import { verdictText, type ZoneComparison } from '../../server/protocol/comparison';
import { BASES, formatChange, formatFigure, formatPercent } from '../compare/wording';
import { formatCount, formatDuration, formatShare, KIND_NAMES } from '../format';
import { spanOf } from '../timeline/time-range';

export const hasChanges = ({ basis }: CallTreeHeading): boolean => basis !== undefined && basis !== 'mean';

interface Context {
  direction: CallDirection;
  range?: TimeRange;
  sides?: string;
}

/** What the tree's figures are about. */
export function describeTree(heading: CallTreeHeading, { direction, range, sides }: Context): string {
  const { kind, wholeNs, frame, basis, isSampled } = heading;
  if (basis === 'mean') return 'Not compared: the other capture has only totals, and so no call tree';
  if (basis) {
    const time = direction === 'top-down' ? 'Total' : 'Self';
    const sampled = isSampled ? `, from a sample of the ${basis}s` : '';
    return `${time} time, ${BASES[basis]}${sampled} · ${sides}`;
  }
  const zones = `${formatDuration(wholeNs)} in ${KIND_NAMES[kind]} zones`;
  if (frame) return `Frame ${frame.number} (${formatDuration(spanOf(frame))}): ${zones}`;
  return range ? `The selected ${formatDuration(spanOf(range))}: ${zones}` : zones;
}

/** A Python frame is named "folder/file.py(12): function", and a narrow place would show only the folder. */
export function briefName({ name, line }: Pick<CallNode, 'name' | 'line'>): string {
  return (line !== undefined && name.split(`(${line}): `)[1]) || name;
}

/** A few characters, for a bar of the flame graph. */
export function briefFigure({ change, totalNs, selfNs = 0 }: CallNode, direction: CallDirection): string {
  if (!change) return formatDuration(direction === 'top-down' ? totalNs : selfNs);
  if (change.verdict === 'same') return '';
  return change.baseNs && change.newNs !== null ? formatPercent(change, 0) : change.verdict;
}

/** All its figures, for a tooltip or a screen reader. */
export function describeFigures(node: CallNode, direction: CallDirection): string {
  const { change, count, totalNs, selfNs = 0, launchedGpuNs, share } = node;
  if (change) return describeChange(change);
  const times = [`total ${formatDuration(totalNs)}`, `self ${formatDuration(selfNs)}`];
  const [first, second] = direction === 'top-down' ? times : times.reverse();
  const launched = launchedGpuNs ? `, GPU work ${formatDuration(launchedGpuNs)}` : '';
  return `${first} (${formatShare(share)}), ${second}${launched}, ${formatCount(count, 'section')}`;
}

function describeChange(change: ZoneComparison): string {
  const { baseNs, newNs, noiseNs, basis } = change;
  if (baseNs === null || newNs === null)
    return `${verdictText(change)}, ${formatFigure(baseNs ?? newNs)} per ${basis}`;
  const figures = `${formatDuration(baseNs)} → ${formatDuration(newNs)} per ${basis}`;
  const noise = noiseNs === null ? '' : `, noise ±${formatDuration(noiseNs)}`;
  return `${verdictText(change)}, ${figures}, ${formatChange(baseNs, newNs)} (${formatPercent(change)})${noise}`;
}

export function describeEmpty({ kind }: CallTreeHeading, { filter }: { filter: string }): string {
  return filter.trim() === ''
    ? `No ${KIND_NAMES[kind]} zone has a measured time here.`
    : `No ${KIND_NAMES[kind]} zone matches.`;
}
