import type { Nanoseconds, ZoneKind, ZoneRole, ZoneTotal } from '../../../protocol/capture';
import type { Finding } from '../../../protocol/findings';
import type { GpuIdle } from '../../../protocol/gpu-idle';
import type { ExplainedLimit, WaitSite } from '../../../protocol/limit';
import { frameModelOf } from '../../frames/frame-model';
import { frameStatistics, leadingFrameSet, type FrameStatistics } from '../../frames/frame-sets';
import type { Trace } from '../../model/trace';
import { gpuIdleOf } from '../gpu-work/gpu-idle';
import { launchedBySite } from '../gpu-work/launches';
import { isLeftOut } from '../names/declutter';
import { explainedLimitOf } from '../slow-frames/limit-wording';
import type { PerFrame } from './frame-totals';
import { selfTimeBySite } from './self-time';
import { Statistics, type Spread, type TrackShare } from './statistics';

/** The JSON of `gpu-zones summary`, which scripts rely on. */
export interface Summary {
  format: string;
  program?: string;
  durationNs: Nanoseconds;
  tracks: { name: string; kind: ZoneKind; zones: number }[];
  frames: FrameStatistics | null;
  limit: ExplainedLimit | null;
  gpuIdle: GpuIdle[];
  /** The greatest total first. */
  zones: ZoneSummary[];
  /** The most severe first. */
  findings: Finding[];
  /** How far the file's times can be trusted. */
  remarks: string[];
  /** What the reader passed over. */
  skipped: { what: string; count: number }[];
}

export interface ZoneSummary extends Record<keyof Spread, Nanoseconds | null>, Partial<PerFrame> {
  name: string;
  kind: ZoneKind;
  role?: ZoneRole;
  file?: string;
  line?: number;
  tracks: TrackShare[];
  count: number;
  totalNs: Nanoseconds;
  selfNs: Nanoseconds | null;
  excluded: number;
  launchedGpuNs?: Nanoseconds;
}

const NO_SPREAD = { minNs: null, medianNs: null, p95Ns: null, maxNs: null };

const LISTED_GAPS = 5;

/** @param wantsLimit False for a table of zones, which has no place for it or for idle gaps. */
export function summarise(trace: Trace, findings: Finding[] = [], wantsLimit = true): Summary {
  const statistics = new Statistics(trace);
  const selfTimes = selfTimeBySite(trace);
  const launched = launchedBySite(trace);
  const zones = trace.sites.map(({ name, kind, role, file, line }, site): ZoneSummary => {
    const { tracks, count, totalNs, excluded, spread = NO_SPREAD, perFrame } = statistics.of(site);
    const selfNs = selfTimes[site]!;
    const launchedGpuNs = kind === 'cpu' ? launched?.[site] : undefined;
    return {
      name,
      kind,
      role,
      file,
      line,
      tracks,
      count,
      totalNs,
      selfNs,
      ...spread,
      excluded,
      ...perFrame,
      launchedGpuNs,
    };
  });
  const frameSet = leadingFrameSet(trace);
  return {
    format: trace.format,
    program: trace.program,
    durationNs: trace.endNs - trace.startNs,
    tracks: trace.tracks
      .filter((track) => !isLeftOut(track))
      .map((track) => ({ name: track.name, kind: track.kind, zones: track.zones.length })),
    frames: (frameSet && frameStatistics(frameSet)) ?? null,
    limit: frameSet && wantsLimit ? withoutSection(explainedLimitOf(frameModelOf(trace, frameSet))) : null,
    gpuIdle: wantsLimit ? gpuIdleOf(trace, LISTED_GAPS).map(withoutSections) : [],
    zones: [...zones, ...(trace.totals ?? []).map(summariseTotal)].sort((a, b) => b.totalNs - a.totalNs),
    findings,
    ...readersNotes(trace),
  };
}

/** Only the timeline has a use for a section's index. */
export const withoutSection = <Each extends { wait?: WaitSite }>(each: Each): Each => ({
  ...each,
  wait: each.wait && { ...each.wait, section: undefined },
});

const withoutSections = (idle: GpuIdle): GpuIdle => ({
  ...idle,
  gaps: idle.gaps.map(({ next, cpu, ...gap }) => ({
    ...gap,
    next: { ...next, section: undefined },
    cpu: cpu && { ...cpu, section: undefined },
  })),
});

export function readersNotes({ notes }: Trace): Pick<Summary, 'remarks' | 'skipped'> {
  return { remarks: notes.remarks, skipped: [...notes.skipped].map(([what, count]) => ({ what, count })) };
}

function summariseTotal(total: ZoneTotal): ZoneSummary {
  const { name, kind, count, totalNs, selfNs = null, minNs = null, medianNs = null, maxNs = null } = total;
  return { name, kind, tracks: [], count, totalNs, selfNs, minNs, medianNs, p95Ns: null, maxNs, excluded: 0 };
}
