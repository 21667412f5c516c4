import type { Definition, Explanation, Use, Wrapper } from './explanation';

const ACTIONS: Record<Wrapper['does'][number], string> = {
  begin: 'begins a zone',
  end: 'ends a zone',
  guard: 'guards a scope',
  context: 'makes a context',
  collect: 'collects timestamps',
};
const WHY_NOT_CHECKED = {
  damaged: 'its syntax could not be read',
  intricate: 'it is too large or too intricate',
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
      'Families, by the calls that reach them',
      families.flatMap((family) => [
        row(family),
        ...family.calls.map(({ name, sites }) => `${INDENT}  ${name}: ${counted(sites, 'direct call')}`),
      ]),
    ),
    ...section(
      'Wrappers, by their calls',
      wrappers.filter(({ isIncidental }) => !isIncidental).flatMap(described),
    ),
    ...section(
      'Other functions that leave a begin or an end to their callers',
      wrappers.filter(({ isIncidental }) => isIncidental).flatMap(described),
    ),
    ...section('Thread boundaries, by their calls', threadBoundaries.map(row)),
    ...section('Like GPU markup, but not followed, by their calls', unfollowed.map(row)),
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
    !isWhole && 'This is only a part of a project: the rules that need all of it are quiet.',
  ].filter((line) => line !== false);
}

function actionOf({ does, reaches, through, isCertain }: Wrapper): string {
  const actions = does.map((action) => ACTIONS[action]).join(' and ');
  const route = through.length > 0 ? `, through ${through.join(', ')}` : '';
  return `${actions}${isCertain ? '' : ' (not always, so its calls are not paired)'}: ${reaches.join(', ')}${route}`;
}
