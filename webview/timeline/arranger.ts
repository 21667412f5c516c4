import { type Arrangement, isUnarranged, UNARRANGED } from '../../server/protocol/arrangement';
import { formatCount } from '../format';
import { flagsFor, type Named, type NamedTrack, namesOf } from './lane-names';
import { isHeading, type Lane } from './layout';
import type { Scroller } from './scroller';
import type { TimelineStore } from './timeline-store';

/** Pins, hides, merges, moves and collapses lanes for the user. Each change is kept for the program's next capture. */
export class Arranger {
  constructor(
    private readonly store: TimelineStore,
    private readonly scroller: Scroller,
  ) {}

  get canReset(): boolean {
    return !isUnarranged(this.chosen);
  }

  /** The keys of the lanes that the arrangement has collapsed. */
  get collapsed(): string[] {
    const keys = new Map(namesOf(this.store.overview).tracks.map(({ name, key }) => [name, key]));
    return Object.entries(this.scroller.arrangement.collapsed).flatMap(
      ([name, isListed]) => (isListed ? (isHeading(name) ? name : keys.get(name)) : undefined) ?? [],
    );
  }

  private get chosen(): Arrangement {
    return this.store.host.state.arrangement;
  }

  toggle(key: string): void {
    const { collapsed } = this.store.state;
    this.collapse(collapsed.includes(key) ? collapsed.filter((other) => other !== key) : [...collapsed, key]);
    this.scroller.revealMembers(key);
  }

  toggleLane(lane: Lane): void {
    if (!lane.collapsible) return;
    this.toggle(lane.key);
    this.store.announce(`${lane.title} ${lane.collapsed ? 'expanded' : 'collapsed'}`);
  }

  expandAll(): void {
    this.collapse(this.scroller.layout.allExpanded);
  }

  collapseAll(): void {
    const lanes = this.scroller.layout.lanes.filter((lane) => lane.type !== 'group' && lane.collapsible);
    this.collapse(lanes.map((lane) => lane.key));
  }

  /** Collapses all tracks, or expands them if that is done already. */
  toggleAll(): void {
    if (this.scroller.layout.canCollapse) this.collapseAll();
    else this.expandAll();
    this.store.announce(`All tracks ${this.scroller.layout.canCollapse ? 'expanded' : 'collapsed'}`);
  }

  isPinned({ name }: Named): boolean {
    return this.chosen.pinned.includes(name);
  }

  togglePin(lane: Lane): void {
    if (lane.type === 'group') return;
    const { pinned, hidden, merged } = this.chosen;
    const wasPinned = this.isPinned(lane);
    this.change(
      wasPinned
        ? { pinned: pinned.filter((name) => name !== lane.name) }
        : {
            pinned: [...pinned, lane.name],
            // The next capture might open with it hidden, or with its threads apart.
            hidden: { ...hidden, ...flagsFor(contentsOf(lane), false) },
            merged: lane.type === 'pool' ? { ...merged, [lane.name]: true } : merged,
          },
    );
    this.store.announce(`${lane.title} ${wasPinned ? 'unpinned' : 'pinned'}`);
  }

  /** Hiding a heading hides all its tracks. */
  hide(lane: Lane): void {
    this.setHidden(contentsOf(lane), true);
    this.store.announce(`${lane.title} hidden. Shift+H lists all tracks.`);
  }

  setHidden(lanes: Named[], isHidden: boolean): void {
    const changes = flagsFor(lanes, isHidden);
    this.store.update({ revealed: [] });
    this.change({
      hidden: { ...this.chosen.hidden, ...changes },
      pinned: this.chosen.pinned.filter((name) => !changes[name]),
    });
  }

  /** The threads that this lane has merged or can merge. Empty if it is alone of its kind. */
  poolOf(lane: Lane): NamedTrack[] {
    if (lane.type !== 'zones' && lane.type !== 'pool') return [];
    const name = lane.type === 'pool' ? lane.name : lane.pool;
    const members = namesOf(this.store.overview).tracks.filter(({ pool }) => pool === name);
    return members.length > 1 ? members : [];
  }

  toggleMerge(lane: Lane): void {
    const members = this.poolOf(lane);
    if (!members[0]) return;
    const merges = lane.type !== 'pool';
    const { hidden, merged, pinned } = this.chosen;
    const changes = flagsFor(members, merges);
    this.store.update({ revealed: [] });
    this.change({
      merged: { ...merged, ...changes, [members[0].pool]: merges },
      hidden: merges ? { ...hidden, ...flagsFor(members, false) } : hidden,
      pinned: pinned.filter((name) => name !== lane.name && !changes[name]),
    });
    this.store.announce(`${formatCount(members.length, 'track')} ${merges ? 'merged' : 'split'}`);
  }

  canMove({ name, siblings }: Lane, step: -1 | 1): boolean {
    return siblings.includes(name) && siblings[siblings.indexOf(name) + step] !== undefined;
  }

  move(lane: Lane, step: -1 | 1): void {
    if (this.canMove(lane, step)) this.moveTo(lane, lane.siblings.indexOf(lane.name) + step);
  }

  /** Moves the lane to this position among those under its heading. */
  moveTo(lane: Lane, position: number): void {
    const names = lane.siblings.filter((name) => name !== lane.name);
    names.splice(position, 0, lane.name);
    const list = this.isPinned(lane) ? 'pinned' : 'order';
    this.change({ [list]: [...new Set([...names, ...this.chosen[list]])] });
    this.scroller.scrollToLane(lane.key);
    this.store.announce(`${lane.title} is now ${position + 1} of ${names.length}`);
  }

  reset(): void {
    this.store.update({ revealed: [] });
    this.change(UNARRANGED);
    this.scroller.setCollapsed(this.collapsed);
    this.store.announce('The tracks are reset to their default arrangement');
  }

  /** Collapses exactly the lanes with these keys, and stores what that changes. */
  private collapse(keys: readonly string[]): void {
    const names = new Map(namesOf(this.store.overview).tracks.map(({ name, key }) => [key, name]));
    const [before, after] = [new Set(this.store.state.collapsed), new Set(keys)];
    const changes = [...before, ...after]
      .filter((key) => before.has(key) !== after.has(key))
      .map((key): [string, boolean] => [names.get(key) ?? key, after.has(key)]);
    this.change({ collapsed: { ...this.chosen.collapsed, ...Object.fromEntries(changes) } });
    this.scroller.setCollapsed(keys);
  }

  private change(change: Partial<Arrangement>): void {
    const { host } = this.store;
    const arrangement = { ...this.chosen, ...change };
    host.post({ type: 'arrange', arrangement });
    host.update({ arrangement });
  }
}

const contentsOf = (lane: Lane): Named[] =>
  lane.type === 'group' || lane.type === 'pool' ? lane.members : [lane];
