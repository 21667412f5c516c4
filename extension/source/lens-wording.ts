import type { ZoneTotal } from '../../server/protocol/capture';
import type { Finding } from '../../server/protocol/findings';
import type { CaptureOverview } from '../../server/protocol/overview';
import { formatCount, formatDuration, formatNumber, KIND_NAMES } from '../../webview/format';
import { inertText } from '../inert-text';

/** A zone that runs less often than in this share of the frames has no time per frame worth the name. */
const MIN_SHARE_OF_FRAMES = 0.5;
const ICONS = { error: '$(error)', warning: '$(warning)', info: '$(info)', hint: '$(lightbulb)' };

export interface Wording {
  title: string;
  tooltip: string;
}

/** @param needsName Its line makes other zones of its kind too. */
export function figuresWording(zone: ZoneTotal, { frameSets }: CaptureOverview, needsName: boolean): Wording {
  const { kind, name, count, totalNs, medianNs, p95Ns, maxNs, perFrameNs, launchedGpuNs } = zone;
  const frames = frameSets.find((set) => set.count > 0)?.count ?? 0;
  const usual =
    medianNs === undefined ? `mean ${formatDuration(totalNs / count)}` : `median ${formatDuration(medianNs)}`;
  const sections = `${formatCount(count, 'section')}, ${usual}`;
  const isRegular = perFrameNs !== undefined && count >= frames * MIN_SHARE_OF_FRAMES;
  const perFrame = Math.round(count / frames);
  const inParts = perFrame > 1 ? ` in ${formatNumber(perFrame)} sections` : '';
  const typical = isRegular ? `${formatDuration(perFrameNs)} per frame${inParts}` : sections;
  const label = needsName ? `${KIND_NAMES[kind]} ${inertText(name)}:` : KIND_NAMES[kind];
  const figures = count === 1 ? [`once, ${formatDuration(totalNs)}`] : [typical, ...figure('worst', maxNs)];
  const launched = launchedGpuNs
    ? [`launches ${formatDuration(launchedGpuNs / count)} of GPU work${count > 1 ? ' each' : ''}`]
    : [];
  return {
    title: `${label} ${[...figures, ...launched].join(' · ')}`,
    tooltip: [
      `${inertText(name)}: ${sections}`,
      ...figure('95th percentile', p95Ns),
      ...figure('total', totalNs),
      ...figure('GPU work launched in all', launchedGpuNs),
    ].join(', '),
  };
}

export function fromCapture({ title, tooltip }: Wording, captureName: string, inTitle: boolean): Wording {
  const origin = `in ${inertText(captureName)}`;
  return { title: inTitle ? `${title} · ${origin}` : title, tooltip: `${tooltip}, ${origin}` };
}

export function findingWording({ severity, check, message }: Finding, captureName: string): Wording {
  return { title: `${ICONS[severity]} ${check} in ${inertText(captureName)}`, tooltip: inertText(message) };
}

const figure = (name: string, ns: number | undefined): string[] =>
  ns === undefined ? [] : [`${name} ${formatDuration(ns)}`];
