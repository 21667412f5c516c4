import type { VNode } from 'preact';
import { type FrameComparison, verdictText } from '../../server/protocol/comparison';
import type { LimitVerdict } from '../../server/protocol/limit';
import { formatNumber } from '../format';
import { formatFigure, formatPercent } from './wording';

const LIMITS: Record<LimitVerdict, string> = {
  gpu: 'GPU',
  cpu: 'CPU',
  serial: 'serial',
  paced: 'paced',
  unknown: 'unknown',
};

/** What a player would notice, before and after. */
export function FramesSummary({ frames }: { frames: FrameComparison }): VNode {
  const { baseNs, newNs, verdict, baseLimit, newLimit, baseHitches, newHitches } = frames;
  return (
    <section class="frames-summary" aria-label="Frames before and after">
      <p class="figures">
        <span>
          <b>Frame time</b> {formatFigure(baseNs)} → {formatFigure(newNs)}{' '}
          <span class={`is-${verdict}`}>
            {formatPercent(frames)}, {verdictText(frames)}
          </span>
        </span>{' '}
        <span>
          <b>Limit</b> {LIMITS[baseLimit.verdict]} → {LIMITS[newLimit.verdict]}
        </span>{' '}
        {baseHitches + newHitches > 0 && (
          <span>
            <b>Hitches</b> {formatNumber(baseHitches)} → {formatNumber(newHitches)}
          </span>
        )}
      </p>
      <p class="side base muted" title={baseLimit.explanation}>
        <span class="spoken">Base:</span> {baseLimit.explanation}
      </p>
      <p class="side new muted" title={newLimit.explanation}>
        <span class="spoken">New:</span> {newLimit.explanation}
      </p>
    </section>
  );
}
