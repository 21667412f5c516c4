import type { Event } from '../solve/marks';
import type { Finding, Rule } from './rule';

export const collectInRenderPass: Rule = {
  id: 'collect-in-render-pass',
  description: 'TracyVkCollect stands inside a render pass.',

  check: ({ routines, isWhole }) =>
    routines.flatMap(({ events }) =>
      events
        .filter(({ event, api }) => event === 'collect' && api?.contract.collectInPass)
        .flatMap((collect) => report(collect, events, isWhole)),
    ),
};

const isOnOtherList = ({ target: first }: Event, { target: second }: Event): boolean =>
  first !== undefined && second !== undefined && first.via === second.via && first.text !== second.text;

const areAlternatives = (first: Event, second: Event): boolean =>
  first.within.some((ours) =>
    second.within.some(
      (theirs) =>
        ours.kind === 'arm' &&
        theirs.kind === 'arm' &&
        ours.test === theirs.test &&
        ours.holds !== theirs.holds,
    ),
  );

function report(collect: Event, events: Event[], isWhole: boolean): Finding[] {
  const { severity, text } = collect.api!.contract.collectInPass!;
  const borders = events.filter(
    (each) =>
      each.event.endsWith('Pass') &&
      !each.api &&
      !isOnOtherList(each, collect) &&
      !areAlternatives(each, collect),
  );
  const before = borders.findLast(({ order }) => order < collect.order);
  const after = borders.find(({ order }) => order > collect.order);
  // In a partial project, an unread callee may begin or end a pass, so the pass's begin and end must both be here.
  if (!isWhole && (!before || after?.event !== 'leavePass')) return [];
  // If one call both collects and begins or ends the pass, the callee has been checked for that already.
  const isSameCall = (first: Event, second: Event): boolean => first.span.start === second.span.start;

  if (
    before?.event === 'enterPass' &&
    !isSameCall(collect, before) &&
    before.within.every((each) => collect.within.includes(each))
  ) {
    const related = [{ at: before, message: 'The pass begins here.' }];
    return [
      { at: collect, severity, message: `This collects timestamps inside a render pass. ${text}`, related },
    ];
  }
  if (before || after?.event !== 'leavePass' || isSameCall(collect, after)) return [];
  // Functions that submit work often end a pass deep inside, in case one is open. That does not show that one is.
  if (after.through?.through) return [];
  // A wrapper may end the pass only if one is open.
  const isSure = !after.through && after.within.length === 0;
  return [
    {
      at: collect,
      severity: isSure ? severity : 'info',
      message: `This collects timestamps before the render pass is ended${isSure ? '' : ', if one is open'}. ${text}`,
      related: [{ at: after, message: 'The pass ends here.' }],
    },
  ];
}
