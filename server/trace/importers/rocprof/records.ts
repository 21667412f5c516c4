/** One process's results. Records are kept until all its names are known, since JSON promises no order. */

import type { Nanoseconds } from '../../../protocol/capture';
import { grouped } from '../../model/grouped';
import type { TableBuilder } from '../../model/table';
import { NONE } from '../../model/trace';
import type { Process, Timeline } from '../compute/timeline';

const CALLS = {
  kind: Int32Array,
  operation: Int32Array,
  thread: Float64Array,
  id: Float64Array,
  start: Float64Array,
  end: Float64Array,
};
const WORK = {
  ...CALLS,
  /** Both are `NONE` for a copy. */
  kernel: Float64Array,
  queue: Float64Array,
  agent: Float64Array,
  /** Where a copy comes from. */
  sourceAgent: Float64Array,
  detail: Uint32Array,
};
const GPU_AGENT = 2;
/** Correlation ids count through all APIs. */
const ANY_API = '';
const DESCRIPTOR_SUFFIX = /( \[clone \.kd\]| \(\.kd\)|\.kd)$/;

const at = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);

function numberAt(value: unknown, ...path: string[]): number {
  const found = at(value, ...path);
  return typeof found === 'number' && Number.isFinite(found) ? found : NONE;
}

function textAt(value: unknown, ...path: string[]): string {
  const found = at(value, ...path);
  return typeof found === 'string' ? found : '';
}

export interface TimedRecord {
  fields: unknown;
  start: Nanoseconds;
  end: Nanoseconds;
}

export class Records {
  private pid = 0;
  private program = '';
  private readonly gpus = new Map<number, { index: number; model: string }>();
  /** By kind and operation. */
  private readonly operations: unknown[] = [];
  private readonly kernels = new Map<number, string>();
  /** By correlation id. */
  private readonly markerTexts = new Map<number, string>();
  private readonly calls: TableBuilder<typeof CALLS>;
  private readonly work: TableBuilder<typeof WORK>;

  constructor(private readonly timeline: Timeline) {
    this.calls = timeline.builder.table(CALLS);
    this.work = timeline.builder.table(WORK);
  }

  takeMetadata(metadata: unknown): void {
    this.pid = Math.max(0, numberAt(metadata, 'pid'));
    this.program = textAt(metadata, 'command', '0').split('/').at(-1)!;
  }

  takeAgent(agent: unknown): void {
    if (numberAt(agent, 'type') !== GPU_AGENT) return;
    const [stated, model] = [numberAt(agent, 'gpu_index'), this.kept(textAt(agent, 'product_name'))];
    this.gpus.set(numberAt(agent, 'id', 'handle'), { index: stated < 0 ? this.gpus.size : stated, model });
  }

  takeKind(json: string): void {
    this.operations.push(at(JSON.parse(this.kept(json)), 'operations'));
  }

  takeMarkerText(entry: unknown): void {
    this.markerTexts.set(numberAt(entry, 'key'), this.kept(textAt(entry, 'value')));
  }

  takeKernelSymbol(symbol: unknown): void {
    const [name = ''] = ['demangled_kernel_name', 'formatted_kernel_name', 'kernel_name']
      .map((key) => textAt(symbol, key))
      .filter(Boolean);
    this.kernels.set(numberAt(symbol, 'kernel_id'), this.kept(name.replace(DESCRIPTOR_SUFFIX, '')));
  }

  takeCall(record: TimedRecord): void {
    this.calls.push(commonFields(record));
  }

  takeDispatch(record: TimedRecord): void {
    const info = at(record.fields, 'dispatch_info');
    const sizeLine = (title: string, key: string): string | false =>
      numberAt(info, key, 'x') !== NONE &&
      `${title}: ${['x', 'y', 'z'].map((axis) => numberAt(info, key, axis)).join(' × ')}`;
    this.work.push({
      ...commonFields(record),
      kernel: Math.max(0, numberAt(info, 'kernel_id')),
      queue: Math.max(0, numberAt(info, 'queue_id', 'handle')),
      agent: numberAt(info, 'agent_id', 'handle'),
      sourceAgent: NONE,
      detail: this.detailOf(record, [
        sizeLine('grid, in work-items', 'grid_size'),
        sizeLine('workgroup', 'workgroup_size'),
        bytesLine('LDS bytes', numberAt(info, 'group_segment_size')),
        bytesLine('scratch bytes', numberAt(info, 'private_segment_size')),
      ]),
    });
  }

  takeCopy(record: TimedRecord): void {
    this.work.push({
      ...commonFields(record),
      kernel: NONE,
      queue: NONE,
      agent: numberAt(record.fields, 'dst_agent_id', 'handle'),
      sourceAgent: numberAt(record.fields, 'src_agent_id', 'handle'),
      detail: this.detailOf(record, [bytesLine('bytes', numberAt(record.fields, 'bytes'))]),
    });
  }

  finish(): void {
    const process = this.timeline.addProcess(this.pid);
    process.name = this.program;
    this.logCalls(process);
    this.logWork(process);
  }

  private logCalls(process: Process): void {
    const { log, ranges } = this.timeline;
    const calls = this.calls.finish();
    for (let row = 0; row < calls.length; row++) {
      const [start, end, id] = [calls.start[row]!, calls.end[row]!, calls.id[row]!];
      const thread = process.thread(calls.thread[row]!);
      const name = this.operationName(calls.kind[row]!, calls.operation[row]!) || '(unnamed call)';
      const range = { text: this.markerTexts.get(id) ?? name, start, end };
      if (name === 'roctxMarkA') log.instant(start, range.text, thread);
      else if (/^roctx(RangePush|ThreadRange)A$/.test(name)) ranges.addNested(thread, range);
      else if (/^roctx(RangeStart|ProcessRange)A$/.test(name)) ranges.addFree(thread, range);
      else thread.zone(log.label({ name }), start, end);
      process.callsOf(ANY_API).add(thread, start, end, id);
    }
  }

  /** HIP spreads any number of streams over a few queues, and those are what the GPU runs side by side. */
  private logWork(process: Process): void {
    const { log, kernelNames } = this.timeline;
    const work = this.work.finish();
    for (let row = 0; row < work.length; row++) {
      const [start, kernel] = [work.start[row]!, work.kernel[row]!];
      const gpu = this.gpus.get(work.agent[row]!) ?? this.gpus.get(work.sourceAgent[row]!);
      const own = kernel === NONE ? 'copies' : `queue ${work.queue[row]}`;
      const queue = process.queue(`GPU ${gpu?.index ?? '?'} ${own}`, gpu?.model || undefined);
      const label =
        kernel === NONE
          ? log.label({ name: copyName(this.operationName(work.kind[row]!, work.operation[row]!)) })
          : kernelNames.label(this.kernels.get(kernel) || `Kernel ${kernel}`);
      queue.isFlat = true;
      queue.zone(label, start, work.end[row]!, work.detail[row]);
      process.callsOf(ANY_API).link(queue, work.id[row]!, start);
    }
  }

  private operationName(kind: number, operation: number): string {
    const names = this.operations[kind];
    return Array.isArray(names) ? textAt(names, String(operation)) : '';
  }

  private detailOf({ fields }: TimedRecord, lines: (string | false)[]): number {
    const stream = numberAt(fields, 'stream_id', 'handle');
    return this.timeline.detail(
      [...lines, stream !== NONE && `stream: ${stream}`].filter(Boolean).join('\n'),
    );
  }

  private kept(text: string): string {
    this.timeline.builder.budget.chargeObject(text);
    return text;
  }
}

const commonFields = ({ fields, start, end }: TimedRecord): Record<keyof typeof CALLS, number> => ({
  kind: numberAt(fields, 'kind'),
  operation: numberAt(fields, 'operation'),
  thread: numberAt(fields, 'thread_id'),
  id: numberAt(fields, 'correlation_id', 'internal'),
  start,
  end,
});

const bytesLine = (title: string, bytes: number): string | false =>
  bytes > 0 && `${title}: ${grouped(bytes)}`;

/** `MEMORY_COPY_HOST_TO_DEVICE` is `Memcpy HtoD`, as for CUDA. */
function copyName(operation: string): string {
  const [, from, to] = /(H|D)(?:OST|EVICE)_TO_(H|D)/.exec(operation) ?? [];
  return from ? `Memcpy ${from}to${to}` : 'Memcpy';
}
