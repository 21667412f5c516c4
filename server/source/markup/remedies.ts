/** What works in place of a zone that crosses threads. docs/contracts.md gives the sources. */

export interface Remedy {
  /** An instruction, without its full stop. */
  text: string;
  /** Several threads may record zones at once, so that each job can have its own. */
  splits: boolean;
  /** A way to let the zone cross, worded to follow "or". */
  alternative?: string;
}

export const PER_LIST: Remedy = { text: 'Give each command list its own zone under one name', splits: true };
/** For zones whose times the panel shows. */
export const SUMMED_PER_LIST: Remedy = {
  ...PER_LIST,
  text: `${PER_LIST.text} (the panel sums them per frame)`,
};
export const PER_JOB: Remedy = { text: 'Give each job its own zone', splits: true };
export const SAME_THREAD: Remedy = { text: 'Record both ends on one thread', splits: false };

export const RECORDING = 'record with GPU Zones, which pairs ends by their GPU times';
