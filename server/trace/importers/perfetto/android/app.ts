/** A system trace has every process in it. One of them is the app that it was recorded for. */

import type { Descriptors } from '../descriptors';
import type { TimelineFrame } from './frame-timeline';
import type { Renderer } from './frames';
import type { SlicedThread } from './slices';

/** What draws beside any app. */
const SYSTEM = /^system_server$|^system$|systemui|launcher|inputmethod|wallpaper|^com\.miui\.home$/i;
const COMPOSITOR = /surfaceflinger$/;
const SYSTEM_LAYER =
  /\b(?:StatusBar|NavigationBar|NotificationShade|Taskbar|Splash Screen|ScreenDecor|InputMethod)/;
/** As in `TX - com.example.game/com.example.game.MainActivity#117`. */
const PACKAGE_OF_LAYER = /(?:^|[ [])([a-z]\w*(?:\.\w+)+)\//i;

/** Lower is likelier. */
const Rank = { asked: 0, app: 1, system: 2, compositor: 3 } as const;

export class Apps {
  private readonly ranks = new Map<number, number>();

  /** @param asked The packages that the recording's configuration names. */
  constructor(
    private readonly descriptors: Descriptors,
    private readonly asked: Set<string>,
    threads: SlicedThread[],
    timeline: TimelineFrame[],
  ) {
    const packages = new Map<number, string>();
    for (const { pid, isDisplay, isBuffer, layer = '' } of timeline) {
      const [, name] = PACKAGE_OF_LAYER.exec(layer) ?? [];
      if (isDisplay) this.ranks.set(pid, Rank.compositor);
      else if (SYSTEM_LAYER.test(layer)) this.ranks.set(pid, Rank.system);
      else if (name && isBuffer) packages.set(pid, name);
    }
    // A trace without the process list has only the windows to go by.
    for (const pid of new Set([...threads.map(({ id }) => id.pid), ...timeline.map(({ pid }) => pid)])) {
      const guess = this.ranks.get(pid) === Rank.compositor ? 'surfaceflinger' : packages.get(pid);
      descriptors.adoptProcess(pid, guess);
    }
  }

  /** The app's first, and the compositor's last. */
  inOrder(renderers: Renderer[]): Renderer[] {
    return renderers.toSorted(
      (a, b) => this.rankOf(a.pid) - this.rankOf(b.pid) || b.frames.length - a.frames.length,
    );
  }

  /** The one that was asked for, though it may not have drawn, or else the one that leads. */
  choose(threads: SlicedThread[], [leader]: Renderer[]): number | undefined {
    if (leader && this.rankOf(leader.pid) === Rank.asked) return leader.pid;
    const asked = threads.find(({ id }) => this.rankOf(id.pid) === Rank.asked);
    return asked?.id.pid ?? (leader && !this.isCompositor(leader.pid) ? leader.pid : undefined);
  }

  isCompositor(pid: number): boolean {
    return this.rankOf(pid) === Rank.compositor;
  }

  private rankOf(pid: number): number {
    const name = this.descriptors.processName(pid) ?? '';
    if (COMPOSITOR.test(name)) return Rank.compositor;
    // A package's further processes are named `package:part`.
    if (this.asked.has(name.split(':')[0]!)) return Rank.asked;
    return SYSTEM.test(name) ? Rank.system : (this.ranks.get(pid) ?? Rank.app);
  }
}
