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
import { Bookmarks } from '../bookmarks/bookmarks';
import type { Host } from '../host';
import { type Found, Search } from '../search/search';
import { SlowFrames } from '../slow-frames/slow-frames';
import { Store } from '../store';
import type { Theme } from '../theme';
import { Arranger } from './arranger';
import { Camera } from './camera';
import { type ChannelStop, stopBeside } from './channel-stops';
import { type ChannelHit, channelHitAt } from './channels';
import { firstView } from './first-view';
import { type Frame, loadStripFrames } from './frames';
import { type DrawnZone, zoneAt } from './hit-test';
import { followHoveredSubmit } from './hovered-submit';
import { namesOf, trackKey } from './lane-names';
import { type ChannelLane, groupKey, type Lane, Layout, ROW_HEIGHT, rowTop } from './layout';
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
  /** Hidden or merged tracks that have a lane for now, because something led to a zone of theirs. */
  revealed: readonly number[];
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
  isTrackListShown?: boolean;
  /** Why the last query failed. */
  problem?: string;
}

/** Where the user left off. For what is absent, the timeline chooses as it does for a new tab. */
export interface Restored extends Partial<Pick<TimelineState, 'view' | 'frameSet' | 'collapsed'>> {
  isNewRun?: boolean;
  isSelectionInSight?: boolean;
  state?: Partial<TimelineState>;
}

/** A lane's header, or a zone or a moment, and where in the window its menu belongs. */
export interface MenuRequest {
  lane?: Lane;
  zone?: DrawnZone;
  timeNs?: Nanoseconds;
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
  readonly arranger = new Arranger(this);
  readonly bookmarks = new Bookmarks(this);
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
      revealed: [],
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
    collapsed,
    isNewRun = false,
    isSelectionInSight = false,
    state = {},
  }: Restored): Promise<void> {
    // A program may mark only frames of its own naming, and leave the main set empty.
    const firstRendered = this.overview.frameSets.findIndex((set) => set.medianNs !== undefined);
    await this.showFrameSet(frameSet ?? Math.max(firstRendered, 0));
    const opening = firstView(this.state.stripFrames, this.overview.tracks) ?? this.overview;
    this.arranger.start(opening);
    const arranged = !collapsed || isNewRun ? this.arranger.collapsed : [];
    this.setCollapsed([...new Set([...(collapsed ?? []), ...arranged])]);
    this.camera.moveTo(view ?? opening);
    if (isSelectionInSight && state.selection) this.revealRow(state.selection.track, state.selection.row);
    this.wasSelectionInSight = isSelectionInSight;
    this.update(state);
    this.keepLoaded();
    this.search.start();
    this.slowFrames.follow();
    followHoveredSubmit(this);
    this.update({ started: true });
  }

  /** Keeps up with the arrangement and the bookmarks, whichever tab changes them. Returns how to stop. */
  followNotes(): () => void {
    let seen = this.host.state.arrangement;
    const stopBookmarks = this.bookmarks.follow();
    const stopArrangement = this.host.subscribe(() => {
      if (seen === this.host.state.arrangement) return;
      seen = this.host.state.arrangement;
      this.layOut({});
    });
    return () => [stopBookmarks, stopArrangement].forEach((stop) => stop());
  }

  async showFrameSet(frameSet: number): Promise<void> {
    this.update({ frameSet, stripFrames: await loadStripFrames(this.host.queries, this.overview, frameSet) });
  }

  /** Scrolls along, so that a pane that grows never covers the zone that was being looked at. */
  resize(width: number, height: number): void {
    const { selection, marked } = this.state;
    this.wasSelectionInSight = this.isSelectionInSight;
    const watched = this.wasSelectionInSight ? selection : marked.find((zone) => this.isInSight(zone));
    this.layout.holdPinned(this.state.scrollTop, height);
    this.update({ width, height });
    if (watched && height > 0 && !this.isInSight(watched, ROW_HEIGHT))
      this.scrollToRow(watched.track, watched.row);
    this.scrollTo(this.state.scrollTop);
  }

  scrollTo(top: number): void {
    const scrollTop = clamp(top, 0, Math.max(this.layout.height - this.state.height, 0));
    this.layout.holdPinned(scrollTop, this.state.height);
    this.update({ scrollTop });
  }

  /** Brings its name into sight. */
  scrollToLane(key: string): void {
    const lane = this.layout.lanes.find((each) => each.key === key);
    if (lane) this.scrollToLine(lane, lane.top);
  }

  setCollapsed(collapsed: readonly string[]): void {
    this.layOut({ collapsed });
  }

  setRevealed(revealed: readonly number[]): void {
    if (revealed.length + this.state.revealed.length > 0) this.layOut({ revealed });
  }

  toggle(key: string): void {
    const { collapsed } = this.state;
    this.arranger.collapse(
      collapsed.includes(key) ? collapsed.filter((other) => other !== key) : [...collapsed, key],
    );
    this.revealMembers(key);
  }

  toggleLane(lane: Lane): void {
    if (!lane.collapsible) return;
    this.toggle(lane.key);
    this.announce(`${lane.title} ${lane.collapsed ? 'expanded' : 'collapsed'}`);
  }

  expandAll(): void {
    this.arranger.collapse(this.layout.allExpanded);
  }

  collapseAll(): void {
    const lanes = this.layout.lanes.filter((lane) => lane.type !== 'group' && lane.collapsible);
    this.arranger.collapse(lanes.map((lane) => lane.key));
  }

  /** Collapses all tracks, or expands them if that is done already. */
  toggleAll(): void {
    if (this.layout.canCollapse) this.collapseAll();
    else this.expandAll();
    this.announce(`All tracks ${this.layout.canCollapse ? 'expanded' : 'collapsed'}`);
  }

  /** Expands, shows and scrolls as far as needed. The arrangement that is kept stays as it is. */
  revealRow(track: number, row: number): void {
    if (this.topOf(track, row) === undefined) {
      const named = namesOf(this.overview).tracks.find((each) => each.track === track);
      const headings = [groupKey(this.overview.tracks[track]!.kind), named?.process?.name];
      const hiding = [row > 0 && trackKey(track), ...(this.layout.laneOf(track) ? [] : headings)];
      this.setCollapsed(this.state.collapsed.filter((key) => !hiding.includes(key)));
      if (this.topOf(track, row) === undefined) this.setRevealed([track]);
    }
    this.scrollToRow(track, row);
  }

  /** Gives those of these zones' tracks that are hidden a lane for now. */
  revealTracks(zones: ZoneRef[]): void {
    const hidden = new Set(this.layout.outline.hidden.map(({ key }) => key));
    const tracks = zones.map(({ track }) => track).filter((track) => hidden.has(trackKey(track)));
    if (tracks.length > 0) this.setRevealed(tracks);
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
    const { lanes, height, heldHeight } = this.layout;
    const group = lanes.find((lane) => lane.key === key);
    if (group?.type !== 'group' || group.collapsed) return;
    const bottom = lanes.find((lane) => lane.type === 'group' && lane.top > group.top)?.top ?? height;
    this.scrollTo(
      Math.max(this.state.scrollTop, Math.min(bottom - this.state.height, group.top - heldHeight)),
    );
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
    const from = scrollTop + (this.layout.laneOf(track)!.isPinned ? 0 : this.layout.heldHeight);
    return Math.min(top + ROW_HEIGHT, scrollTop + height) - Math.max(top, from) >= pixels;
  }

  private scrollToRow(track: number, row: number): void {
    const top = this.topOf(track, row);
    if (top !== undefined) this.scrollToLine(this.layout.laneOf(track)!, top);
  }

  /** As little as leaves a row's room above it and below. */
  private scrollToLine({ isPinned }: Lane, top: number): void {
    const { scrollTop, height } = this.state;
    const { heldHeight } = this.layout;
    if (isPinned && heldHeight > 0) return;
    this.scrollTo(clamp(scrollTop, top + 2 * ROW_HEIGHT - height, top - ROW_HEIGHT - heldHeight));
  }

  private layOut(change: Partial<Pick<TimelineState, 'collapsed' | 'revealed'>>): void {
    const { collapsed, revealed, scrollTop } = { ...this.state, ...change };
    this.layout = new Layout(this.overview, collapsed, this.arranger.arrangement, revealed);
    this.update(change);
    this.scrollTo(scrollTop);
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
