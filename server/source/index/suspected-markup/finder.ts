/** Finds, in one file's text, the calls that look like markup. The result is plain data. */

import { MultiMap } from '../../../collections';
import type { Language } from '../../markup/dialect';
import type { Position } from '../../../protocol/diagnostics';
import { unicode } from '../../unicode';
import { lexiconOf } from '../front-ends';
import { Lines, matchAt } from '../lines';
import { bodyOf, callAround, hasString, headAround, MAX_BODY, staysInBlock, type WrittenCall } from './calls';
import {
  END_HINT,
  endsFor,
  mayMeanGpu,
  ONLY_CPU_ZONE,
  OPENING_HINT,
  saysBeginOrEnd,
  saysCpu,
  saysGpu,
  saysGpuScope,
  saysLasting,
  saysOther,
  saysZone,
  SPEAKS_OF_GRAPHICS,
  WRITES_TIMESTAMP,
} from './evidence';

/** A call that may open a zone: a begin whose end is called in the same file, or else a guard. */
export interface SuspectedCall extends Position, Role {
  name: string;
  offset: number;
  /** The object or class that it is called on, with the `.` or `::` after it. */
  prefix?: string;
  /** The processor that its name, its receiver or its command list suggests. */
  processor?: Processor;
  /** Its file speaks of shaders, textures or the like. */
  isInGraphicsCode: boolean;
}

type Processor = 'gpu' | 'cpu';

interface Role {
  end?: string;
  /** The argument of the end that takes the begin's result. */
  handle?: number;
  isMacro?: boolean;
  /** True if the call marks work of its own. Other calls may only forward a zone, as a binding or a back end does. */
  isUse: boolean;
}

export interface SuspectedMarkup {
  calls: SuspectedCall[];
  definitions: Definition[];
}

/** A function or constructor that takes a zone's name. */
export interface Definition {
  name: string;
  owner?: string;
  /**
   * `gpu`: it writes a timestamp query, or belongs to a class such as a command list. `cpu`: it is a macro for a CPU
   * profiler's zone.
   */
  processor?: Processor;
}

const IS_MACRO = unicode(/^[A-Z][A-Z\d]+(?:_|$)|!$/);
const DESTRUCTOR = unicode(/~\w+\s?\(\)|\bDispose\(\)|\bfn drop\(/);
const IN_DIRECTIVE = /(?:#\s*define.*|\\\r?\n.*)$/;
/** It shows that `Scope open(…)` declares a method, and no variable. */
const PARAMETER_WITH_DEFAULT = unicode(/^[\w:]+[\s&*][\w:\s&*]*\w\s*=(?!=)/);
const MAX_LOOK_BACK = 200;

export function suspectedMarkupIn(source: string, language: Language): SuspectedMarkup | undefined {
  const hints = [...source.matchAll(OPENING_HINT)].filter(({ index }) =>
    headAround(source, index, mayMarkZone),
  );
  if (hints.length === 0) return undefined;
  const text = lexiconOf(language).mask(source);
  const hinted = new Map<number, WrittenCall>();
  for (const { index } of hints) {
    const call = callAround(text, index, mayMarkZone);
    if (
      call &&
      (call.args.some(namesZone) || takesText(call) || needsNoName(call) || definesCpuZone(text, call))
    )
      hinted.set(call.offset, call);
  }
  if (hinted.size === 0) return undefined;

  const written = [...hinted.values()];
  const endOf = endFinder(text);
  const isInGraphicsCode = SPEAKS_OF_GRAPHICS.test(source);
  const pointsToGpu = (word = ''): boolean => saysGpu(word) || (isInGraphicsCode && mayMeanGpu(word));

  const definitions = written.flatMap((call): Definition[] => {
    const body = call.form === 'declaration' ? bodyOf(text, call) : '';
    const [name, owner] = [call.name, call.owner?.name];
    if (definesCpuZone(text, call)) return [{ name, processor: 'cpu' }];
    // An empty stub, for builds without profiling, is no evidence for or against.
    if (!body.includes('(')) return [];
    return [
      { name, owner, processor: pointsToGpu(owner) || WRITES_TIMESTAMP.test(body) ? 'gpu' : undefined },
    ];
  });

  let lines: Lines | undefined;
  const calls = written.flatMap((call): SuspectedCall[] => {
    const role = call.form !== 'declaration' && (asBegin(text, call, endOf(call)) ?? asGuard(text, call));
    if (!role) return [];
    const { name, offset, owner, args } = call;
    const prefix = prefixOf(call);
    const isOnGpu = [name, owner?.name, args.find((each) => !namesZone(each))].some(pointsToGpu);
    const processor = saysCpu(owner?.name ?? '') ? 'cpu' : isOnGpu ? 'gpu' : undefined;
    const position = (lines ??= new Lines(source)).positionAt(offset);
    return [{ name, offset, prefix, processor, isInGraphicsCode, ...role, ...position }];
  });
  return calls.length + definitions.length > 0 ? { calls, definitions } : undefined;
}

const mayMarkZone = (name: string, owner = ''): boolean =>
  (saysZone(name) || saysZone(owner)) && !saysOther(name) && !saysCpu(name, owner);

/** In `bloomGpuTimer.begin()` the object is the zone's name, and in `profiler.begin(cmd, Pass::Bloom)` a number is. */
function needsNoName({ name, owner, form, args }: WrittenCall): boolean {
  if (saysGpuScope(name) || (form === 'variable' && isGpuTimer(name))) return true;
  if (form !== 'statement' || !saysBeginOrEnd(name)) return false;
  const isGivenList = saysZone(owner?.name ?? '') && mayMeanGpu(args[0] ?? '');
  return isGpuTiming(name) || (/^(?:begin|start)/i.test(name) && (saysGpu(owner?.name ?? '') || isGivenList));
}

const isGpuTiming = (name: string): boolean => /gpu_?tim/i.test(name);
const isGpuTimer = (type: string): boolean => /gpu_?timer$/i.test(type);

const takesText = ({ form, args }: WrittenCall): boolean =>
  form === 'declaration' && args.some((each) => /string|char/i.test(each));

const definesCpuZone = (text: string, { form, end }: WrittenCall): boolean =>
  form === 'declaration' && matchAt(ONLY_CPU_ZONE, text, end) !== null;

const namesZone = (argument: string): boolean => hasString(argument) || /name|label|__func/i.test(argument);

/**
 * The receiver or class to put before the name. There is none for `this` or a call's result, which a configuration
 * cannot name.
 */
function prefixOf({ owner }: WrittenCall): string | undefined {
  if (!owner || owner.isResult || /^(?:this|self)$/.test(owner.name)) return undefined;
  return owner.name + (owner.joint === '::' ? '::' : '.');
}

function asBegin(text: string, begin: WrittenCall, end: WrittenCall | undefined): Role | undefined {
  if (!end) return undefined;
  const handle = end.args.indexOf(begin.result ?? '');
  const isNear = begin.end <= end.offset && end.offset < begin.end + MAX_BODY;
  const between = isNear ? text.slice(begin.end, end.offset) : undefined;
  const enclosesWork = between !== undefined && (staysInBlock(between) || DESTRUCTOR.test(between));
  const isUse = begin.args.some(hasString) || enclosesWork;
  return { end: end.name, handle: handle < 0 ? undefined : handle, isUse: isUse && !isInMacro(text, begin) };
}

function asGuard(text: string, call: WrittenCall): Role | undefined {
  const { name, form, result, args } = call;
  if (args.some((each) => PARAMETER_WITH_DEFAULT.test(each))) return undefined;
  if (form === 'resource')
    return saysZone(name) && args.some(hasString) ? { isMacro: false, isUse: true } : undefined;
  if (result === undefined) {
    const isGuard = form === 'statement' && IS_MACRO.test(name) && saysLasting(name) && !saysBeginOrEnd(name);
    const isDistinctive = args.some(hasString) || saysGpuScope(name);
    return isGuard && isDistinctive ? { isMacro: true, isUse: !isInMacro(text, call) } : undefined;
  }
  // An object that is used again, such as a timer that is started later, may not be a guard.
  const rest = text.slice(call.end, call.end + MAX_BODY);
  const isIdle = !['.', '->', ')', ','].some((after) => rest.includes(result + after));
  const isGuard = isIdle && (form === 'variable' ? saysZone(name) : /[Ss]cope|[Gg]uard/.test(name));
  const isNamed = args.some(hasString) || (args.length > 0 && isGpuTimer(name));
  return isGuard && isNamed ? { isMacro: false, isUse: true } : undefined;
}

const isInMacro = (text: string, { offset }: WrittenCall): boolean =>
  IN_DIRECTIVE.test(text.slice(Math.max(offset - MAX_LOOK_BACK, 0), offset));

/** Returns a function that finds the next end after a begin, or else the file's last. Call it in reading order. */
function endFinder(text: string): (begin: WrittenCall) => WrittenCall | undefined {
  // A name that is only a verb, such as `end`, is matched together with its receiver.
  const keyOf = (name: string, { owner }: WrittenCall): string =>
    saysZone(name) ? name : `${owner?.name}.${name}`;
  const ends = new MultiMap<string, WrittenCall>();
  for (const { index } of [...text.matchAll(END_HINT)].reverse()) {
    const call = callAround(text, index, mayMarkZone);
    if (call && call.form !== 'declaration' && call.result === undefined)
      ends.add(keyOf(call.name, call), call);
  }
  return (begin) => {
    const lastFirst =
      endsFor(begin.name)
        .map((name) => ends.get(keyOf(name, begin)))
        .find(({ length }) => length > 0) ?? [];
    while (lastFirst.length > 1 && lastFirst.at(-1)!.offset < begin.offset) lastFirst.pop();
    return lastFirst.at(-1);
  };
}
