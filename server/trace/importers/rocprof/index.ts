/** What `rocprofv3 --output-format json` writes. */

import type { Nanoseconds } from '../../../protocol/capture';
import { CaptureError } from '../../model/capture-error';
import { grouped } from '../../model/grouped';
import { Timeline } from '../compute/timeline';
import type { Importer } from '../importer';
import { Records, type TimedRecord } from './records';
import { type Visitor, walkJson } from './walk-json';

const FORMAT = 'rocprofv3 JSON';
const START = /^\s*\{\s*"rocprofiler-sdk-tool"\s*:/;
const START_TIME = /"start_timestamp"\s*:\s*(\d{1,19})\s*[,}]/;
const END_TIME = /"end_timestamp"\s*:\s*(\d{1,19})\s*[,}]/;
const UNTIMED = 'events without a time';
const PASSED_OVER: [RegExp, string][] = [
  [/counter|performance_monitor/, 'records of counters'],
  [/sample/, 'samples'],
  [/memory/, 'memory events'],
];

const members = (
  visitors: Record<string, Visitor>,
  other?: (key: string) => Visitor | undefined,
): Visitor => ({
  members: (key) => (Object.hasOwn(visitors, key) ? visitors[key] : other?.(key)),
});
const parsed = (take: (value: unknown) => void): Visitor => ({ text: (json) => take(JSON.parse(json)) });
const listOf = (element: Visitor): Visitor => ({ elements: () => element });

export const rocprof: Importer = {
  name: FORMAT,
  recognises: (_head, text) => START.test(text),

  async read(input, builder) {
    builder.format = FORMAT;
    const results = new Results(new Timeline(builder));
    const document = members({ 'rocprofiler-sdk-tool': { elements: () => results.ofNextProcess() } });
    const cutAt = await walkJson(input.utf8(), document, builder.budget, FORMAT);
    if (cutAt !== undefined) builder.notes.cutShort = `at byte ${grouped(cutAt)}`;
    if (results.finish()) return;
    const { cutShort, skipped } = builder.notes;
    if (skipped.has(UNTIMED))
      throw new CaptureError(
        `no record of this ${FORMAT} has a "start_timestamp" that is a whole number above 0. ` +
          'If another program has saved it again, open the original',
      );
    throw new CaptureError(
      cutShort
        ? `this ${FORMAT} ends ${cutShort}, before its first record`
        : `this ${FORMAT} has no kernels, copies or calls. Profile with --kernel-trace or --runtime-trace`,
    );
  },
};

class Results {
  private records?: Records;
  /** Times count from the boot, and after 104 days a double no longer holds each nanosecond. */
  private timeBase?: bigint;

  constructor(private readonly timeline: Timeline) {}

  ofNextProcess(): Visitor {
    this.records?.finish();
    const records = (this.records = new Records(this.timeline));
    const calls = this.timedList((record) => records.takeCall(record));
    return members({
      metadata: parsed((metadata) => records.takeMetadata(metadata)),
      agents: listOf(parsed((agent) => records.takeAgent(agent))),
      kernel_symbols: listOf(parsed((symbol) => records.takeKernelSymbol(symbol))),
      strings: members({
        buffer_records: listOf({ text: (json) => records.takeKind(json) }),
        marker_api: listOf(parsed((entry) => records.takeMarkerText(entry))),
      }),
      callback_records: members({}, (key) => this.passedOver(key)),
      buffer_records: members(
        {
          kernel_dispatch: this.timedList((record) => records.takeDispatch(record)),
          memory_copy: this.timedList((record) => records.takeCopy(record)),
        },
        (key) => (key.endsWith('_api') ? calls : this.passedOver(key)),
      ),
    });
  }

  /** Returns whether there was anything to show. */
  finish(): boolean {
    this.records?.finish();
    return this.timeline.finish(-Number(this.timeBase ?? 0));
  }

  private timedList(take: (record: TimedRecord) => void): Visitor {
    return listOf({
      text: (json) => {
        const fields: unknown = JSON.parse(json);
        const start = this.timeIn(json, START_TIME);
        if (Number.isNaN(start)) this.timeline.builder.skip(UNTIMED);
        else take({ fields, start, end: this.timeIn(json, END_TIME) });
      },
    });
  }

  /** Zero is a time that never arrived. */
  private timeIn(json: string, pattern: RegExp): Nanoseconds {
    const time = BigInt(pattern.exec(json)?.[1] ?? 0);
    return time === 0n ? NaN : Number(time - (this.timeBase ??= time));
  }

  private passedOver(key: string): Visitor {
    const what = PASSED_OVER.find(([pattern]) => pattern.test(key))?.[1] ?? 'other records';
    return listOf({ text: () => this.timeline.builder.skip(what) });
  }
}
