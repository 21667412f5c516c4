/** What each address in a call stack is, and so which of the program's own lines a stack is charged to. */

import type { Budget } from '../../model/limits';
import type { SampledPlace } from '../../model/trace';
import { STRING_INDEX, U32, U64 } from './fields';
import type { Key, Payload } from './payload';
import type { Strings } from './strings';

const FUNCTION_BYTES = 2 * STRING_INDEX + U32 + U64;
const UNKNOWN = '(unknown)';
/** What Tracy writes where symbols say nothing. */
const NO_NAME = /^(?:|\?\?\?|\[unknown\](?: \+ \d+)?|\[unresolved\]|<kernel>)$/;
const SYSTEM_PATH =
  /^\/(?:usr\/(?!src\/|local\/src\/)|lib(?:64)?\/|rustc\/|System\/|Library\/|Applications\/Xcode|apex\/|system\/|vendor\/)|^<kernel>$|^[a-z]:[\\/](?:Program Files|Windows[\\/])|[\\/]_work[\\/]\d+[\\/]s[\\/]src[\\/]vctools|[\\/]\.(?:cargo|conan2?|rustup)[\\/]/i;
/** Inlined from headers, wherever those are installed. */
const LIBRARY_NAME = /^(?:[\w:]+ )?(?:std|__gnu_cxx|tracy)::|^_*tracy_/;

/** One address. It is several functions where some were inlined. */
interface Frame {
  /** The innermost of the program's own, with the function inside it as its callee. */
  own?: SampledPlace;
  /** Both are the image's name if no function has one. */
  innermost?: string;
  outermost?: string;
}

export class CallStackFrames {
  private readonly indexes = new Map<Key, number>();
  private readonly frames: Frame[] = [];

  constructor(
    private readonly payload: Payload,
    private readonly budget: Budget,
    private readonly strings: Strings,
  ) {}

  /** Only the frames that have been asked for here are kept. */
  indexOf(id: Key): number {
    if (!this.indexes.has(id)) {
      this.budget.chargeObject();
      this.indexes.set(id, this.frames.push({}) - 1);
    }
    return this.indexes.get(id)!;
  }

  read(): void {
    const { payload } = this;
    payload.each(() => {
      const index = this.indexes.get(payload.key());
      const functionCount = payload.u8();
      if (index === undefined) payload.skip(STRING_INDEX + functionCount * FUNCTION_BYTES);
      else this.frames[index] = this.readFrame(functionCount);
    });
  }

  /** @param stack Innermost first. */
  placeOf(stack: Uint32Array): SampledPlace {
    let innermost: string | undefined;
    let callee: string | undefined;
    for (const index of stack) {
      const frame = this.frames[index]!;
      if (frame.own) return { ...frame.own, callee: frame.own.callee ?? callee };
      innermost ??= frame.innermost;
      callee = frame.outermost ?? callee;
    }
    return { function: innermost ?? UNKNOWN };
  }

  private readFrame(functionCount: number): Frame {
    const { payload } = this;
    this.budget.chargeObject();
    const image = this.readName();
    const frame: Frame = {};
    for (let at = 0; at < functionCount; at++) {
      const [name, file, line] = [this.readName(), this.readName(), payload.u32()];
      payload.skip(U64); // symbol
      if (name === undefined || frame.own) continue;
      const isOwn = file && line > 0 && !SYSTEM_PATH.test(file) && !SYSTEM_PATH.test(image ?? '');
      if (isOwn && !LIBRARY_NAME.test(name))
        frame.own = { function: name, file, line, callee: frame.outermost };
      frame.innermost ??= name;
      frame.outermost = name;
    }
    const library = image?.split(/[\\/]/).at(-1);
    return { own: frame.own, innermost: frame.innermost ?? library, outermost: frame.outermost ?? library };
  }

  private readName(): string | undefined {
    const name = this.strings.text(this.strings.readIndex());
    this.budget.check('nameLength', name.length);
    return NO_NAME.test(name) ? undefined : name;
  }
}
