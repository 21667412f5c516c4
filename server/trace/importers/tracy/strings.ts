import type { StringId } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { Key, Payload } from './payload';

const REF_IS_INDEX = 1;
const REF_IS_SET = 2;

/** The file's pool of strings, and its three ways to point into it. What points nowhere is the empty string. */
export class Strings {
  private readonly firstId: StringId;
  private readonly poolSize: number;
  private readonly byHandle = new Map<Key, StringId>();
  private readonly byLiteralKey = new Map<Key, StringId>();

  constructor(
    private readonly payload: Payload,
    private readonly builder: TraceBuilder,
  ) {
    payload.place = 'its strings';
    this.firstId = builder.strings.length;
    payload.each(() => this.byHandle.set(payload.key(), builder.addString(payload.text())));
    this.poolSize = builder.strings.length - this.firstId;
    payload.each(() => {
      builder.budget.chargeObject();
      this.byLiteralKey.set(payload.key(), this.readHandle());
    });
  }

  text(id: StringId): string {
    return this.builder.strings[id]!;
  }

  /** The key 0 is no name, though files list it as "Frame" for the sake of the main frame set. */
  literal(key: Key): string {
    return key === 0 ? '' : this.text(this.byLiteralKey.get(key) ?? 0);
  }

  readHandle(): StringId {
    return this.byHandle.get(this.payload.key()) ?? 0;
  }

  /** A pool index plus one. */
  readIndex(): StringId {
    return this.inPool(this.payload.u24() - 1);
  }

  /** A pool index or a literal's key, and then flags that say which. */
  readRef(): StringId {
    const value = this.payload.key();
    const flags = this.payload.u8();
    if (!(flags & REF_IS_SET)) return 0;
    return flags & REF_IS_INDEX ? this.inPool(Number(value)) : (this.byLiteralKey.get(value) ?? 0);
  }

  private inPool(index: number): StringId {
    return index >= 0 && index < this.poolSize ? this.firstId + index : 0;
  }
}
