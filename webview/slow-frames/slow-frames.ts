import { greatest } from 'd3';
import type { TimeRange } from '../../server/protocol/capture';
import type { FrameReport, FrameSpan, FrameTimes } from '../../server/protocol/outliers';
import { Store } from '../store';
import { middleOf, overlaps, spanOf } from '../timeline/time-range';
import type { Timeline } from '../timeline/timeline';
import { inferTarget, type Target } from './target';

export type SlowFrame = FrameTimes['slow'][number];

/** What VS Code keeps while the tab is hidden. */
interface Saved {
  /** By the name of the frame set. */
  'frame-targets.v1'?: [string, Target][];
  'shown-frame.v1'?: FrameSpan;
}

interface SlowFramesState {
  /** Of the chosen set. Absent until it is known, and null for a set without rendered frames. */
  times?: FrameTimes | null;
  /** By number. */
  slow: ReadonlyMap<number, SlowFrame>;
  chosenTarget?: Target;
  /** The frame to explain. Until its report has come, the one before stays. */
  shown?: FrameSpan;
  report?: FrameReport;
}

/** Which frames of the chosen set are slow, which one is being looked at, and why it was slow. */
export class SlowFrames extends Store<SlowFramesState> {
  /** Brings the explanation into sight. */
  onExplain?: () => void;
  private loading?: { set: number; done: Promise<void> };

  constructor(private readonly timeline: Timeline) {
    super({ slow: new Map() });
  }

  get target(): Target {
    return this.state.chosenTarget ?? inferTarget(this.timeline.frameSet?.medianNs ?? 0);
  }

  /** Keeps up with the choice of set. The first zones go first, since one process answers both. */
  follow(): void {
    this.timeline.subscribe(() => {
      const { loaded, frameSet } = this.timeline.state;
      if (loaded && frameSet !== this.loading?.set) this.timeline.attempt(this.load());
    });
  }

  /** Without one, the target is inferred again. */
  setTarget(chosenTarget: Target | undefined): void {
    const others = this.saved['frame-targets.v1']?.filter(([name]) => name !== this.setName) ?? [];
    this.save({ 'frame-targets.v1': chosenTarget ? [...others, [this.setName, chosenTarget]] : others });
    this.update({ chosenTarget });
  }

  /** Goes to a frame, marks its cause and explains it. */
  show(frame: FrameSpan): void {
    const { number, startNs, endNs } = frame;
    this.save({ 'shown-frame.v1': { number, startNs, endNs } });
    this.timeline.camera.fit(frame);
    this.timeline.attempt(this.explain(frame).then((report) => report && this.pointOut(report)));
    this.onExplain?.();
  }

  /** Explains the frame that was last shown, or else the worst, and leaves the timeline alone. */
  preview(): void {
    const { times, shown } = this.state;
    if (!times || shown) return;
    const worst = greatest(times.slow, (frame) => spanOf(frame) - frame.typicalNs);
    const frame = worst ?? times.histogram.bins.at(-1)!.longest;
    this.timeline.attempt(this.explain(frame).then(() => undefined));
  }

  /** To the next or previous slow frame: from `origin`, from the shown frame if it is in view, or from the view. */
  step(direction: 1 | -1, origin?: FrameSpan): void {
    const go = (): void => {
      const { times, shown } = this.state;
      const view = this.timeline.camera.destination;
      const from = origin ?? (shown && overlaps(shown, view) ? shown : undefined);
      const ahead = direction > 0 ? (times?.slow ?? []) : [...(times?.slow ?? [])].reverse();
      const isAhead = (frame: FrameSpan): boolean =>
        from ? direction * (frame.number - from.number) > 0 : !isBehind(frame, view, direction);
      const next = ahead.find(isAhead) ?? ahead[0];
      if (next) this.show(next);
      else this.timeline.announce('No frame stands out from those around it.');
    };
    this.timeline.attempt(this.load().then(go));
  }

  /** Such as "3 of 12", for a slow frame. */
  positionOf({ number }: FrameSpan): string | undefined {
    const slow = this.state.times?.slow ?? [];
    const index = slow.findIndex((frame) => frame.number === number);
    return index < 0 ? undefined : `${index + 1} of ${slow.length}`;
  }

  private load(): Promise<void> {
    const set = this.timeline.state.frameSet;
    if (this.loading?.set !== set) this.loading = { set, done: this.loadSet(set) };
    return this.loading.done;
  }

  private async loadSet(set: number): Promise<void> {
    const chosenTarget = new Map(this.saved['frame-targets.v1']).get(this.setName);
    this.update({ times: undefined, slow: new Map(), shown: undefined, report: undefined, chosenTarget });
    const { queries } = this.timeline.host;
    const times = this.timeline.frameSet ? await queries.ask('frameTimes', set) : null;
    const saved = this.saved['shown-frame.v1'];
    const report = times && saved ? await queries.ask('frameReport', { set, frame: saved.number }) : null;
    if (set !== this.timeline.state.frameSet) return;
    // The number may be one of another set, or of a capture that has since been replaced.
    const isSameFrame = report?.frame.startNs === saved?.startNs && report?.frame.endNs === saved?.endNs;
    if (report && isSameFrame && !this.state.shown) {
      this.update({ shown: saved, report });
      if (this.timeline.state.markedFor === 'frame') this.markCause(report);
    }
    this.update({ times, slow: new Map(times?.slow.map((frame) => [frame.number, frame])) });
  }

  /** Gives nothing if another frame is wanted by the time of the answer. */
  private async explain(shown: FrameSpan): Promise<FrameReport | undefined> {
    this.update({ shown });
    const set = this.timeline.state.frameSet;
    const report = await this.timeline.host.queries.ask('frameReport', { set, frame: shown.number });
    if (!report || this.state.shown !== shown) return undefined;
    this.update({ report });
    return report;
  }

  private markCause({ causes, mainCause }: FrameReport): void {
    const cause = mainCause === null ? undefined : causes[mainCause];
    const zones = [cause?.section, cause?.blockedBy?.section].filter((zone) => zone !== undefined);
    this.timeline.mark(zones, 'frame');
  }

  private pointOut(report: FrameReport): void {
    const { frame, explanation } = report;
    this.markCause(report);
    const position = this.positionOf(frame);
    this.timeline.announce(position ? `${explanation} Slow frame ${position}.` : explanation);
  }

  private get setName(): string {
    return this.timeline.frameSet?.name ?? '';
  }

  private get saved(): Saved {
    return this.timeline.host.api.getState() ?? {};
  }

  private save(fields: Saved): void {
    this.timeline.host.save(fields);
  }
}

/** A frame that only reaches into the view from behind has been passed, unless it holds the middle. */
function isBehind(frame: TimeRange, view: TimeRange, direction: 1 | -1): boolean {
  return direction > 0
    ? frame.startNs < view.startNs && frame.endNs < middleOf(view)
    : frame.endNs > view.endNs && frame.startNs > middleOf(view);
}
