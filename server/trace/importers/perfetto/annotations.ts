/** Debug annotations, as the text of a section. */

import type { TraceBuilder } from '../../model/trace-builder';
import type { Message } from './message';
import { Annotation, Interned, NestedValue, TrackEvent } from './schema';
import type { Sequence } from './sequence';

const DEEPEST_VALUE = 8;
const ELIDED = '…';
const MOST_REMEMBERED_TEXTS = 10_000;

export function annotationLines(event: Message, sequence: Sequence): string[] {
  return event.messages(TrackEvent.annotations).map((annotation) => entryText(annotation, sequence, 0));
}

export function annotationName(annotation: Message, sequence: Sequence): string {
  const id = annotation.unsigned(Annotation.nameId);
  return annotation.string(Annotation.name) ?? sequence.text(Interned.annotationNames, id) ?? '?';
}

export function annotationNumber(annotation: Message): number | bigint | undefined {
  return (
    annotation.unsigned(Annotation.unsigned) ??
    annotation.signed(Annotation.signed) ??
    annotation.double(Annotation.double)
  );
}

function entryText(annotation: Message, sequence: Sequence, depth: number): string {
  return `${annotationName(annotation, sequence)}: ${valueText(annotation, sequence, depth)}`;
}

function valueText(annotation: Message, sequence: Sequence, depth: number): string {
  const scalar =
    annotationNumber(annotation) ??
    annotation.string(Annotation.string) ??
    sequence.text(Interned.annotationStrings, annotation.unsigned(Annotation.stringId)) ??
    annotation.string(Annotation.json) ??
    truth(annotation.int(Annotation.bool));
  if (scalar !== undefined) return String(scalar);
  const pointer = annotation.unsigned(Annotation.pointer);
  if (pointer !== undefined) return `0x${pointer.toString(16)}`;
  if (depth === DEEPEST_VALUE) return ELIDED;
  const nested = annotation.message(Annotation.nested);
  if (nested) return nestedText(nested, depth);
  return collection(
    annotation.messages(Annotation.entries).map((entry) => entryText(entry, sequence, depth + 1)),
    annotation.messages(Annotation.items).map((item) => valueText(item, sequence, depth + 1)),
  );
}

/** The older form of dictionaries and arrays. */
function nestedText(value: Message, depth: number): string {
  const scalar =
    value.signed(NestedValue.signed) ??
    value.double(NestedValue.double) ??
    value.string(NestedValue.string) ??
    truth(value.int(NestedValue.bool));
  if (scalar !== undefined) return String(scalar);
  if (depth === DEEPEST_VALUE) return ELIDED;
  const keys = value.strings(NestedValue.keys);
  return collection(
    value
      .messages(NestedValue.values)
      .map((entry, at) => `${keys[at] ?? '?'}: ${nestedText(entry, depth + 1)}`),
    value.messages(NestedValue.items).map((item) => nestedText(item, depth + 1)),
  );
}

const truth = (value: number | undefined): boolean | undefined => (value === undefined ? value : value !== 0);

const collection = (entries: string[], items: string[]): string =>
  items.length > 0 ? `[${items.join(', ')}]` : `{${entries.join(', ')}}`;

/** Rows of `Trace.details`. Sections often repeat a text, and then share its row. */
export class Details {
  private readonly rows = new Map<string, number>();

  constructor(private readonly builder: TraceBuilder) {}

  /** For a section whose name says more than its zone's. */
  named(name: string): number {
    return this.builder.details.push({ name: this.builder.addString(name), text: 0, color: 0 });
  }

  of(lines: string[]): number {
    if (lines.length === 0) return 0;
    const text = lines.join('\n');
    let row = this.rows.get(text);
    if (row === undefined) {
      this.builder.budget.check('textBytes', text.length);
      if (this.rows.size === MOST_REMEMBERED_TEXTS) this.rows.clear();
      row = this.builder.details.push({ name: 0, text: this.builder.addString(text), color: 0 });
      this.rows.set(text, row);
    }
    return row;
  }
}
