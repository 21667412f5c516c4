/**
 * Guesses from the words of a name whether it is markup. That justifies a proposal to the user, but never a diagnostic.
 */

import { MARKERS } from '../../markup/cpp/markers';
import { unicode } from '../../unicode';

const oneOf = (words: string): RegExp => unicode(`(?:^| )(?:${words})(?: |$)`);

/** The verbs that begin a zone, each with those that may end it. */
const VERBS = new Map([
  ['begin', ['end']],
  ['start', ['stop', 'end', 'finish']],
  ['push', ['pop']],
  ['enter', ['leave', 'exit']],
]);
const BEGIN_OR_END = oneOf([...VERBS].flat(2).join('|'));
const ZONE = oneOf(
  'zone|marker|label|event|annotat\\w+|profil\\w+|prof|perf|timer|timing|timestamp|time stamp|elapsed time|sample|scoped?|region|range|section|debug group|trace|measure\\w*',
);
/** Words that imply a duration. A marker, label or event with no end may as well be an instant. */
const LASTING = oneOf('zone|scoped?|profile|prof|timer|timing|region|section|group|auto|guard');
const GPU = oneOf('gpu|pix|debug (?:group|marker|label|utils)|group marker');
/** Words that only suggest a GPU: software of other kinds has commands, devices and renderers too. */
const MAYBE_GPU = oneOf(
  'cmd\\w*|command (?:list|buffer|encoder|context|stream)|encoder|gfx|rhi|graphics|render|renderer|draw|driver|device|gl|vk|vulkan|d3d|dx|metal',
);
/** A call with one of these words is not about a zone. */
const OTHER = oneOf(
  'get|set|is|has|on|insert|init|create|destroy|register|declare|define|frame|capture|recording|session|thread|memory|alloc|counter|plot|error|log|assert|check|test|constants?|al|id',
);

/**
 * Matches inside the name of any call that may begin a zone. It runs over every byte of a project, so it must be fast.
 */
export const OPENING_HINT = unicode(
  /(?:[Bb]egin|BEGIN|[Ss]tart|START|[Pp]ush(?!_back)|PUSH|[Ee]nter|ENTER|[Ss]cope|SCOPE|ZONE|PROF|G[Pp][Uu]|gpu|Debug[GML]|(?<=\.)(?:mark|time)(?=\())(?=\w{0,60}(?:!|::new| \w{1,60})? ?[({])/g,
);

export const END_HINT = unicode(/(?:end|stop|finish|pop|leave|exit)(?=\w{0,60}!? ?\()/gi);

export const SPEAKS_OF_GRAPHICS =
  /shader|texture|gpu|webgl|render_?(?:target|pass)|draw_?indexed|frame_?buffer|timestamp_?query/i;

export const WRITES_TIMESTAMP =
  /write_?timestamp|query_?counter|QUERY_(?:TYPE_)?TIMESTAMP|TIME_ELAPSED|sampleCountersInBuffer|(?:begin|end|issue|insert)_?time(?:r|stamp)_?query/i;

const CPU_ZONES = MARKERS.flatMap(({ names, isGpu }) => (isGpu ? [] : names)).join('|');

/** Matches the body of a macro that makes a CPU profiler's zone, and nothing else. */
export const ONLY_CPU_ZONE = unicode(String.raw`[ \t]+(?:${CPU_ZONES})\([^;\n]{0,200}\);?[ \t]*\r?\n`, 'y');

const WORD = unicode(/[Dd]3[Dd]|[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g);

const spaced = (name: string): string => (name.match(WORD) ?? []).join(' ').toLowerCase();

export const saysZone = (name: string): boolean => ZONE.test(spaced(name));
export const saysGpu = (name: string): boolean => GPU.test(spaced(name));
export const mayMeanGpu = (name: string): boolean => MAYBE_GPU.test(spaced(name));
export const saysOther = (name: string): boolean => OTHER.test(spaced(name)) || name.startsWith('PFN_');
/** Unity's `Profiler.BeginSample` times the CPU. */
export const saysCpu = (name: string, owner = ''): boolean =>
  (/cpu/i.test(name) && !saysGpu(name)) || (owner === 'Profiler' && name.endsWith('Sample'));
export const saysBeginOrEnd = (name: string): boolean => BEGIN_OR_END.test(spaced(name));
export const saysLasting = (name: string): boolean => LASTING.test(spaced(name));

/** A macro with no string has only its name to show that it is a guard. */
export const saysGpuScope = (name: string): boolean =>
  saysGpu(name) &&
  unicode(/^(?=.*\b(?:scoped?|zone)\b).*\b(?:scoped?|zone|event|marker|gpu|function)$/).test(spaced(name));

/** The names that the end of this begin may have: `popRegion` for `pushRegion`, and `markEnd` for `mark`. */
export function endsFor(begin: string): string[] {
  if (!saysBeginOrEnd(begin)) return [`${begin}End`];
  return [...begin.matchAll(WORD)].flatMap(({ 0: word, index }) =>
    (VERBS.get(word.toLowerCase()) ?? []).map(
      (verb) => begin.slice(0, index) + inCaseOf(word, verb) + begin.slice(index + word.length),
    ),
  );
}

function inCaseOf(model: string, word: string): string {
  if (model === model.toLowerCase()) return word;
  return model === model.toUpperCase() ? word.toUpperCase() : word[0]!.toUpperCase() + word.slice(1);
}
