import type { Nanoseconds, ZoneKind } from '../../protocol/capture';
import type { Trace } from '../model/trace';
import type { PerFrame } from './frame-totals';
import { frameStatistics, leadingFrameSet, type FrameStatistics } from './frames';
import { selfTimeBySite } from './self-time';
import { Statistics, type Spread, type TrackShare } from './statistics';

/** The JSON of `gpu-zones summary`, which scripts rely on. */
export interface Summary {
  format: string;
  program?: string;
  durationNs: Nanoseconds;
  tracks: { name: string; kind: ZoneKind; zones: number }[];
  frames: FrameStatistics | null;
  /** The greatest total first. */
  zones: ZoneSummary[];
  findings: never[];
}

export interface ZoneSummary extends Record<keyof Spread, Nanoseconds | null>, Partial<PerFrame> {
  name: string;
  kind: ZoneKind;
  file?: string;
  line?: number;
  tracks: TrackShare[];
  count: number;
  totalNs: Nanoseconds;
  selfNs: Nanoseconds;
  excluded: number;
}

const NO_SPREAD = { minNs: null, medianNs: null, p95Ns: null, maxNs: null };

export function summarise(trace: Trace): Summary {
  const statistics = new Statistics(trace);
  const selfTimes = selfTimeBySite(trace);
  const zones = trace.sites.map(({ name, kind, file, line }, site): ZoneSummary => {
    const { tracks, count, totalNs, excluded, spread = NO_SPREAD, perFrame } = statistics.of(site);
    const selfNs = selfTimes[site]!;
    return { name, kind, file, line, tracks, count, totalNs, selfNs, ...spread, excluded, ...perFrame };
  });
  const frameSet = leadingFrameSet(trace);
  return {
    format: trace.format,
    program: trace.program,
    durationNs: trace.endNs - trace.startNs,
    tracks: trace.tracks.map((track) => ({ name: track.name, kind: track.kind, zones: track.zones.length })),
    frames: (frameSet && frameStatistics(frameSet)) ?? null,
    zones: zones.sort((a, b) => b.totalNs - a.totalNs),
    findings: [],
  };
}
