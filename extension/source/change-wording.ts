import { isChangedWait, type ZoneChange } from '../../server/protocol/comparison';
import { formatChange, formatFigure, formatPercent } from '../../webview/compare/wording';
import { formatCount, formatDuration } from '../../webview/format';
import { inertText } from '../inert-text';
import type { Wording } from './lens-wording';

const FIGURES = { frame: 'median per frame', section: 'median per section', mean: 'mean per section' };

/**
 * What the Compare tab says of a zone, for the line above it.
 * @param since Names the base, as in "since 14:02".
 * @param label Tells it from other zones of its line.
 */
export function changeWording(change: ZoneChange, since: string, label?: string): Wording {
  const { name, basis, baseNs, newNs, noiseNs, work, places, mayBeWait } = change;
  const hasNewWork = work?.verdict === 'slower' || work?.verdict === 'faster';
  const prefix = label === undefined ? '' : `${inertText(label)}: `;
  const unit = basis !== 'frame' && baseNs !== null ? ' per section' : '';
  const title = [
    `${prefix}${amountOf(change)}${unit} ${inertText(since)}`,
    ...(hasNewWork ? [`work ${formatChange(work.baseNs, work.newNs)}`] : []),
    ...(places > 1 ? [`for all ${formatCount(places, 'place')} with this name`] : []),
  ];
  const from = baseNs === null ? '' : `${formatFigure(baseNs)} → `;
  const noise = noiseNs === null ? '' : `, noise ±${formatDuration(noiseNs)}`;
  const caveat = mayBeWait ? ' This thread has waits that the capture cannot tell from work.' : '';
  return {
    title: title.join(', '),
    tooltip: `${inertText(name)}: ${from}${formatFigure(newNs)} (${FIGURES[basis]})${noise}.${caveat}`,
  };
}

function amountOf(change: ZoneChange): string {
  const { baseNs, newNs, verdict } = change;
  if (baseNs === null || newNs === null) return 'new';
  if (change.isWait || isChangedWait(change))
    return `waits ${formatDuration(Math.abs(newNs - baseNs))} ${verdict === 'slower' ? 'longer' : 'less'}`;
  return `${formatChange(baseNs, newNs)}${baseNs > 0 ? ` (${formatPercent(change, 0)})` : ''}`;
}
