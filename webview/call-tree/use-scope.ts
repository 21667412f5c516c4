import type { CallScope } from '../../server/protocol/call-tree';
import type { Nanoseconds } from '../../server/protocol/capture';
import { ComparisonStore, useSwapped } from '../compare/comparison-store';
import { distinctName } from '../compare/wording';
import { formatFrames } from '../format';
import { useSaved } from '../host';
import { useStore } from '../store';
import { middleOf } from '../timeline/time-range';
import type { Timeline } from '../timeline/timeline';

export type ScopeChoice = 'capture' | 'range' | 'frame' | 'comparison';

const WANTED_SCOPE = 'callTreeScope.v1';

export interface Scope {
  scope: CallScope;
  choice: ScopeChoice;
  choices: ScopeChoice[];
  choose: (choice: ScopeChoice) => void;
  /** Of a comparison, as in "before.tracy → after.tracy". */
  sides?: string;
  /** Stays with the frame of this time until the view next moves. Its GPU work may have run during the next. */
  holdFrame: (timeNs: Nanoseconds) => void;
}

/** A range on the timeline comes first, as in the statistics. Without one, the tree is about what was last chosen. */
export function useScope(timeline: Timeline): Scope {
  const { host, camera, state } = timeline;
  const comparison = useComparison(timeline);
  const [wanted, setWanted] = useSaved<ScopeChoice>(host, WANTED_SCOPE, 'comparison');
  const [held, setHeld] = useSaved(host, 'callTreeFrame.v1', { whileAtNs: -1, timeNs: 0 });
  const middleNs = (): Nanoseconds => Math.round(middleOf(camera.destination));

  const scopes: Record<ScopeChoice, CallScope | undefined> = {
    capture: { type: 'time' },
    frame:
      timeline.frameSet?.medianNs === undefined
        ? undefined
        : {
            type: 'frame',
            set: state.frameSet,
            timeNs: held.whileAtNs === middleNs() ? held.timeNs : middleNs(),
          },
    range: { type: 'time', range: state.measured },
    comparison: comparison?.scope,
  };
  const choice = state.measured ? 'range' : scopes[wanted] ? wanted : 'capture';
  return {
    scope: scopes[choice]!,
    choice,
    choices: (Object.keys(scopes) as ScopeChoice[]).filter((each) => scopes[each]),
    choose(next) {
      if (next === 'range') timeline.selector.measureView();
      else {
        setWanted(next);
        timeline.update({ measured: undefined });
      }
    },
    sides: comparison?.sides,
    holdFrame: (timeNs) => setHeld({ whileAtNs: middleNs(), timeNs }),
  };
}

/** Makes the call tree show the comparison when its tab is next opened. */
export function chooseComparison(timeline: Timeline): void {
  timeline.host.save({ [WANTED_SCOPE]: 'comparison' satisfies ScopeChoice });
  timeline.update({ measured: undefined });
}

export function isAboutFrameInView({ host, state }: Timeline): boolean {
  const saved = host.saved<{ [WANTED_SCOPE]: ScopeChoice }>();
  return !state.measured && saved[WANTED_SCOPE] === 'frame';
}

/** The one that the Compare tab shows. */
function useComparison({
  host,
  slowFrames,
  state,
}: Timeline): { scope: CallScope; sides: string } | undefined {
  const { comparedStretch: stretch } = useStore(slowFrames);
  const { status } = useStore(ComparisonStore.of(host));
  const files = status?.type === 'compared' ? status : undefined;
  const [isSwapped] = useSwapped(host, files?.other);
  if (stretch?.baseline) {
    const { first, last, baseline } = stretch;
    const ranges = { set: state.frameSet, base: baseline, next: { first, last } };
    const sides = `${formatFrames(baseline)} → ${formatFrames(stretch)}`;
    return { scope: { type: 'comparison', ranges, isSwapped: false }, sides };
  }
  if (!files) return undefined;
  const [base, next] = isSwapped ? [files.own, files.other] : [files.other, files.own];
  const sides = `${distinctName(base, next)} → ${distinctName(next, base)}`;
  return { scope: { type: 'comparison', isSwapped }, sides };
}
