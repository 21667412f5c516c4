/** Turns a zone that begins in one job and ends in the next into one in each, which together time the same work. */

import { onlyAround, type Pair } from '../../solve/marks';
import type { Span } from '../../index/zone-program';
import { unicode } from '../../unicode';
import { code as quoted, zone } from '../wording';
import type { Code } from './code';
import { between, type Fix, insert } from './fix';
import { isHeldAt } from './holders';
import { canCopy, type Job, jobOf } from './job';
import { ELEMENT, JobList, LEAVES } from './job-list';
import type { Markup } from './markup';
import { callsIn, mentions, writtenIn } from './phrases';

const SUBMITS = /submit|execute/i;

export function splitZone(markup: Markup, { begin, end }: Pair): Fix | undefined {
  const { code } = markup;
  const splits = [...begin.apis, ...end.apis].every(
    ({ contract }) => contract.crossThread?.remedy.splits ?? true,
  );
  const [first, second] = [jobOf(markup, begin), jobOf(markup, end)];
  if (!splits || !first || !second || first.body.end > second.body.start) return undefined;
  if (onlyAround(begin, end).length + onlyAround(end, begin).length > 0) return undefined;
  // Unless each round submits its lists, the zone also holds the work of later rounds.
  const loop = begin.within.findLast((each) => each.kind === 'loop')?.loop;
  if (loop && !SUBMITS.test(code.maskedAt(loop.span))) return undefined;
  if (!canCopy(markup, first, second) || !canCopy(markup, second, first)) return undefined;

  // Each new call is put next to work on its list, which shows that the list is recording there.
  const [head, tail] = [new JobList(markup, first), new JobList(markup, second)];
  const last = code.after(first.statement).findLast((each) => head.isWork(each));
  const next = code.statementsIn(second.body.start).find((each) => tail.isWork(each));
  if (head.varies || tail.varies || !last || !next || next.start >= second.statement.start) return undefined;
  const isSafe =
    /;[\s}]*$/.test(code.maskedAt(last)) &&
    head.staysOpen(between(first.statement.end, last.end)) &&
    tail.staysOpen(between(next.start, second.statement.start)) &&
    !head.isLent() &&
    !isHeldAt(code, first.mark, first.mark, last.end) &&
    losesNoWork(markup, head, tail, between(last.end, next.start));
  if (!isSafe) return undefined;

  const lists = [first, second].map(({ list }) => quoted(code.source(list)));
  const gap = ({ start }: Span): string =>
    code.startsLine(start) ? code.style.lineBreak + code.indentAt(start) : ' ';
  const hasOwnLine = code.startsLine(last.start) && code.endsLine(last.end);
  return {
    title: `Split ${zone(begin)} into one ${lists[0] === lists[1] ? 'in each job' : `on ${lists.join(' and one on ')}`}`,
    edits: [
      insert(hasOwnLine ? code.lineEnd(last.end) : last.end, gap(last) + copy(code, second, first)),
      insert(next.start, copy(code, first, second) + gap(next)),
    ],
  };
}

function copy(code: Code, { statement, list }: Job, to: Job): string {
  const text =
    code.source(between(statement.start, list.start)) +
    code.source(to.list) +
    code.source(between(list.end, statement.end));
  return code.language === 'rust' && text.endsWith(')') ? `${text};` : text;
}

/**
 * The zone timed the rest of the first list, the start of the second, and any list that runs between them.
 * @param gap The code between the two new calls.
 */
function losesNoWork({ code, facts }: Markup, head: JobList, tail: JobList, gap: Span): boolean {
  const [first, second] = [head.job, tail.job];
  const passed = code.maskedAt(between(first.body.end, second.body.start));
  const work = [
    ...head.suspectsIn(between(gap.start, Math.max(first.body.end, second.call.start))),
    ...tail.suspectsIn(between(second.body.start, gap.end)),
  ];
  if (work.length > 0 || /[{}]/.test(passed) || LEAVES.test(passed) || code.hasDirective(gap)) return false;

  // Jobs run in any order, wherever they are written.
  const otherJobs = facts.handOvers
    .map(({ span }) => span)
    .filter((span) => ![first, second].some(({ call }) => call.start === span.start))
    .map((span) => between(code.masked.indexOf('(', span.start) + 1, span.end));
  const [before, after] = [
    between(code.body.start + 1, first.call.start),
    between(second.body.end, code.body.end),
  ];
  const sequences = sequencesIn(`${code.maskedAt(before)};${code.maskedAt(after)}`);
  const known = sequences.filter((each) => each.includes(head.origin) && each.includes(tail.origin));
  const getsWork = (list: JobList, spans: Span[]): boolean =>
    spans.some((span) => list.mayGetWorkIn(span, [...known.flat(), head.origin, tail.origin]));
  if (head.origin === tail.origin && !head.isOwn && !tail.isOwn)
    return (
      !getsWork(head, otherJobs) &&
      !mentions(head.origin, writtenIn(code.maskedAt(between(first.call.start, code.body.end))))
    );
  if (getsWork(head, [...otherJobs, after]) || getsWork(tail, [...otherJobs, before])) return false;
  // A list that is replaced before it is submitted may run anywhere.
  const isReplaced =
    mentions(`${head.origin};${tail.origin}`, writtenIn(code.maskedAt(after))) || tail.isUsedIn(after);
  if (isReplaced || head.isUsedIn(second.body) || tail.isUsedIn(first.body)) return false;

  const distances = known.map((each) => each.lastIndexOf(tail.origin) - each.indexOf(head.origin));
  const [from, to] = [ELEMENT.exec(head.origin), ELEMENT.exec(tail.origin)];
  if (from && to && from[1] === to[1]) distances.push(Number(to[2]) - Number(from[2]));
  if (distances.length > 0) return distances.every((distance) => distance === 1);
  // Where nothing shows the order of the lists, nothing else may happen that could make a third.
  return otherJobs.length === 0 && [before, after].every((span) => head.suspectsIn(span).length === 0);
}

/** What `text` puts in order: all that it submits, and the items of each array. */
function sequencesIn(text: string): string[][] {
  const submitted = callsIn(text).flatMap(({ name, args }) => (SUBMITS.test(name) ? args : []));
  const arrays = [...text.matchAll(/=\s*([{[][^;]*)/g)].map(([, items]) => items!);
  return [submitted.join(), ...arrays].map((items) =>
    [
      ...items
        .replace(/->/g, '.')
        .replace(unicode(/\.\w+\(\)/g), '')
        .matchAll(unicode(/(?:[\w.]|(?<=[\w\]])\[[^\]]*\])+/g)),
    ].map(([item]) => item),
  );
}
