import { basename } from 'node:path';
import type { Location } from '../protocol/diagnostics';
import { shortened } from '../protocol/shortened';
import type { Contract } from '../source/markup/api';
import { listed, remedy, strictest } from '../source/rules/wording';
import { callsApi, type Mark } from '../source/solve/marks';
import type { Report } from '../source/workspace/report';
import { isSamePlace, locateName, partnersInCallers, partnersOf, type Site } from './site';

const MAX_ROUTES = 6;
const MAX_PARTNERS = 4;
const LINE_BREAK = '  \n';

/** What a zone may or must not do, for each clause of an API's contract. */
const CLAUSE_TEXTS: [keyof Contract, string][] = [
  ['crossThread', 'end on another thread'],
  ['crossList', 'end on another command list'],
  ['outlivesRecording', 'stay open when its list is closed'],
  ['wrongName', 'end under another name'],
  ['reordered', 'surround draws that are sorted and replayed later'],
  ['uncollected', 'have timestamps that are never collected'],
];

type LinkTo = (label: string, mark: Mark) => string;

export function hoverText(site: Site, report: Report, uriOf: (path: string) => string): string {
  const linkTo: LinkTo = (label, mark) => {
    const { file, start } = locateName(report, mark);
    return link(label, uriOf(file), start);
  };
  const paragraphs = [
    `${headline(site)} ${partnerLine(site, report, linkTo)}`,
    routeList(site, linkTo),
    contractList(site),
  ];
  return paragraphs.filter((paragraph) => paragraph !== '').join('\n\n');
}

function headline({ marks }: Site): string {
  const roles = listed(marks.map(({ role }) => (role === 'begin' ? 'begins' : 'ends')));
  const name = marks.find((mark) => mark.name)?.name;
  const zone = name?.text ? `zone ${codeSpan(name.literal ?? name.text)}` : 'a zone';
  const apis = listed(marks.flatMap((mark) => mark.apis.map(({ title }) => escaped(title))));
  return `**GPU Zones**: ${roles} ${zone} in ${apis}.`;
}

function partnerLine(site: Site, report: Report, linkTo: LinkTo): string {
  const [mark] = site.marks;
  const verb = mark.role === 'begin' ? 'ends' : 'begins';
  const places = (marks: Mark[]): string => {
    const links = marks.slice(0, MAX_PARTNERS).map((other) => {
      const location = locateName(report, other);
      const { line } = location.start;
      const label =
        other.routine === mark.routine ? `line ${line}` : codeSpan(`${basename(location.file)}:${line}`);
      return linkTo(label, other);
    });
    return listed(marks.length > MAX_PARTNERS ? [...links, `${marks.length - MAX_PARTNERS} more`] : links);
  };
  const partners = partnersOf(site);
  if (partners.length > 0) return `It ${verb} at ${places(partners)}.`;
  if (mark.guard && mark.role === 'begin') return 'It ends when its guard goes out of scope.';
  if (!site.facts.unpaired.some((other) => isSamePlace(other, mark))) return '';
  const inCallers = partnersInCallers(site, report);
  const outside = `It ${verb} outside ${codeSpan(mark.routine.name)}`;
  return inCallers.length > 0
    ? `${outside}, at ${places(inCallers)}.`
    : `${outside}, but no caller is known to do that.`;
}

/** Yields each chain of wrappers through which `mark` reaches an API. */
function* routesOf(mark: Mark): Generator<Mark[]> {
  if (callsApi(mark)) yield [];
  for (const inner of mark.through) for (const rest of routesOf(inner)) yield [inner, ...rest];
}

function routeList({ marks }: Site, linkTo: LinkTo): string {
  const wrapper = (inner: Mark): string => {
    const { owner, name } = inner.routine;
    return linkTo(codeSpan(owner && owner !== name ? `${owner}::${name}` : name), inner);
  };
  const lines = new Set<string>();
  for (const mark of marks)
    for (const route of routesOf(mark)) {
      if (lines.size === MAX_ROUTES) return [...lines, '…'].join(LINE_BREAK);
      if (route.length > 0)
        lines.add(`Through ${[...route.map(wrapper), codeSpan(route.at(-1)!.callee)].join(' → ')}`);
    }
  return [...lines].join(LINE_BREAK);
}

/** Lists what the API allows or forbids. Clauses with the same consequence share a line. */
function contractList({ marks }: Site): string {
  const clauses = CLAUSE_TEXTS.map(([clause, action]) => ({ action, consequence: strictest(marks, clause) }));
  const lines = clauses.flatMap(({ consequence }) => {
    if (!consequence) return [];
    const actions = clauses
      .filter((each) => each.consequence?.text === consequence.text)
      .map(({ action }) => action);
    const modal =
      consequence.severity === 'error' || consequence.severity === 'warning' ? '**Must not**' : '**May**';
    const advice = consequence.text === strictest(marks, 'crossThread')?.text ? ` ${remedy(marks)}` : '';
    return [`- ${modal} ${actions.join(', or ')}. ${escaped(consequence.text + advice)}`];
  });
  // Threads concern every API, so that line is always shown. The other clauses are left out where they do not apply.
  if (!strictest(marks, 'crossThread')) lines.unshift('- **May** end on another thread.');
  return [...new Set(lines)].join('\n');
}

const MAX_LENGTH = 80;

/** Text from source as a code span, which nothing in it can end: inside one there are no links, pictures or tags. */
function codeSpan(text: string): string {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
  const short = shortened(line, MAX_LENGTH);
  const fence = '`'.repeat(Math.max(0, ...[...short.matchAll(/`+/g)].map(([run]) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${short} ${fence}` : `\`${short}\``;
}

const escaped = (text: string): string => text.replace(/[\\`*_[\]<>&~|!#$]/g, '\\$&');

const link = (label: string, uri: string, { line, column }: Location['start']): string =>
  `[${label}](${uri}#L${line},${column})`;

/** A code span, an escaped character, or else a link's brackets and address, or the marks of bold text. */
const MARKUP = /(`+) ?(.+?) ?\1(?!`)|\\(.)|\]\([^)]*\)|\[|\*\*/g;

/** Our own Markdown, for an editor that shows it as it is. */
export const plainText = (markdown: string): string => markdown.replace(MARKUP, '$2$3');
