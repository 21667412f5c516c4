/** What a call shows of the lambdas and functions that it is given. */

import { DISMISSES } from '../markup/control';
import type { ThreadBoundary } from '../markup/dialect';
import type { Call, Lambda } from '../index/zone-program';
import { isWord, unicode } from '../unicode';
import { type Cursor, siteAt } from './cursor';
import type { Mark, Thread } from './marks';

/** `record`, `&Renderer::record`, `renderer.Record` and `std::bind(&Renderer::record, …)`. */
const FUNCTION_NAME = unicode(/^(?:(?:std::bind\w*|newThreadStart)\(&?)?(?:\w+(?:::|\.))*(\w+)(?:$|[,)])/);

export const lambdasGivenTo = ({ args }: Call, { scope }: Cursor): Lambda[] =>
  args.flatMap(({ lambda, text }) => lambda ?? scope.find(text)?.lambda ?? []);

/** The lambdas in the fields of a job that is a struct, as after `job.run = [] { … }`. */
export const lambdasInFields = ({ args }: Call, { scope }: Cursor): Lambda[] =>
  args
    .flatMap(({ text }) => scope.find(text)?.contents ?? [])
    .flatMap(({ variable, value }) => (variable.includes('.') && value?.lambda) || []);

export const functionsGivenTo = ({ args }: Call, { scope }: Cursor): string[] =>
  args.flatMap(({ text }) => (scope.find(text) ? [] : (FUNCTION_NAME.exec(text)?.[1] ?? [])));

/** Whether the routine may keep the scope-exit helper in `variable` from running. */
export const isDismissed = (variable: string, { routine }: Cursor): boolean =>
  isWord(variable) &&
  unicode(String.raw`\b${variable}\)?(?:\.|->)(?:${DISMISSES})\(|into_inner\(${variable}\)`, 'i').test(
    routine.text,
  );

export function spawnerOf({ name, receiver, qualifier, text }: Call): string {
  if (receiver) return `${receiver.text}.${name}`;
  // Python writes a module with a dot, or not at all.
  const dotted = [name, `${qualifier ?? ''}.${name}`].find((each) => text.startsWith(`${each}(`));
  return dotted ?? (qualifier ? `${qualifier}::${name}` : name);
}

/** The ends of the guards that are moved into `job`, and that it has not `ended` by hand. */
export function endsOfMovedGuards(job: Lambda, ended: Mark[], call: Call, at: Cursor): Mark[] {
  const span = { start: job.span.end - 1, end: job.span.end };
  return (job.moved ?? [])
    .filter((name) => !ended.some(({ handle }) => handle === name))
    .flatMap((name) => at.scope.find(name)?.scope.guards.findLast(({ handle }) => handle === name) ?? [])
    .map(({ apis, handle, target }) => ({
      ...siteAt(at, { ...call, span }),
      role: 'end',
      apis,
      handle,
      target,
      guard: true,
      implicit: true,
      through: [],
    }));
}

/** Tags the unpaired marks of one job with the thread that it runs on. */
export function onThread(
  marks: Mark[],
  { parallel, serial }: ThreadBoundary,
  call: Call,
  at: Cursor,
): Mark[] {
  const keys = {
    call: call.name,
    receiver: call.receiver?.text ?? call.qualifier,
    argument: call.args[0]?.text,
  };
  const thread: Thread = {
    spawner: spawnerOf(call),
    serialKey: serial && keys[serial],
    several: !serial && (parallel === true || at.within.some(({ kind }) => kind === 'loop')),
  };
  return marks.map((mark) => (mark.thread ? mark : { ...mark, thread, isSideEffect: true }));
}

/** Whether `call` is given a parameter of the routine, or a lambda that calls one. */
export function handsOnParameter({ args }: Call, { routine }: Cursor): boolean {
  return routine.parameters.some(({ name }) =>
    args.some(({ text, lambda }) =>
      lambda
        ? routine.text.slice(lambda.span.start, lambda.span.end).includes(`${name}(`)
        : name === unicode(/(\w+)\)?$/).exec(text)?.[1],
    ),
  );
}

/** Notes the zones inside jobs that are recorded on a list of the thread which made the jobs. */
export function noteCapturedLists(sites: Mark[], jobs: Lambda[], call: Call, { scope }: Cursor): void {
  const isOwn = (name: string): boolean =>
    jobs.some(({ parameters }) => parameters.some((each) => each.name === name));
  for (const mark of sites) {
    const list = mark.target?.text ?? '';
    if (mark.role === 'begin' && scope.find(list) && !isOwn(list)) mark.capturedBy = spawnerOf(call);
  }
}
