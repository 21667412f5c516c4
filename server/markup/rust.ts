import type { Dialect } from './dialect';

export const RUST: Dialect = {
  apis: [],
  threadBoundaries: [],
  events: [],
  neverReturns: [],
  resumesElsewhere: true,
};
