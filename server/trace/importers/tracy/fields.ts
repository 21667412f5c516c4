import type { Nanoseconds, Rgb } from '../../../protocol/capture';

/** Sizes in bytes, for the fields that are passed over. */
export const U8 = 1;
export const U16 = 2;
export const U24 = 3;
export const U32 = 4;
export const I48 = 6;
export const U64 = 8;
export const STRING_INDEX = U24;
export const STRING_REF = U64 + U8;
export const CALL_STACK = U24;
export const LOCATION = U16;

/** Times are stored as differences, and this value goes through that chain like any other. */
export const NO_TIME = -1;

export const timeOrNaN = (time: number): Nanoseconds => (time === NO_TIME ? NaN : time);

/** Of a message. */
export const NO_COLOR = 0xffffffff;

/** Tracy stores a colour with red in the low byte. The swap is its own inverse. */
export const toRgb = (stored: number): Rgb =>
  ((stored & 0xff) << 16) | (stored & 0xff00) | ((stored >> 16) & 0xff);
