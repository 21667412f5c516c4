/** Splits Profiler2's JSON into the few things that it is made of. Nothing in it is ever evaluated. */

import { isUtf8 } from 'node:buffer';
import type { Nanoseconds } from '../../../protocol/capture';
import { CaptureError } from '../../model/capture-error';
import { isPossibleTime } from '../../model/limits';

export const ItemType = { instant: 1, enter: 2, leave: 3, attribute: 4 } as const;

export interface Listener {
  item(type: number, time: Nanoseconds, text: string): void;
  threadName(name: string): void;
  /** A thread's list of items begins. */
  events(): void;
  /** Ends the object that holds a thread's name and its data. */
  threadEnd(): void;
}

const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?`;
const TOKEN = new RegExp(
  String.raw`[\s,]*(?:` +
    [
      String.raw`\[\s*(?<type>\d+)\s*(?:,\s*(?<time>${NUMBER})\s*)?(?:,\s*(?<text>${STRING})\s*)?\]`,
      String.raw`"name"\s*:\s*(?<name>${STRING})`,
      String.raw`"(?<key>threads|data|events)"\s*:`,
      String.raw`(?<opener>\{|\[(?=\s*[^\s\d]))`,
      String.raw`(?<closer>[\]}])`,
      String.raw`null|profileDataCB\s*\(|[);]`,
    ].join('|') +
    ')',
  'y',
);
/** What may be the start of a token: there is no closing bracket in it, except within strings. */
const UNFINISHED = new RegExp(
  String.raw`^[^"\]}]*(?:${STRING}[^"\]}]*)*(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*\\?)?$`,
);
const NS_PER_SECOND = 1e9;
const LONGEST_TOKEN = 2 ** 20;
/** Inside `{"threads": [`. */
const THREAD_LIST_DEPTH = 2;

export class Tokeniser {
  line = 1;
  private pending = '';
  private depth = 0;

  constructor(private readonly listener: Listener) {}

  get isComplete(): boolean {
    return this.depth === 0;
  }

  write(piece: string): void {
    const text = this.pending + piece;
    let position = (TOKEN.lastIndex = 0);
    for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
      position = TOKEN.lastIndex;
      this.countLines(match[0]);
      this.take(match.groups!);
    }
    this.pending = text.slice(position);
    if (this.pending.length <= LONGEST_TOKEN && UNFINISHED.test(this.pending)) return;
    this.countLines(/^[\s,]*/.exec(this.pending)![0]);
    throw this.damaged('something that is no item of Profiler2');
  }

  private take({ type, time, text, name, key, opener, closer }: Record<string, string | undefined>): void {
    if (type !== undefined) {
      const isTimed = Number(type) <= ItemType.leave;
      const ns = Math.round(Number(time) * NS_PER_SECOND);
      if (isTimed && !isPossibleTime(ns))
        throw this.damaged(time === undefined ? 'an item without a time' : 'an impossible time');
      this.listener.item(Number(type), ns, text === undefined ? '' : this.decode(text));
    } else if (name !== undefined) this.listener.threadName(this.decode(name));
    else if (key === 'events') this.listener.events();
    else if (opener) this.depth++;
    else if (closer) {
      if (--this.depth < 0) throw this.damaged('a bracket that closes nothing');
      if (closer === '}' && this.depth <= THREAD_LIST_DEPTH) this.listener.threadEnd();
    }
  }

  /** The game escapes UTF-8 byte by byte, as if each were a character. */
  private decode(literal: string): string {
    let text: string;
    try {
      text = JSON.parse(literal) as string;
    } catch {
      throw this.damaged('a text that is not valid JSON');
    }
    if (!literal.includes('\\u') || /[\u0100-\uffff]/.test(text)) return text;
    const bytes = Buffer.from(text, 'latin1');
    return isUtf8(bytes) ? bytes.toString() : text;
  }

  private countLines(text: string): void {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.line++;
  }

  private damaged(fault: string): CaptureError {
    return new CaptureError(`this 0 A.D. capture is damaged: line ${this.line} has ${fault}`);
  }
}
