import type { Definition, Explanation, Use, Wrapper } from './explanation';

const ACTIONS: Record<Wrapper['does'][number], string> = {
  begin: 'begins a zone',
  end: 'ends a zone',
  guard: 'holds a zone until the end of its scope',
  context: 'makes a context',
  collect: 'collects timestamps',
};
const WHY_NOT_CHECKED = {
  damaged: 'its syntax could not be read',
  intricate: 'it is too large or too complex',
};
const COUNT_WIDTH = 6;
const INDENT = ' '.repeat(COUNT_WIDTH + 2);

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

const row = ({ name, sites }: Use): string => `${String(sites).padStart(COUNT_WIDTH)}  ${name}`;

const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? ['', title, ...lines] : []);

export function explanationText(explanation: Explanation, showPath: (path: string) => string): string {
  const { families, wrappers, threadBoundaries, notChecked, unfollowed, skipped } = explanation;
  const defined = ({ name, file, line }: Definition): string => `${name}  ${showPath(file)}:${line}`;
  const described = (wrapper: Wrapper): string[] => [
    row({ name: defined(wrapper), sites: wrapper.sites }),
    `${INDENT}  ${actionOf(wrapper)}`,
  ];
  return [
    ...overview(explanation, showPath),
    ...section(
      'Markup APIs, by the number of calls that reach them',
      families.flatMap((family) => [
        row(family),
        ...family.calls.map(({ name, sites }) => `${INDENT}  ${name}: ${counted(sites, 'direct call')}`),
      ]),
    ),
    ...section(
      'Wrappers, by number of calls',
      wrappers.filter(({ isIncidental }) => !isIncidental).flatMap(described),
    ),
    ...section(
      'Other functions that begin or end a zone as a side effect',
      wrappers.filter(({ isIncidental }) => isIncidental).flatMap(described),
    ),
    ...section('Functions that run work on another thread, by number of calls', threadBoundaries.map(row)),
    ...section('Suspected GPU markup that could not be followed, by number of calls', unfollowed.map(row)),
    ...section(
      'Not checked',
      notChecked.map((each) => `${INDENT}${defined(each)}: ${WHY_NOT_CHECKED[each.reason]}`),
    ),
    ...section(
      'Not read',
      skipped.map(({ path, reason }) => `${INDENT}${showPath(path)}: ${reason}`),
    ),
  ].join('\n');
}

function overview(explanation: Explanation, showPath: (path: string) => string): string[] {
  const { files, sites, suppressed, isWhole, configurations } = explanation;
  return [
    `Recognised ${counted(sites, 'markup call')} in ${counted(files, 'file')}.`,
    sites === 0 && 'If this project has markup of its own, name it in .gpu-zones.json.',
    ...configurations.map((file) => `Configured by ${showPath(file)}.`),
    suppressed > 0 && `Comments silence ${counted(suppressed, 'diagnostic')}.`,
    !isWhole && 'This is only part of a project, so the rules that need all of it did not run.',
  ].filter((line) => line !== false);
}

function actionOf({ does, reaches, through, isCertain }: Wrapper): string {
  const actions = does.map((action) => ACTIONS[action]).join(' and ');
  const route = through.length > 0 ? `, through ${through.join(', ')}` : '';
  return `${actions}${isCertain ? '' : ' (not always, so its callers are not checked for a match)'}: ${reaches.join(', ')}${route}`;
}
