import type { Budget } from '../../model/limits';
import type { Plot } from '../../model/trace';
import type { Message } from './message';
import { GpuCounterDescriptor, GpuCounterSpec } from './schema';

export interface CounterSpec extends Pick<Plot, 'name' | 'unit'> {
  gpu: number;
  /** Otherwise a sample tells of the time since the one before. */
  looksForwards: boolean;
}

const UNITS: Record<string, Plot['unit']> = { 7: 'bytes', 29: 'watts', 37: 'percent' };
const NO_UNIT = 0;
const FORWARDS_LOOKING = 2;

export function* counterSpecs(
  descriptor: Message | undefined,
  gpu: number,
  budget: Budget,
): Iterable<[id: number, CounterSpec]> {
  for (const spec of descriptor?.messages(GpuCounterDescriptor.specs) ?? []) {
    const name = spec.string(GpuCounterSpec.name);
    if (!name) continue;
    const isRatio = spec.ints(GpuCounterSpec.denominators).some((unit) => unit !== NO_UNIT);
    const unit = isRatio ? undefined : UNITS[spec.ints(GpuCounterSpec.numerators).join()];
    const looksForwards = spec.int(GpuCounterSpec.direction) === FORWARDS_LOOKING;
    budget.chargeObject(name);
    yield [spec.int(GpuCounterSpec.id) ?? 0, { name, unit: unit ?? 'number', gpu, looksForwards }];
  }
}
