import type { Dialect } from './dialect';

export const JAVASCRIPT: Dialect = {
  apis: [],
  threadBoundaries: [],
  events: [],
  neverReturns: [],
  resumesElsewhere: false,
};
