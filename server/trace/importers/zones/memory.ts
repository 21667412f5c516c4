import type { Nanoseconds } from '../../../protocol/capture';
import type { TableBuilder } from '../../model/table';
import { ALLOCATIONS } from '../../model/trace';
import type { Address } from '../../record/event-reader';
import { DEFAULT_POOL_NAME } from '../tracy/memory';
import { forAll, type Part } from './handlers';
import type { Reading } from './reading';

const DEFAULT_POOL = 0;

interface Pool {
  allocations: TableBuilder<typeof ALLOCATIONS>;
  /** The row of each address that is in use. */
  live: Map<Address, number>;
  mostLive: number;
}

export function memory({ builder, events, clock, names }: Reading): Part {
  /** By the address of the name. */
  const pools = new Map<Address, Pool>();
  let named: Address = DEFAULT_POOL;

  function poolOf(nameAt: Address): Pool {
    if (!pools.has(nameAt))
      pools.set(nameAt, { allocations: builder.table(ALLOCATIONS), live: new Map(), mostLive: 0 });
    return pools.get(nameAt)!;
  }

  function release({ allocations, live }: Pool, address: Address, time: Nanoseconds): boolean {
    const row = live.get(address);
    if (row !== undefined) allocations.columns.freed[row] = time;
    return live.delete(address);
  }

  function allocate(pool: Pool): void {
    const [time, address] = [clock.next(clock.serial, 0), events.address(12)];
    release(pool, address, time);
    const size = events.u32(20) + events.u16(24) * 2 ** 32;
    pool.live.set(address, pool.allocations.push({ time, freed: NaN, size }));
    if (pool.live.size <= pool.mostLive) return;
    pool.mostLive++;
    builder.budget.chargeObject();
  }

  function free(pool: Pool): void {
    const address = events.address(12);
    if (!release(pool, address, clock.next(clock.serial, 0)) && address !== 0)
      builder.skip('frees of unknown memory');
  }

  return {
    handlers: {
      MemNamePayload: () => (named = events.address(0)),
      ...forAll(['MemAlloc', 'MemAllocCallstack'], () => allocate(poolOf(DEFAULT_POOL))),
      ...forAll(['MemAllocNamed', 'MemAllocCallstackNamed'], () => allocate(poolOf(named))),
      ...forAll(['MemFree', 'MemFreeCallstack'], () => free(poolOf(DEFAULT_POOL))),
      ...forAll(['MemFreeNamed', 'MemFreeCallstackNamed'], () => free(poolOf(named))),
      ...forAll(['MemDiscard', 'MemDiscardCallstack'], () => {
        const [time, pool] = [clock.next(clock.serial, 0), poolOf(events.address(12))];
        for (const address of pool.live.keys()) release(pool, address, time);
      }),
    },

    finish() {
      for (const [nameAt, { allocations }] of pools) {
        if (allocations.length === 0) continue;
        const name = nameAt === DEFAULT_POOL ? DEFAULT_POOL_NAME : names.get('StringData', nameAt);
        builder.memoryPools.push({ name, allocations: allocations.finish() });
      }
    },
  };
}
