/** A list takes commands only from the call that starts its recording to the one that finishes it. */

import { afterGroup } from '../index/brackets';
import { withoutProse } from '../index/comments';
import { variablesIn } from '../index/expressions';
import { isNamedAsList, leavesRecordingAlone, mayStartList, withoutHandle } from '../markup/name-hints';
import { type Event, type Mark, spellingOf } from '../solve/marks';
import type { RoutineFacts } from '../solve/routine-facts';
import { isOnListOf } from '../solve/targets';
import { unicode } from '../unicode';
import type { Finding } from './rule';
import { capitalised, code, strictest, zone } from './wording';

/** Longer stretches have some call that could start or finish a list, and are not worth searching. */
const MAX_CHARACTERS_BETWEEN = 4000;
const CALLED = unicode(/(\w+)(?=\s*\(([^;]*))/g);
const LABEL = unicode(/[;}]\s*\w+:(?!:)/);
const ASSIGNED = unicode(/\w+(?=\s*(?:\[[^\]]*\]\s*)?(?:[-+%^]?=(?!=)|\+\+))|(?<=\+\+)\w+/g);

export function outsideRecording({ sites, events, unpaired }: RoutineFacts): Finding[] {
  const borders = events.filter(({ event }) => event === 'start' || event === 'finish');
  if (borders.length === 0) return [];
  // An end whose begin is in this routine is reported at that begin.
  const marks = sites.filter(
    (mark) =>
      mark.uncertainty === 'data' ||
      (!mark.uncertainty && (mark.role === 'begin' || unpaired.includes(mark))),
  );
  return [...marks, ...events.filter(({ event }) => event === 'collect')].flatMap((site) => {
    const border = borders.find((each) => isBeyond(site, each));
    const consequence =
      site.kind === 'mark' ? strictest([site], 'notRecording') : site.api?.contract.notRecording;
    if (!border || !consequence) return [];
    const subject =
      site.kind === 'mark' ? `${capitalised(zone(site))} ${site.role}s` : 'This collects timestamps';
    const [when, does] = border.event === 'start' ? ['before', 'starts'] : ['after', 'ends'];
    return {
      at: site,
      severity: consequence.severity,
      message: `${subject} on ${code(spellingOf(site.target!))} ${when} ${code(border.callee)} ${does} its recording. ${consequence.text}`,
      related: [{ at: border, message: `The recording ${does} here.` }],
    };
  });
}

/** Whether `site` surely comes before this start of its list, or after this finish. */
export function isBeyond(site: Mark | Event, border: Event): boolean {
  const [first, second] = border.event === 'start' ? [site, border] : [border, site];
  // A guard's end has no place in the text, and may come as late as the end of its function.
  const isGuardsEnd = site.kind === 'mark' && site.implicit === true;
  const [from, to] = [first.span.end, isGuardsEnd ? site.routine.text.length : second.span.start];
  if (first.order > second.order || from > to || to - from > MAX_CHARACTERS_BETWEEN) return false;
  if (!isSurelyBorder(border) || !isOnListOf(site, border)) return false;
  const between = withoutProse(site.routine.text.slice(from, to), 'cpp');
  const isOnEveryPath = border.within.every((each) => site.within.includes(each)) && runsStraightOn(between);
  const isOwnList = isGuardsEnd && site.target!.scope !== undefined;
  return (
    (isGuardsEnd || isOnEveryPath) &&
    leavesAlone(variablesIn(withoutHandle(site.target!.text)), between, isOwnList)
  );
}

/** A label may be jumped to, and a block that closes may be a lambda's, which runs at some other time. */
function runsStraightOn(text: string): boolean {
  const braces = `{${text.replace(/[^{}]/g, '')} `;
  return !LABEL.test(text) && afterGroup(braces, 0) === braces.length;
}

/**
 * Whether `text` keeps the list that these variables name, and its state.
 * @param isOwnList It is a local or a parameter, which a call is unlikely to start again without being given it.
 */
function leavesAlone(variables: string[], text: string, isOwnList: boolean): boolean {
  const namesList = (part: string): boolean => variablesIn(part).some((each) => variables.includes(each));
  return (
    !text.match(ASSIGNED)?.some(namesList) &&
    [...text.matchAll(CALLED)].every(
      ([, name, given]) =>
        leavesRecordingAlone(name!, namesList(given!)) ||
        (isOwnList && !namesList(given!) && !mayStartList(name!)),
    )
  );
}

/** A wrapper may start the list again on demand. Passes, batches and containers have an `end` too. */
const isSurelyBorder = ({ target, through }: Event): boolean =>
  !through && target !== undefined && (target.via === 'argument' || isNamedAsList(spellingOf(target)));
