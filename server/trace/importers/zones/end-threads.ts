/** An end from Tracy's serial C API does not name its thread. The threads' CPU zones can show that it was another. */

import type { Nanoseconds } from '../../../protocol/capture';
import { firstIndex } from '../../model/search';
import { NONE, type Zones } from '../../model/trace';
import type { CpuEvidence, GpuEvents } from './pairing/gpu-events';

/** A program with more threads that record is not searched further. */
const MOST_THREADS = 64;
/** How far outwards a thread's zones are followed. */
const MOST_DEPTH = 256;

export class EndThreads implements CpuEvidence {
  /** The sites of the CPU zones in which GPU zones were begun. */
  private readonly recordingSites = new Set<number>();
  /** The threads that have such zones. */
  private readonly recorders: number[];

  /** @param cpuZones By thread. */
  constructor(
    private readonly gpuEvents: GpuEvents,
    private readonly cpuZones: (Zones | undefined)[],
  ) {
    const { site, thread, cpu, length } = gpuEvents;
    const needsEvidence = thread.includes(NONE) && cpuZones.filter(Boolean).length > 1;
    for (let row = 0; needsEvidence && row < length; row++)
      if (site[row] !== NONE) this.recordingSites.add(this.siteAt(thread[row]!, cpu[row]!));
    this.recordingSites.delete(NONE);
    const records = (zones?: Zones): boolean => !!zones?.site.some((each) => this.recordingSites.has(each));
    this.recorders =
      this.recordingSites.size === 0 ? [] : [...cpuZones.keys()].filter((each) => records(cpuZones[each]));
  }

  /** Whether the begin's thread had left all its CPU zones by the time of the end, while another was recording. */
  isForeign(begin: number, end: number): boolean {
    const { thread, cpu } = this.gpuEvents;
    const own = thread[begin]!;
    if (this.recorders.length < 2 || this.siteAt(own, cpu[end]!) !== NONE) return false;
    return this.siteAt(own, cpu[begin]!) !== NONE && this.recordingAt(cpu[end]!).length > 0;
  }

  jobEndOf(begin: number): Nanoseconds {
    const thread = this.gpuEvents.thread[begin]!;
    return this.cpuZones[thread]?.end[this.zoneAt(thread, this.gpuEvents.cpu[begin]!)] ?? NaN;
  }

  /** The thread that ended a zone, if that was not its own. NONE for one that cannot be named. */
  otherThread(begin: number, end: number): number | undefined {
    const { thread, cpu } = this.gpuEvents;
    if (thread[end] !== NONE) return thread[end] === thread[begin] ? undefined : thread[end];
    if (end > begin && !this.isForeign(begin, end)) return undefined;
    const candidates = this.recordingAt(cpu[end]!);
    if (candidates.length !== 1) return NONE;
    return candidates[0] === thread[begin] ? undefined : candidates[0];
  }

  private recordingAt(time: Nanoseconds): number[] {
    const { recorders, cpuZones } = this;
    // Threads are numbered as they appear, so one that is made for each job is among the last that have begun.
    const begun = Math.max(
      MOST_THREADS,
      firstIndex(0, recorders.length, (at) => cpuZones[recorders[at]!]!.start[0]! > time) + MOST_THREADS / 2,
    );
    return recorders
      .slice(begun - MOST_THREADS, begun)
      .filter((thread) => this.recordingSites.has(this.siteAt(thread, time)));
  }

  private siteAt(thread: number, time: Nanoseconds): number {
    return this.cpuZones[thread]?.site[this.zoneAt(thread, time)] ?? NONE;
  }

  /** The innermost CPU zone, or NONE. */
  private zoneAt(thread: number, time: Nanoseconds): number {
    const zones = this.cpuZones[thread];
    if (!zones) return NONE;
    const { start, end, parent, length } = zones;
    let zone = firstIndex(0, length, (row) => start[row]! > time) - 1;
    for (let depth = 0; zone !== NONE && end[zone]! < time && depth < MOST_DEPTH; depth++)
      zone = parent[zone]!;
    return zone;
  }
}
