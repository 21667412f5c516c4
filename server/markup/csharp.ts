import type { Dialect } from './dialect';

export const CSHARP: Dialect = {
  apis: [],
  threadBoundaries: [],
  events: [],
  neverReturns: [],
  resumesElsewhere: true,
};
