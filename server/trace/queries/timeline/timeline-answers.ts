import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type {
  Direction,
  Frames,
  FramesRequest,
  FrameStepRequest,
  NamedZone,
  Nanoseconds,
  NumberedFrame,
  Submit,
  Viewport,
  ViewportRequest,
  ZoneDetails,
  ZonePlace,
  ZoneRef,
} from '../../../protocol/capture';
import type {
  ChannelSamples,
  ChannelsRequest,
  MessagePage,
  MessagesRequest,
} from '../../../protocol/channels';
import type { CaptureContents } from '../../../protocol/overview';
import { type PackedViewport, packViewport } from '../../../protocol/packed-viewport';
import type { MatchRequest, SearchRequest, SearchResult, TimelineQueries } from '../../../protocol/queries';
import type { ZoneOrigin } from '../../../protocol/source-link';
import { FrameFinder, frameStatistics, leadingFrameSet } from '../../frames/frame-sets';
import { likelyFrameZone } from '../../frames/likely-frame-zone';
import { frameTimeOf } from '../../frames/membership';
import { extentOf, lengthOf, spanOf } from '../../frames/spans';
import { NONE, type Trace, type Track, ZERO_NS, type Zones } from '../../model/trace';
import { childrenOf } from '../../model/tree';
import { type Channel, channelsOf, extentOfChannels, sampleChannels } from '../channels';
import { MessageList } from '../channels/messages';
import { callersOf, launchedBy } from '../gpu-work/launches';
import { RecentSearches } from '../search/matches';
import { selfTime } from '../statistics/self-time';
import { statisticsOf } from '../statistics/statistics';
import { shortName } from '../table-rows';
import { sectionsInFrame, frameBeside, FrameStrip } from './frames';
import { TrackLayout } from './track-layout';
import { viewport } from './viewport';

const MOST_SECTIONS = 2000;

/** Answers the timeline's questions about one trace. */
export class TimelineAnswers implements TimelineQueries {
  private readonly layouts: TrackLayout[];
  private readonly strips: FrameStrip[];
  private readonly messageList: MessageList;
  private readonly channelList: Channel[];
  private readonly searches: RecentSearches;

  constructor(private readonly trace: Trace) {
    this.layouts = trace.tracks.map(
      ({ zones, isWellNested, suspects }) => new TrackLayout(zones, isWellNested && suspects.length === 0),
    );
    this.strips = trace.frameSets.map((set) => new FrameStrip(set));
    this.messageList = new MessageList(trace);
    this.channelList = channelsOf(trace, this.messageList);
    this.searches = new RecentSearches(trace, this.layouts);
  }

  /** Builds the indexes that a large capture's wide views use. Until then those are only slower. */
  *prepare(): Generator<void> {
    for (const { rows } of this.layouts) yield* rows.prepare();
  }

  overview(): CaptureContents {
    const { format, program } = this.trace;
    const tracks = this.trace.tracks.map(
      ({ name, kind, detail, process, isRecordingSpan, zones }, track) => ({
        name,
        kind,
        detail,
        process,
        isRecordingSpan: isRecordingSpan && zones.length === 0,
        busyNs: busyTimeOf(zones),
        rowCount: this.layouts[track]!.rowCount,
        zoneCount: zones.length,
        ...extentOf(zones),
      }),
    );
    const frameSets = this.trace.frameSets.map((set) => {
      const { count = 0, medianNs } = frameStatistics(set) ?? {};
      return { name: set.name, count, medianNs };
    });
    const channels = this.channelList.map(({ info }) => info);
    return {
      format,
      program,
      ...this.extents(),
      tracks,
      frameSets,
      likelyFrameZone: leadingFrameSet(this.trace) ? undefined : likelyFrameZone(this.trace),
      messageCount: this.messageList.order.length,
      channels,
    };
  }

  packedViewport(request: ViewportRequest): PackedViewport {
    return packViewport(this.viewport(request));
  }

  viewport(request: ViewportRequest): Viewport {
    const matches = request.search ? this.searches.matchesOf(request.search) : undefined;
    return viewport(this.trace, this.layouts, request, matches);
  }

  search({ text, zone }: SearchRequest): SearchResult {
    if (zone) this.trackOf(zone);
    const matches = this.searches.matchesOf(text);
    const result: SearchResult = { total: 0, counts: {}, position: zone && matches.positionOf(zone) };
    for (const [track, { zoneCount }] of matches.byTrack) {
      result.counts[track] = zoneCount;
      result.total += zoneCount;
    }
    return result;
  }

  nextMatch({ text, from, step }: MatchRequest): ZoneRef | null {
    if (typeof from !== 'number') this.trackOf(from);
    return this.searches.matchesOf(text).beside(from, step) ?? null;
  }

  frames(request: FramesRequest): Frames {
    const strip = this.strips[request.set];
    if (!strip) throw new RangeError('The capture has no such set of frames.');
    return strip.sample(request);
  }

  frameBeside(request: FrameStepRequest): NumberedFrame | null {
    const set = this.trace.frameSets[request.set];
    return set ? frameBeside(set, request) : null;
  }

  zone({ track: trackId, zone }: ZoneRef): ZoneDetails {
    const { sites, strings, details, threads } = this.trace;
    const track = this.trackOf({ track: trackId, zone });
    const { zones } = track;
    const siteId = zones.site[zone]!;
    const site = sites[siteId]!;
    const detail = zones.detail[zone]!;
    const { count, totalNs, spread } = statisticsOf(this.trace).of(siteId);
    return {
      ...this.place({ track: trackId, zone }),
      siteId,
      site,
      label: strings[details.name[detail]!] || site.name,
      text: strings[details.text[detail]!] || this.trace.lazyText?.(detail) || undefined,
      selfNs: this.trace.sites[zones.site[zone]!]!.role ? 0 : selfTime(zones, zone),
      flags: zones.flags[zone]!,
      ...this.inFrame(track, zone),
      submit: this.submit({ track: trackId, zone }) ?? undefined,
      ...this.launches({ track: trackId, zone }),
      endThread: threads[track.endThreads.get(zone) ?? NONE]?.name,
      statistics: spread && { count, totalNs, medianNs: spread.medianNs, maxNs: spread.maxNs },
    };
  }

  neighbour(request: ZoneRef & { direction: Direction }): ZoneDetails | null {
    const zone = this.step(request, request.direction) ?? NONE;
    return zone === NONE ? null : this.zone({ track: request.track, zone });
  }

  origin(ref: ZoneRef): ZoneOrigin {
    const origin = this.plainOrigin(ref);
    const source = origin.file === undefined ? undefined : this.trace.sources.get(origin.file);
    const callers = origin.kind === 'gpu' && origin.line === undefined ? callersOf(this.trace, ref) : [];
    return {
      ...origin,
      embeddedSource: source && legacyHookDecode(source),
      callers: callers.length > 0 ? callers.map((caller) => this.plainOrigin(caller)) : undefined,
    };
  }

  submit(ref: ZoneRef): Submit | null {
    const { submits } = this.trackOf(ref);
    if (!submits || Number.isNaN(submits.start[ref.zone])) return null;
    const startNs = submits.start[ref.zone]!;
    const thread = submits.thread[ref.zone]!;
    const track = this.trace.tracks.findIndex((found) => found.kind === 'cpu' && found.thread === thread);
    const place = track === NONE ? undefined : { track, row: this.layouts[track]!.deepestRowAt(startNs) };
    return { startNs, thread: this.trace.threads[thread]?.name, place };
  }

  channels(request: ChannelsRequest): ChannelSamples {
    return sampleChannels(this.channelList, request);
  }

  places(zones: ZoneRef[]): ZonePlace[] {
    return zones.map((zone) => this.place(zone));
  }

  messages(request: MessagesRequest): MessagePage {
    return this.messageList.page(request);
  }

  private place({ track, zone }: ZoneRef): ZonePlace {
    const { start, end } = this.trackOf({ track, zone }).zones;
    return { track, zone, row: this.layouts[track]!.rowOf[zone]!, startNs: start[zone]!, endNs: end[zone]! };
  }

  private plainOrigin(ref: ZoneRef): ZoneOrigin {
    const site = this.trace.sites[this.trackOf(ref).zones.site[ref.zone]!]!;
    return { name: site.name, kind: site.kind, function: site.function, file: site.file, line: site.line };
  }

  private launches(ref: ZoneRef): Pick<ZoneDetails, 'callers' | 'launched'> {
    const { trace } = this;
    const named = (each: ZoneRef): NamedZone => ({
      ...this.place(each),
      name: shortName(this.plainOrigin(each).name),
    });
    if (this.trackOf(ref).kind === 'gpu') {
      const callers = callersOf(trace, ref).map(named);
      return callers.length > 0 ? { callers } : {};
    }
    const { zones, totalNs } = launchedBy(trace, ref);
    const longest = zones
      .sort((a, b) => lengthOf(spanOf(trace, b)) - lengthOf(spanOf(trace, a)))
      .slice(0, MOST_SECTIONS);
    return zones.length > 0 ? { launched: { count: zones.length, totalNs, zones: longest.map(named) } } : {};
  }

  private extents(): Pick<CaptureContents, 'startNs' | 'endNs' | 'reach'> {
    const { trace } = this;
    const ofChannels = extentOfChannels(trace) ?? trace;
    const hasOnlyChannels = !leadingFrameSet(trace) && trace.tracks.every(({ zones }) => zones.length === 0);
    const { startNs, endNs } = hasOnlyChannels ? ofChannels : trace;
    const reach = {
      startNs: Math.min(startNs, ofChannels.startNs),
      endNs: Math.max(endNs, ofChannels.endNs),
    };
    return { startNs, endNs, reach };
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

  private inFrame(track: Track, zone: number): Pick<ZoneDetails, 'frame' | 'sections'> {
    const set = leadingFrameSet(this.trace);
    const frame = set ? new FrameFinder(set.frames).at(frameTimeOf(track, zone)) : NONE;
    if (!set || frame === NONE) return {};
    const { zones, totalNs } = sectionsInFrame(this.trace, track.zones.site[zone]!, set, frame);
    const several = zones.length > 1 && !track.zones.flags[zone];
    return {
      frame: set.firstNumber + frame,
      sections: several
        ? { count: zones.length, totalNs, zones: this.places(zones.slice(0, MOST_SECTIONS)) }
        : undefined,
    };
  }

  /** A page can ask for a zone that it remembers from before the file was written again. */
  private trackOf(ref: ZoneRef): Track {
    const track = this.trace.tracks[ref.track];
    if (track?.zones.site[ref.zone] === undefined) throw new RangeError('The capture has no such zone.');
    return track;
  }
}

/** The total time of the outermost zones that can be trusted. */
function busyTimeOf({ start, end, parent, flags, length }: Zones): Nanoseconds {
  let busyNs = ZERO_NS;
  for (let zone = 0; zone < length; zone++) {
    const isOutermost = parent[zone] === NONE || flags[parent[zone]!] !== 0;
    if (isOutermost && flags[zone] === 0) busyNs += end[zone]! - start[zone]!;
  }
  return busyNs;
}
