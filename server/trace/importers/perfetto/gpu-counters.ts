/** A GPU's hardware counters. They become plots last, since their names and clocks may follow their samples. */

import { memoised } from '../../../collections';
import type { EventLog } from '../../model/event-log';
import { inOrderOf, type TableBuilder } from '../../model/table';
import type { TraceBuilder } from '../../model/trace-builder';
import type { Clocks, Stamp } from './clocks';
import { type CounterSpec, counterSpecs } from './gpu-counter-specs';
import type { Message } from './message';
import { GpuCounterEvent, GpuCounterSample } from './schema';
import type { Sequence } from './sequence';

const SAMPLES = { stamp: Uint32Array, value: Float64Array };

interface Series {
  id: number;
  /** As its samples or their interned descriptor give it. */
  gpu: number;
  /** Absent for an id that holds in the whole file. */
  interned?: CounterSpec;
  samples: TableBuilder<typeof SAMPLES>;
}

export class GpuCounters {
  private readonly series = new Map<string, Series>();
  private readonly stamps: Stamp[] = [];
  /** By id, and by GPU and id for producers that number each GPU's counters alike. */
  private readonly specs = new Map<number | string, CounterSpec>();

  constructor(
    private readonly builder: TraceBuilder,
    private readonly log: EventLog,
    private readonly clocks: Clocks,
  ) {}

  read(event: Message, stamp: Stamp | undefined, sequence: Sequence): void {
    const { builder, specs } = this;
    const eventGpu = event.int(GpuCounterEvent.gpu);
    const descriptor = event.message(GpuCounterEvent.descriptor);
    for (const [id, spec] of counterSpecs(descriptor, eventGpu ?? 0, builder.budget))
      for (const key of [id, `${spec.gpu} ${id}`]) if (!specs.has(key)) specs.set(key, spec);

    const samples = event.messages(GpuCounterEvent.samples);
    if (!stamp || samples.length === 0) {
      builder.skip('events without a time', samples.length);
      return;
    }
    builder.budget.chargeObject();
    const stampIndex = this.stamps.push(stamp) - 1;
    const internedSpecs = sequence.gpuCounters.get(event.unsigned(GpuCounterEvent.descriptorId));
    for (const sample of samples) {
      const value = sample.double(GpuCounterSample.doubleValue) ?? sample.int(GpuCounterSample.value) ?? NaN;
      if (!Number.isFinite(value)) {
        builder.skip('counter samples without a finite value');
        continue;
      }
      const id = sample.int(GpuCounterSample.id) ?? 0;
      const interned = internedSpecs?.get(id);
      const gpu = interned?.gpu ?? eventGpu ?? specs.get(id)?.gpu ?? 0;
      const key = `${sequence.machine} ${gpu} ${interned ? `"${interned.name}` : id}`;
      const series = memoised(this.series, key, () => ({
        id,
        gpu,
        interned,
        samples: builder.table(SAMPLES),
      }));
      series.samples.push({ stamp: stampIndex, value });
    }
  }

  finish(): void {
    const times = this.stamps.map((stamp) => this.clocks.time(stamp));
    for (const { id, gpu, interned, samples } of this.series.values()) {
      const spec = interned ?? this.specs.get(`${gpu} ${id}`) ?? this.specs.get(id);
      const name = `${spec?.name ?? `GPU counter ${id}`}${gpu === 0 ? '' : ` (GPU ${gpu})`}`;
      const points = this.log.addCounter({ name, unit: spec?.unit ?? 'number', color: 0, stepped: true });
      const { stamp, value } = samples.finish();
      const time = Float64Array.from(stamp, (index) => times[index]!);
      const order = inOrderOf(time);
      // A plot's point holds until the next, so it takes the value that the next sample reports for that time.
      order.forEach((row, at) => {
        const reporting = spec?.looksForwards ? row : (order[at + 1] ?? row);
        points.push({ time: time[row]!, value: value[reporting]! });
      });
    }
  }
}
