/** System traces: ATrace's markers and the scheduler from ftrace, and the frame timeline. */

import type { Nanoseconds } from '../../../../protocol/capture';
import type { Message } from '../message';
import type { Reading } from '../reading';
import { BufferStatistics, Config, DataSource, DataSourceConfig, FtraceConfig, Statistics } from '../schema';
import { Apps } from './app';
import { frameRemark, frameSetOf } from './frame-sets';
import { FrameTimeline, logTimeline } from './frame-timeline';
import { type Renderer, renderersOf } from './frames';
import { Ftrace } from './ftrace';
import { isFenceMonitor, logGpuCompletion } from './gpu-completion';
import { Labels } from './labels';
import { logOtherMarkers } from './other-markers';
import { type SlicedThread, sliceThreads } from './slices';

export class Android {
  readonly ftrace: Ftrace;
  readonly timeline: FrameTimeline;
  private readonly askedPackages = new Set<string>();
  /** The app's first. */
  private renderers: Renderer[] = [];
  private appPid?: number;

  constructor(private readonly reading: Reading) {
    this.ftrace = new Ftrace(reading);
    this.timeline = new FrameTimeline(reading);
  }

  readConfig(config: Message): void {
    for (const source of config.messages(Config.dataSources)) {
      const ftrace = source.message(DataSource.config)?.message(DataSourceConfig.ftrace);
      for (const name of ftrace?.strings(FtraceConfig.atraceApps) ?? []) {
        this.reading.builder.budget.chargeObject(name);
        this.askedPackages.add(name);
      }
    }
  }

  readStatistics(statistics: Message): void {
    // The buffer that gets ftrace's events is the first, unless a configuration takes pains to say otherwise.
    const [buffer] = statistics.messages(Statistics.buffers);
    if (buffer?.int(BufferStatistics.chunksOverwritten)) this.ftrace.losses.hasWrapped = true;
  }

  /** Logs the zones. Call it before the log is finished. */
  log(): void {
    const { reading } = this;
    const { builder, descriptors, tracks } = reading;
    const { markers, losses } = this.ftrace;
    const threads = sliceThreads(markers, losses.gaps(), builder);
    const timeline = this.timeline.frames();
    const apps = new Apps(descriptors, this.askedPackages, threads, timeline);
    const all = renderersOf(threads, timeline);
    // The compositor presents only the frames that it composes on the GPU.
    this.renderers = apps.inOrder(all.filter(({ pid, isLoop }) => !(isLoop && apps.isCompositor(pid))));
    descriptors.appPid = this.appPid = apps.choose(threads, this.renderers);

    const own = threads.filter(({ id }) => id.pid === this.appPid);
    const labels = new Labels(own, reading);
    const [leader] = this.renderers;
    const leading = [leader?.tid, leader?.renderThread?.id.tid].reverse();
    const precedence = ({ id }: SlicedThread): number => leading.indexOf(id.tid);
    for (const thread of threads.toSorted((a, b) => precedence(b) - precedence(a)))
      this.logThread(thread, labels);
    // Render stages say what the GPU really did.
    if (own.length > 0 && !tracks.hasQueues) logGpuCompletion(own, reading);
    logTimeline(timeline, reading);
    logOtherMarkers(markers, labels, reading);
  }

  /** @param origin The logged time that has become zero. */
  finish(origin: Nanoseconds): void {
    const { reading, renderers, appPid } = this;
    const { builder, descriptors, tracks } = reading;
    const { scheduler, losses } = this.ftrace;
    scheduler.finish(tracks.threadsByTid(appPid), losses.gaps(), origin);

    // Another process's frames must not pass for the app's, which may mark its own with a zone.
    const isAppLeading = renderers[0]?.pid === appPid;
    if (!isAppLeading && renderers.length > 0)
      builder.notes.remarks.push(
        'Android recorded no frames of the app. They need the ATrace categories gfx and view.',
      );
    for (const renderer of isAppLeading ? renderers : []) {
      const { pid, tid, isLoop } = renderer;
      const process = descriptors.processName(pid) ?? `Process ${pid}`;
      const name = isLoop ? `${process}, ${descriptors.threadHeading({ pid, tid }).name}` : process;
      const set = frameSetOf(renderer, name, origin, reading);
      if (set.frames.length === 0) continue;
      if (builder.frameSets.push(set) === 1) builder.notes.remarks.push(frameRemark(renderer, name));
    }
    if (losses.gaps().length > 1)
      builder.notes.remarks.push(
        "The kernel's buffer overflowed, and the slices of those times are left out. Raise buffer_size_kb in ftrace_config.",
      );
  }

  private logThread(thread: SlicedThread, labels: Labels): void {
    const { reading, appPid } = this;
    const track = reading.tracks.ofThread(thread.id);
    const known = thread.names.map((name) => labels.of(name, thread.id.pid));
    thread.forEach((name, start, end) => track.zone(known[name]![0], start, end, known[name]![1]));
    // As a thread, it would pass for busy, and for what others wait for.
    if (isFenceMonitor(thread)) reading.tracks.markAs('async', track);
    // The user cannot fix another process's markers.
    if (appPid === undefined || appPid === thread.id.pid)
      for (const time of thread.strayEnds) track.end(time);
    else reading.builder.skip("ends of other processes' slices that have no begin", thread.strayEnds.length);
  }
}
