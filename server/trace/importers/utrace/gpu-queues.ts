/** The GPU channel of UE 5.6 and later. Several threads may write to one queue, so its events are sorted first. */

import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import { inOrderOf, type TableBuilder } from '../../model/table';
import type { Event, Handlers } from './event';
import type { Labels, NameSpec } from './labels';
import { Queue } from './queue';
import type { Session } from './session';

const METHODS = [
  'beginBreadcrumb',
  'endBreadcrumb',
  'beginWork',
  'endWork',
  'wait',
  'count',
  'closeFrame',
] as const;

/** Calls on a `Queue` that wait for their turn, each with up to three arguments. */
const CALLS = {
  order: Float64Array,
  method: Uint8Array,
  first: Float64Array,
  second: Float64Array,
  third: Uint32Array,
};

export class QueueGpuChannel {
  private readonly queueTypes = new Map<number, string>();
  private readonly specs = new Map<number, NameSpec>();
  private readonly sites = new Map<number, number>();
  private readonly calls = new Map<number, TableBuilder<typeof CALLS>>();

  constructor(
    private readonly session: Session,
    private readonly labels: Labels,
  ) {}

  readonly handlers: Handlers = {
    'GpuProfiler.QueueSpec': (event) => {
      const type = event.text('TypeString');
      this.session.builder.budget.chargeObject(type);
      this.queueTypes.set(event.number('QueueId'), type);
    },
    'GpuProfiler.EventBreadcrumbSpec': (event) => {
      this.specs.set(event.number('SpecId'), this.labels.readSpec(event, 'StaticName'));
    },
    'GpuProfiler.EventBeginBreadcrumb': (event) => {
      const id = event.number('SpecId');
      const spec = this.specs.get(id);
      const detail = spec ? this.labels.detail(spec, event.bytes('Metadata')) : 0;
      this.keep(event, 'beginBreadcrumb', this.siteOf(id), this.time(event, 'GPUTimestampTOP'), detail);
    },
    'GpuProfiler.EventEndBreadcrumb': (event) =>
      this.keep(event, 'endBreadcrumb', this.time(event, 'GPUTimestampBOP')),
    'GpuProfiler.EventBeginWork': (event) =>
      this.keep(event, 'beginWork', this.time(event, 'GPUTimestampTOP'), this.time(event, 'CPUTimestamp')),
    'GpuProfiler.EventEndWork': (event) => this.keep(event, 'endWork', this.time(event, 'GPUTimestampBOP')),
    'GpuProfiler.EventWait': (event) =>
      this.keep(event, 'wait', this.time(event, 'StartTime'), this.time(event, 'EndTime')),
    'GpuProfiler.EventStats': (event) =>
      this.keep(event, 'count', event.number('NumDraws'), event.number('NumPrimitives')),
    'GpuProfiler.EventFrameBoundary': (event) => this.keep(event, 'closeFrame', event.number('FrameNumber')),
    'GpuProfiler.SignalFence': () => this.session.builder.skip('GPU fences'),
    'GpuProfiler.WaitFence': () => this.session.builder.skip('GPU fences'),
  };

  finish(): void {
    for (const [id, calls] of [...this.calls].sort(([a], [b]) => a - b)) {
      const queue = new Queue(this.nameOf(id), this.session.builder);
      const { order, method, first, second, third } = calls.finish();
      for (const row of inOrderOf(order))
        queue[METHODS[method[row]!]!](first[row]!, second[row]!, third[row]!);
      queue.finish();
    }
  }

  private keep(event: Event, method: (typeof METHODS)[number], first: number, second = 0, third = 0): void {
    const id = event.number('QueueId');
    const calls = memoised(this.calls, id, () => this.session.builder.table(CALLS));
    calls.push({ order: event.order, method: METHODS.indexOf(method), first, second, third });
  }

  /** Zero stands for a time that is not known. */
  private time(event: Event, field: string): Nanoseconds {
    const cycle = event.bigint(field);
    return cycle === 0n ? NaN : this.session.clock.ofCycle(cycle);
  }

  /** As Insights names it. The bytes of the id are the type, the GPU and the index. */
  private nameOf(id: number): string {
    const [type, gpu, index] = Uint8Array.of(id, id >> 8, id >> 16);
    return `GPU${gpu!}-${this.queueTypes.get(id) || `Type${type!}-`}${index!}`;
  }

  private siteOf(id: number): number {
    return memoised(this.sites, id, () =>
      this.session.builder.site({
        name: this.specs.get(id)?.name || `Breadcrumb ${id}`,
        kind: 'gpu',
        color: 0,
      }),
    );
  }
}
