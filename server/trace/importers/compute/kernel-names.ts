/** A C++ kernel's signature can run to pages. What tells it from others is its own name and its template arguments. */

import { createHash } from 'node:crypto';
import { groupBy, memoised } from '../../../collections';
import type { EventLog, Label } from '../../model/event-log';

const LONGEST_NAME = 240;
const LONGEST_SIGNATURE = 8192;
const DIGEST_DIGITS = 6;

/** In turn. NVIDIA's demangler and LLVM's have their own ways to write lambdas and constants. */
const SHORTENINGS: [RegExp, string][] = [
  [/\bvoid (?=[\w(<])|(?:<unnamed>|\(anonymous namespace\))::|::operator ?\(\)\(\)|::operator \(\)\(\)/g, ''],
  [/ const(?=::)/g, ''],
  [/\b\w+::(?=\w)/g, ''],
  [/\[lambda(\([^()]*\)) \(instance (\d+)\)\]/g, '{lambda$1#$2}'],
  [/\{lambda\(\)/g, '{lambda'],
  [/\([^()]*\)(?=::[{'])/g, ''],
  [/\(bool\)0\b/g, 'false'],
  [/\(bool\)1\b/g, 'true'],
  [/\((?:unsigned )?(?:char|short|int|long|long long)\)(?=-?\d)/g, ''],
  [/> (?=>)/g, '>'],
];

export class KernelNames {
  /** By the name that the capture has. */
  private readonly kernels = new Map<string, { label: Label; id: number }>();

  constructor(private readonly log: EventLog) {}

  /** The label gets its short name in `finish`, when it is known which others it must differ from. */
  label(written: string): number {
    return memoised(this.kernels, written, () => {
      const label = { name: cut(written || '(unnamed kernel)', LONGEST_SIGNATURE) };
      return { label, id: this.log.label(label) };
    }).id;
  }

  /** Overloads, and namesakes from different namespaces, keep their signatures. */
  finish(): void {
    const kernels = [...this.kernels.values()].map(({ label }) => ({
      label,
      signature: label.name,
      short: shortened(label.name),
    }));
    const named = groupBy(kernels, ({ short }) => [short]);
    for (const { signature, label, short } of kernels) {
      label.name = cut(named(short).length > 1 ? signature.replace(/^void /, '') : short, LONGEST_NAME);
      if (label.name !== signature) label.function = signature;
    }
  }
}

const shortened = (signature: string): string =>
  SHORTENINGS.reduce((name, [from, to]) => name.replace(from, to), withoutParameters(signature)) || signature;

function withoutParameters(signature: string): string {
  if (!signature.endsWith(')')) return signature;
  for (let at = signature.length - 1, depth = 0; at > 0; at--) {
    if (signature[at] === ')') depth++;
    else if (signature[at] === '(' && --depth === 0) return signature.slice(0, at).trimEnd();
  }
  return signature;
}

/** A digest stands for what is cut off, so that names stay apart, and are the same in the next capture. */
function cut(name: string, length: number): string {
  if (name.length <= length) return name;
  const digest = createHash('sha256').update(name).digest('hex').slice(0, DIGEST_DIGITS);
  return `${name.slice(0, length)}… ${digest}`;
}
