import type { Nanoseconds } from '../../../protocol/capture';
import { isPossibleTime } from '../../model/limits';
import { columnKey, type Header } from './header';

const NS_PER_SECOND = 1e9;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NOT_FINITE = /^[+-]?(inf(inity)?|nan(\(ind\))?)$/i;
const WHOLE = /^\+?\d+([.,]0{1,2})?$/;
/** As a spreadsheet groups thousands. */
const GROUPED = /^[1-9]\d{0,2}([,.'\s]\d{3})+$/;
/** A grouped number with a fraction, whose decimal mark differs from the mark between the groups. */
const GROUPED_DECIMAL = /^([1-9]\d{0,2}([,.'\s])\d{3}(?:\2\d{3})*)(?!\2)[.,](\d+)$/;
const LONGEST_QUOTATION = 40;

/** What is wrong in a row. The reader of the table adds the place. */
export class RowError extends Error {}

export type Cells = string[];

/** Reads the cells under one title. */
export class Column {
  readonly exists: boolean;
  private readonly position: number;
  private readonly hasDecimalComma: boolean;

  constructor(
    header: Header,
    readonly title: string,
  ) {
    this.position = header.columns.get(columnKey(title)) ?? -1;
    this.exists = this.position >= 0;
    this.hasDecimalComma = header.hasDecimalComma;
  }

  /** Untrimmed, because a timer's name can end in a space. Empty if the table has no such column. */
  text(cells: Cells): string {
    if (!this.exists) return '';
    const text = cells[this.position];
    if (text === undefined) throw new RowError(`it has no ${this.title}`);
    return text;
  }

  isBlank(cells: Cells): boolean {
    return this.exists && !cells[this.position]?.trim();
  }

  whole(cells: Cells): number {
    const text = this.text(cells).trim();
    const isPlain = WHOLE.test(text);
    if (!isPlain && !GROUPED.test(text)) throw this.unreadable(text, 'a whole number');
    const value = parseInt(isPlain ? text : text.replace(/\D/g, ''), 10);
    if (!Number.isSafeInteger(value)) throw this.unreadable(text, 'a whole number below 2^53');
    return value;
  }

  /** NaN for `inf` or its like, and if the table has no such column. Exact for a session's first eleven days. */
  time(cells: Cells): Nanoseconds {
    if (!this.exists) return NaN;
    const text = this.text(cells).trim();
    const decimal = this.withDecimalPoint(text);
    if (NOT_FINITE.test(decimal)) return NaN;
    if (!DECIMAL.test(decimal)) throw this.unreadable(text, 'seconds written like 1234.5');
    const time = Math.round(Number(decimal) * NS_PER_SECOND);
    return isPossibleTime(time) ? time : NaN;
  }

  private withDecimalPoint(text: string): string {
    const [, whole, , fraction] = GROUPED_DECIMAL.exec(text) ?? [];
    if (whole !== undefined) return `${whole.replace(/\D/g, '')}.${fraction!}`;
    return this.hasDecimalComma ? text.replace(',', '.') : text;
  }

  private unreadable(text: string, wanted: string): RowError {
    const found = text === '' ? 'empty' : JSON.stringify(text.slice(0, LONGEST_QUOTATION));
    return new RowError(`its ${this.title} is ${found}, and should be ${wanted}`);
  }
}
