import type { Trace, Track } from './trace';

/** Whether a zone's time is time in which the device worked. An annotation's and a wait's is not. */
export const isGpuWork = ({ sites }: Trace, { kind, zones }: Track, zone: number): boolean =>
  kind === 'gpu' && sites[zones.site[zone]!]!.role === undefined;
