import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type {
  CaptureOverview,
  CaptureQueries,
  Direction,
  Frames,
  FramesRequest,
  Viewport,
  ViewportRequest,
  ZoneDetails,
  ZoneRef,
} from '../../protocol/capture';
import type { ZoneOrigin } from '../../protocol/source-link';
import { NONE, type Trace, type Track } from '../model/trace';
import { extentOf } from './extent';
import { FrameFinder, frameStatistics, FrameStrip, frameTimes, leadingFrameSet } from './frames';
import { selfTime } from './self-time';
import { Statistics } from './statistics';
import { TrackLayout } from './track-layout';
import { childrenOf } from './tree';
import { viewport } from './viewport';

/** Answers the panel's questions about one trace. */
export class TraceQueries implements CaptureQueries {
  private readonly layouts: TrackLayout[];
  private readonly strips: FrameStrip[];
  /** Not needed until a zone is selected. */
  private statistics?: Statistics;

  constructor(private readonly trace: Trace) {
    this.layouts = trace.tracks.map(({ zones }) => new TrackLayout(zones));
    this.strips = trace.frameSets.map((set) => new FrameStrip(set));
  }

  overview(): CaptureOverview {
    const { format, program, startNs, endNs } = this.trace;
    const tracks = this.trace.tracks.map(({ name, kind, detail, zones }, track) => ({
      name,
      kind,
      detail,
      rowCount: this.layouts[track]!.rowCount,
      zoneCount: zones.length,
      ...extentOf(zones),
    }));
    const frameSets = this.trace.frameSets.map((set) => {
      const { count = 0, medianNs } = frameStatistics(set) ?? {};
      return { name: set.name, count, medianNs };
    });
    return { format, program, startNs, endNs, tracks, frameSets };
  }

  viewport(request: ViewportRequest): Viewport {
    return viewport(this.trace, this.layouts, request);
  }

  frames(request: FramesRequest): Frames {
    const strip = this.strips[request.set];
    if (!strip) throw new RangeError('The capture has no such set of frames.');
    return strip.sample(request);
  }

  zone({ track: trackId, zone }: ZoneRef): ZoneDetails {
    const { sites, strings, details, threads } = this.trace;
    const track = this.trackOf({ track: trackId, zone });
    const { zones, submits } = track;
    const siteId = zones.site[zone]!;
    const site = sites[siteId]!;
    const detail = zones.detail[zone]!;
    const { count, totalNs, spread } = (this.statistics ??= new Statistics(this.trace)).of(siteId);
    return {
      track: trackId,
      zone,
      row: this.layouts[trackId]!.rowOf[zone]!,
      siteId,
      site,
      label: strings[details.name[detail]!] || site.name,
      text: strings[details.text[detail]!] || undefined,
      startNs: zones.start[zone]!,
      endNs: zones.end[zone]!,
      selfNs: selfTime(zones, zone),
      flags: zones.flags[zone]!,
      frame: this.frameNumber(track, zone),
      submit: submits && { startNs: submits.start[zone]!, thread: threads[submits.thread[zone]!]?.name },
      statistics: spread && { count, totalNs, medianNs: spread.medianNs, maxNs: spread.maxNs },
    };
  }

  neighbour(request: ZoneRef & { direction: Direction }): ZoneDetails | null {
    const zone = this.step(request, request.direction) ?? NONE;
    return zone === NONE ? null : this.zone({ track: request.track, zone });
  }

  origin(ref: ZoneRef): ZoneOrigin {
    const site = this.trace.sites[this.trackOf(ref).zones.site[ref.zone]!]!;
    const { name, file, line } = site;
    const source = file === undefined ? undefined : this.trace.sources.get(file);
    return { name, function: site.function, file, line, embeddedSource: source && legacyHookDecode(source) };
  }

  private step(from: ZoneRef, direction: Direction): number | undefined {
    const { zones } = this.trackOf(from);
    switch (direction) {
      case 'previous':
        return this.layouts[from.track]!.beside(from.zone, -1);
      case 'next':
        return this.layouts[from.track]!.beside(from.zone, 1);
      case 'parent':
        return zones.parent[from.zone];
      case 'child':
        return childrenOf(zones, from.zone)[0];
    }
  }

  private frameNumber(track: Track, zone: number): number | undefined {
    const set = leadingFrameSet(this.trace);
    if (!set) return undefined;
    const frame = new FrameFinder(set.frames).at(frameTimes(track)[zone]!);
    return frame === NONE ? undefined : set.firstNumber + frame;
  }

  /** A page can ask for a zone that it remembers from before the file was written again. */
  private trackOf(ref: ZoneRef): Track {
    const track = this.trace.tracks[ref.track];
    if (track?.zones.site[ref.zone] === undefined) throw new RangeError('The capture has no such zone.');
    return track;
  }
}
