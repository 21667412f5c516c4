import type {
  CaptureOverview,
  FrameSetInfo,
  Nanoseconds,
  Submit,
  TimeRange,
  ZoneDetails,
  ZonePlace,
  ZoneRef,
} from '../../server/protocol/capture';
import type { Host } from '../host';
import { type Found, Search } from '../search/search';
import { SlowFrames } from '../slow-frames/slow-frames';
import { Store } from '../store';
import type { Theme } from '../theme';
import { Camera } from './camera';
import { type ChannelStop, stopBeside } from './channel-stops';
import { type ChannelHit, channelHitAt } from './channels';
import { firstView } from './first-view';
import { type Frame, loadStripFrames } from './frames';
import { type DrawnZone, zoneAt } from './hit-test';
import { followHoveredSubmit } from './hovered-submit';
import { type ChannelLane, groupKey, Layout, ROW_HEIGHT, rowTop, trackKey } from './layout';
import { Selector } from './selector';
import { clamp, TimeScale } from './time-range';
import { type Loaded, ViewportLoader } from './viewport-loader';

const DEFAULT_PANE_HEIGHT = 150;

export interface Pointer {
  /** In CSS pixels from the top left corner of the zones' canvas. */
  x: number;
  y: number;
  clientX: number;
  clientY: number;
}

export interface TimelineState {
  /** False until the first view is known. */
  started: boolean;
  view: TimeRange;
  scrollTop: number;
  /** Of the zones' canvas. */
  width: number;
  height: number;
  /** Keys of lanes. */
  collapsed: readonly string[];
  frameSet: number;
  stripFrames: Frame[];
  loaded?: Loaded;
  selection?: ZoneDetails;
  /** The zone whose row is chosen in the statistics. It follows the selection. */
  chosenSite?: number;
  /** Of the GPU zone that the pointer was last on. */
  hoveredSubmit?: ZoneRef & { submit: Submit };
  /** The zones of the open finding, or those that made a frame slow. */
  marked: ZonePlace[];
  markedFor?: 'finding' | 'frame';
  /** The moment of a message. */
  markedNs?: Nanoseconds;
  /** Where the arrow keys have got to in a channel's lane. */
  channelStop?: ChannelStop;
  measured?: TimeRange;
  /** As it stands in the box. */
  searchText: string;
  found?: Found;
  /** For screen readers: what a key just did, if the selection does not tell. */
  announcement?: string;
  /** Absent during a drag. */
  pointer?: Pointer;
  paneHeight: number;
  helpShown: boolean;
  /** Why the last query failed. */
  problem?: string;
}

/** Where the user left off. For what is absent, the timeline chooses as it does for a new tab. */
export interface Restored extends Partial<Pick<TimelineState, 'view' | 'frameSet' | 'collapsed'>> {
  isSelectionInSight?: boolean;
  state?: Partial<TimelineState>;
}

/** A track's header, or a zone on it, and where in the window its menu belongs. */
export interface MenuRequest {
  track: number;
  zone?: DrawnZone;
  clientX: number;
  clientY: number;
}

export interface ViewProps {
  timeline: Timeline;
  theme: Theme;
}

/** All that the page knows of one capture and of how it is being looked at. It draws nothing. */
export class Timeline extends Store<TimelineState> {
  readonly camera = new Camera(this);
  readonly selector = new Selector(this);
  readonly search = new Search(this);
  readonly slowFrames = new SlowFrames(this);
  layout: Layout;
  onContextMenu?: (request: MenuRequest) => void;
  /** Stands in for `isSelectionInSight` while the tracks have no height. */
  private wasSelectionInSight = false;

  constructor(
    readonly host: Host,
    readonly overview: CaptureOverview,
    readonly prefersStillness = () => document.body.classList.contains('vscode-reduce-motion'),
  ) {
    super({
      started: false,
      view: { startNs: overview.startNs, endNs: overview.endNs },
      scrollTop: 0,
      width: 0,
      height: 0,
      collapsed: [],
      frameSet: 0,
      stripFrames: [],
      marked: [],
      searchText: '',
      paneHeight: DEFAULT_PANE_HEIGHT,
      helpShown: false,
    });
    this.layout = new Layout(overview, []);
  }

  get scale(): TimeScale {
    return new TimeScale(this.state.view, this.state.width);
  }

  get frameSet(): FrameSetInfo | undefined {
    return this.overview.frameSets[this.state.frameSet];
  }

  get hovered(): DrawnZone | undefined {
    return this.state.pointer && this.zoneAt(this.state.pointer);
  }

  /** Whether its row is on the screen, wherever in time the view is. */
  get isSelectionInSight(): boolean {
    const { selection, height } = this.state;
    return !!selection && (height > 0 ? this.isInSight(selection) : this.wasSelectionInSight);
  }

  get channelHit(): ChannelHit | undefined {
    const { pointer, loaded, scrollTop } = this.state;
    if (!pointer || pointer.y < 0) return undefined;
    const y = pointer.y + scrollTop;
    const [lane] = this.layout.channelsBetween(y, y);
    const sample = lane && loaded?.channels[lane.channel];
    return lane && sample && channelHitAt(lane, sample, this.scale, pointer.x, y);
  }

  zoneAt({ x, y }: Pointer): DrawnZone | undefined {
    const { loaded, scrollTop } = this.state;
    return loaded && y >= 0 ? zoneAt(loaded.viewport, this.layout, this.scale, x, y + scrollTop) : undefined;
  }

  async start({
    view,
    frameSet,
    collapsed = [],
    isSelectionInSight = false,
    state = {},
  }: Restored): Promise<void> {
    // A program may mark only frames of its own naming, and leave the main set empty.
    const firstRendered = this.overview.frameSets.findIndex((set) => set.medianNs !== undefined);
    await this.showFrameSet(frameSet ?? Math.max(firstRendered, 0));
    this.setCollapsed(collapsed);
    this.camera.moveTo(view ?? firstView(this.state.stripFrames, this.overview.tracks) ?? this.overview);
    this.wasSelectionInSight = isSelectionInSight;
    this.update(state);
    this.keepLoaded();
    this.search.start();
    this.slowFrames.follow();
    followHoveredSubmit(this);
    this.update({ started: true });
  }

  async showFrameSet(frameSet: number): Promise<void> {
    this.update({ frameSet, stripFrames: await loadStripFrames(this.host.queries, this.overview, frameSet) });
  }

  /** Scrolls along, so that a pane that grows never covers the zone that was being looked at. */
  resize(width: number, height: number): void {
    const { selection, marked } = this.state;
    this.wasSelectionInSight = this.isSelectionInSight;
    const watched = this.wasSelectionInSight ? selection : marked.find((zone) => this.isInSight(zone));
    this.update({ width, height });
    if (watched && height > 0 && !this.isInSight(watched, ROW_HEIGHT))
      this.scrollToRow(watched.track, watched.row);
    this.scrollTo(this.state.scrollTop);
  }

  scrollTo(top: number): void {
    this.update({ scrollTop: clamp(top, 0, Math.max(this.layout.height - this.state.height, 0)) });
  }

  setCollapsed(collapsed: readonly string[]): void {
    this.layout = new Layout(this.overview, collapsed);
    this.update({ collapsed });
    this.scrollTo(this.state.scrollTop);
  }

  toggle(key: string): void {
    const { collapsed } = this.state;
    this.setCollapsed(
      collapsed.includes(key) ? collapsed.filter((other) => other !== key) : [...collapsed, key],
    );
    this.revealMembers(key);
  }

  expandAll(): void {
    this.setCollapsed(this.layout.allExpanded);
  }

  collapseAll(): void {
    const lanes = this.layout.lanes.filter((lane) => lane.type !== 'group' && lane.collapsible);
    this.setCollapsed(lanes.map((lane) => lane.key));
  }

  /** Collapses all tracks, or expands them if that is done already. */
  toggleAll(): void {
    if (this.layout.canCollapse) this.collapseAll();
    else this.expandAll();
    this.announce(`All tracks ${this.layout.canCollapse ? 'expanded' : 'collapsed'}`);
  }

  /** Expands and scrolls as far as needed. */
  revealRow(track: number, row: number): void {
    const hiding = [groupKey(this.overview.tracks[track]!.kind), row > 0 && trackKey(track)];
    this.setCollapsed(this.state.collapsed.filter((key) => !hiding.includes(key)));
    this.scrollToRow(track, row);
  }

  select(selection: ZoneDetails, measured?: TimeRange): void {
    this.update({ selection, chosenSite: selection.siteId, measured });
  }

  /** Replaces the marks. */
  mark(zones: ZoneRef[], markedFor: TimelineState['markedFor']): void {
    this.update({ markedFor });
    this.selector.mark(zones);
  }

  /** Selects a zone that may be anywhere, and frames it. */
  reveal(zone: ZoneRef): void {
    this.selector.frame(zone);
  }

  /** Draws a line at this moment, and pans to it if it is out of sight. */
  showTime(timeNs: Nanoseconds): void {
    this.update({ markedNs: timeNs });
    this.camera.reveal({ startNs: timeNs, endNs: timeNs });
  }

  stepAlong(lane: ChannelLane, step: -1 | 1): void {
    const { loaded, channelStop: from } = this.state;
    const sample = loaded?.channels[lane.channel];
    const channelStop = sample && stopBeside(lane, sample, this.camera.destination, from, step);
    if (!channelStop) return;
    this.update({ channelStop });
    this.showTime(channelStop.timeNs);
  }

  announce(announcement: string): void {
    this.update({ announcement });
  }

  /** Lets `work` run on, and tells the user if it fails. */
  attempt(work: Promise<void>): void {
    work.catch((error: unknown) => this.report(error));
  }

  report(error: unknown): void {
    this.update({ problem: (error as Error).message });
  }

  /** The groups at the bottom would otherwise open out of sight. */
  private revealMembers(key: string): void {
    const { lanes, height } = this.layout;
    const group = lanes.find((lane) => lane.key === key);
    if (group?.type !== 'group' || group.collapsed) return;
    const bottom = lanes.find((lane) => lane.type === 'group' && lane.top > group.top)?.top ?? height;
    this.scrollTo(Math.max(this.state.scrollTop, Math.min(bottom - this.state.height, group.top)));
  }

  /** Nothing for a row that a collapsed track or heading hides. */
  private topOf(track: number, row: number): number | undefined {
    const lane = this.layout.laneOf(track);
    return lane && row < lane.rowCount ? rowTop(lane, row) : undefined;
  }

  /** Whether at least this many pixels of the zone's row are on the screen. */
  private isInSight({ track, row }: ZonePlace, pixels = 1): boolean {
    const { scrollTop, height } = this.state;
    const top = this.topOf(track, row);
    if (top === undefined) return false;
    return Math.min(top + ROW_HEIGHT, scrollTop + height) - Math.max(top, scrollTop) >= pixels;
  }

  /** As little as leaves a row's room above it and below. */
  private scrollToRow(track: number, row: number): void {
    const { scrollTop, height } = this.state;
    const top = this.topOf(track, row);
    if (top !== undefined) this.scrollTo(clamp(scrollTop, top + 2 * ROW_HEIGHT - height, top - ROW_HEIGHT));
  }

  private keepLoaded(): void {
    const loader = new ViewportLoader(this.host.queries, (loaded) =>
      this.updateByNextFrame({ loaded, problem: undefined }),
    );
    this.subscribe(() => {
      const { width, height, scrollTop, frameSet, found } = this.state;
      if (width <= 0) return;
      const { scale, layout } = this;
      // Without a match there is nothing to set off, and the timeline stays readable.
      const search = found?.total ? found.text : undefined;
      this.attempt(
        loader.show({ scale, layout, scrollTop, height, frameSet: this.frameSet && frameSet, search }),
      );
    });
  }
}
