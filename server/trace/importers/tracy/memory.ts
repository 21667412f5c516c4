import { ALLOCATIONS } from '../../model/trace';
import { CALL_STACK, U16, U64 } from './fields';
import type { Reading } from './reading';

export const DEFAULT_POOL_NAME = 'Default pool';

export function readMemoryPools({ payload, builder, strings }: Reading): void {
  payload.place = 'its memory pools';
  const poolCount = payload.count();
  payload.skip(U64); // total of allocations

  for (let pool = 0; pool < poolCount; pool++) {
    const name = strings.literal(payload.key()) || DEFAULT_POOL_NAME;
    const allocationCount = payload.count();
    payload.skip(2 * U64); // counts of live and freed allocations

    const allocations = builder.table(ALLOCATIONS);
    let time = 0;
    for (let allocation = 0; allocation < allocationCount; allocation++) {
      payload.skip(U64); // address
      const size = payload.i64();
      payload.skip(2 * CALL_STACK);
      time += payload.i64();
      const lifetime = payload.i64();
      payload.skip(2 * U16); // threads
      allocations.push({ time, freed: lifetime < 0 ? NaN : time + lifetime, size });
    }
    payload.skip(4 * U64); // range of addresses, live bytes, the name again

    // The default pool is there even if the program tracks no memory.
    if (allocationCount > 0) builder.memoryPools.push({ name, allocations: allocations.finish() });
  }
}
