/** What a render stage says of the compute kernel that it ran. */

import type { Message } from './message';
import { ComputeArgument, Dimensions, Interned, InternedKernel, Launch } from './schema';

/** Looks up a sequence's interned strings. */
interface Texts {
  text(table: number, id: bigint | undefined): string | undefined;
}

export interface Kernel {
  name?: string;
  /** For a section's text. */
  lines: string[];
}

export function readKernel(kernel: Message, texts: Texts): Kernel {
  const architecture = kernel.string(InternedKernel.architecture);
  return {
    name: kernel.string(InternedKernel.demangledName) || kernel.string(InternedKernel.name) || undefined,
    lines: [
      ...(architecture ? [`architecture: ${architecture}`] : []),
      ...kernel.messages(InternedKernel.arguments).map((argument) => argumentLine(argument, texts)),
    ],
  };
}

export function launchLines(launch: Message | undefined, texts: Texts): string[] {
  if (!launch) return [];
  return [
    ...sizeLine('grid', launch.message(Launch.grid)),
    ...sizeLine('workgroup', launch.message(Launch.workgroup)),
    ...launch.messages(Launch.arguments).map((argument) => argumentLine(argument, texts)),
  ];
}

function sizeLine(title: string, size: Message | undefined): string[] {
  if (!size) return [];
  const extents = Object.values(Dimensions).flatMap((field) => size.int(field) ?? []);
  return [`${title}: ${extents.join(' × ')}`];
}

function argumentLine(argument: Message, texts: Texts): string {
  const name =
    argument.string(ComputeArgument.name) ??
    texts.text(Interned.computeArgumentNames, argument.unsigned(ComputeArgument.nameId));
  const value =
    argument.signed(ComputeArgument.signed) ??
    argument.unsigned(ComputeArgument.unsigned) ??
    argument.double(ComputeArgument.double) ??
    argument.string(ComputeArgument.string) ??
    texts.text(Interned.annotationStrings, argument.unsigned(ComputeArgument.stringId));
  return `${name ?? '?'}: ${value ?? ''}`;
}
