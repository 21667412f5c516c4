/** Parts that the trace does not keep. None has a stored length, so each must be walked. */

import { STRING_INDEX, STRING_REF, U8, U24, U32, U64 } from './fields';
import type { Reading } from './reading';

/** Cycles, instructions, cache references and misses, branches and their misses. */
const HARDWARE_COUNTERS = 6;
const PIXELS_PER_BYTE = 2;

export function skipAppInfo({ payload, builder }: Reading): void {
  payload.place = "the program's description";
  builder.skip('descriptions of the program', payload.skipList(STRING_REF));
}

export function skipFrameImages({ payload, builder }: Reading): void {
  payload.place = 'its frame images';
  payload.skip(payload.u32()); // dictionary
  const count = payload.each(() => {
    const pixels = payload.u16() * payload.u16();
    payload.skip(U8 + Math.floor(pixels / PIXELS_PER_BYTE));
  });
  builder.skip('frame images', count);
}

export function skipSymbols({ payload, builder }: Reading): void {
  payload.place = 'its symbols';
  payload.skip(2 * U64); // totals
  builder.skip('symbols', payload.skipList(U64 + 4 * STRING_INDEX + 2 * U32 + U8 + U24));
  const withCode = payload.each(() => {
    payload.skip(U64); // address
    payload.skip(payload.u32()); // machine code
  });
  builder.skip('pieces of machine code', withCode);
  payload.skipList(2 * U64); // each address's symbol
}

export function skipHardwareSamples({ payload, builder }: Reading): void {
  payload.place = 'its hardware samples';
  payload.each(() => {
    payload.skip(U64); // address
    for (let counter = 0; counter < HARDWARE_COUNTERS; counter++) {
      builder.skip('hardware samples', payload.skipList(U64));
    }
  });
}
