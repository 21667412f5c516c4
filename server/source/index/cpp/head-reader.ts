import { type Head, readHead } from './declarations';

/** Remembers the heads of the last file. While a user types, that is the same file with nearly the same heads. */
export class HeadReader {
  private previous = new Map<string, Head>();
  private current = new Map<string, Head>();

  startFile(): void {
    this.previous = this.current;
    this.current = new Map();
  }

  read(masked: string): Head {
    const head = this.previous.get(masked) ?? readHead(masked);
    this.current.set(masked, head);
    return head;
  }
}
