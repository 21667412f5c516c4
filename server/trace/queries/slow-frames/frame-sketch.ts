/** A frame and a typical one, reduced to the few rows that show how they differ. */

import type { Nanoseconds, TimeRange, ZoneRef } from '../../../protocol/capture';
import type { Cause, FrameReport, FrameSketch, SketchedZone } from '../../../protocol/outliers';
import type { FrameModel } from '../../frames/frame-model';
import { frameSpanAt, lengthOf, spanAt, zonesDuring } from '../../frames/spans';
import { NONE, type FrameSet, type Trace } from '../../model/trace';
import type { SlowFrame } from './slow-frames';

const MOST_ROWS = { thread: 3, gpu: 2, blocker: 2 };
const MOST_GPU_TRACKS = 2;
/** GPU work that begins more than this many frame lengths after its frame has a wrong clock, and is not drawn. */
const MOST_GPU_DELAY = 5;
/** Zones that are thinner than this share of the whole width are drawn in runs. */
const THIN_SHARE = 1 / 300;
const LONGEST_NAME = 256;

/** Some zones of a track, by depth. */
interface Lane {
  track: number;
  rows: number[][];
  mostRows: number;
}

export class FrameSketchBuilder {
  private readonly trace: Trace;
  private readonly set: FrameSet;

  constructor(private readonly model: FrameModel) {
    this.trace = model.trace;
    this.set = model.set;
  }

  sketch({ row, typicalRows }: SlowFrame, cause?: Cause): Pick<FrameReport, 'frame' | 'typical' | 'spanNs'> {
    const [typicalRow] = typicalRows;
    const blocker = cause?.blockedBy?.section;
    const gpuTracks = this.gpuTracksFor(row, cause);
    const lanes = this.lanesOf(row, gpuTracks, cause);
    const typicalLanes = typicalRow === undefined ? [] : this.lanesOf(typicalRow, gpuTracks);
    const spanNs = Math.max(this.reachOf(row, lanes), this.reachOf(typicalRow ?? row, typicalLanes), 1);
    // In a browser, the cause itself may be on another thread.
    const culprit = (blocker ?? cause?.section)?.track;
    if (culprit !== undefined && !lanes.some(({ track }) => track === culprit)) {
      const during = zonesDuring(this.trace.tracks[culprit]!.zones, spanAt(this.set.frames, row));
      lanes.push(this.laneOf(culprit, during, MOST_ROWS.blocker));
    }

    // Both frames show the same depths, or they could not be compared.
    const depths = new Map(lanes.map((lane) => [lane.track, depthsToShow(lane, [cause?.section, blocker])]));
    const isLit = (section: ZoneRef): boolean =>
      section.track === blocker?.track
        ? section.zone === blocker.zone
        : cause !== undefined && this.model.keyOf(section) === this.model.keyOf(cause.section);
    const sketchOf = (frameRow: number, frameLanes: Lane[]): FrameSketch => ({
      ...frameSpanAt(this.set, frameRow),
      lanes: frameLanes
        .map(({ track, rows }) => ({
          track,
          rows: depths
            .get(track)!
            .filter((depth) => depth < rows.length)
            .map((depth) => rows[depth]!.map((zone) => this.sketched({ track, zone }, isLit)))
            .map((zones) => joinThin(zones, THIN_SHARE * spanNs)),
        }))
        .filter(({ rows }) => rows.length > 0),
    });
    const typical = typicalRow === undefined ? undefined : sketchOf(typicalRow, typicalLanes);
    return { frame: sketchOf(row, lanes), typical, spanNs };
  }

  /** The GPU tracks to draw: that of the cause, and then those with the most zones in the frame. */
  private gpuTracksFor(row: number, cause?: Cause): number[] {
    const busy = this.model.gpu
      .zonesOf(row)
      .filter(({ zones }) => zones.length > 0)
      .sort((a, b) => b.zones.length - a.zones.length)
      .map(({ track }) => track);
    const ofCause = cause?.kind === 'gpu' ? [cause.section.track] : [];
    return [...new Set([...ofCause, ...busy])].slice(0, MOST_GPU_TRACKS);
  }

  private lanesOf(row: number, gpuTracks: number[], cause?: Cause): Lane[] {
    const threads = [this.model.ownTrack, this.model.renderTrack].filter((track) => track !== NONE);
    const gpuLanes = gpuTracks.map((track) => this.gpuLane(track, row, cause));
    return [...threads.map((track) => this.threadLane(track, row, cause)), ...gpuLanes];
  }

  /** What is around the whole frame, such as a main loop, says nothing about it. */
  private threadLane(track: number, row: number, cause?: Cause): Lane {
    const { zones } = this.trace.tracks[track]!;
    const frame = spanAt(this.set.frames, row);
    const isInformative = (zone: number): boolean =>
      zones.start[zone]! >= frame.startNs ||
      zones.end[zone]! <= frame.endNs ||
      (cause?.section.track === track && cause.section.zone === zone);
    return this.laneOf(track, zonesDuring(zones, frame).filter(isInformative), MOST_ROWS.thread);
  }

  /** What the frame submitted, after the work of an earlier frame for which it waited. */
  private gpuLane(track: number, row: number, cause?: Cause): Lane {
    const { start, end } = this.trace.tracks[track]!.zones;
    const frame = spanAt(this.set.frames, row);
    const latestNs = frame.startNs + MOST_GPU_DELAY * lengthOf(frame);
    const awaited = cause?.submittedInFrame;
    const zones = (awaited === undefined ? [row] : [awaited - this.set.firstNumber, row])
      .flatMap((submitter) => [
        ...this.model.gpu.zonesOf(submitter).find((work) => work.track === track)!.zones,
      ])
      .filter((zone) => end[zone]! > frame.startNs && start[zone]! < latestNs);
    return this.laneOf(track, zones, MOST_ROWS.gpu);
  }

  /** Each of `zones` must come after its parent. */
  private laneOf(track: number, zones: number[], mostRows: number): Lane {
    const { parent } = this.trace.tracks[track]!.zones;
    const depthOf = new Map<number, number>();
    const rows: number[][] = [];
    for (const zone of zones) {
      const depth = (depthOf.get(parent[zone]!) ?? -1) + 1;
      depthOf.set(zone, depth);
      (rows[depth] ??= []).push(zone);
    }
    return { track, rows, mostRows };
  }

  /** From the start of a frame until it and its GPU work are done. */
  private reachOf(row: number, lanes: Lane[]): Nanoseconds {
    const frame = spanAt(this.set.frames, row);
    let { endNs } = frame;
    for (const { track, rows } of lanes) {
      const { kind, zones } = this.trace.tracks[track]!;
      if (kind === 'gpu') for (const zone of rows[0] ?? []) endNs = Math.max(endNs, zones.end[zone]!);
    }
    return endNs - frame.startNs;
  }

  private sketched(section: ZoneRef, isLit: (section: ZoneRef) => boolean): SketchedZone {
    const { zones } = this.trace.tracks[section.track]!;
    const { zone } = section;
    const { name, color } = this.trace.sites[zones.site[zone]!]!;
    return {
      zone,
      name: name.slice(0, LONGEST_NAME),
      color,
      ...spanAt(zones, zone),
      count: 1,
      lit: isLit(section),
    };
  }
}

/** From the top down. Where a section that must show lies deeper, the rows that end with it. */
function depthsToShow({ track, rows, mostRows }: Lane, wanted: (ZoneRef | undefined)[]): number[] {
  const section = wanted.find((candidate) => candidate?.track === track);
  const depth = section ? rows.findIndex((row) => row.includes(section.zone)) : 0;
  const first = Math.max(depth + 1 - mostRows, 0);
  return Array.from({ length: mostRows }, (_, offset) => first + offset);
}

/** Joins runs of thin zones, so that a busy stretch neither looks empty nor takes thousands of boxes. */
function joinThin(zones: SketchedZone[], thinNs: Nanoseconds): SketchedZone[] {
  const runs: { span: TimeRange; longest: SketchedZone; count: number }[] = [];
  // Lit zones have runs of their own, so that none is lost among its neighbours.
  const open = new Map<boolean, (typeof runs)[number]>();
  for (const zone of zones.sort((a, b) => a.startNs - b.startNs)) {
    const isThin = lengthOf(zone) < thinNs;
    const run = open.get(zone.lit);
    if (isThin && run && zone.startNs - run.span.startNs < thinNs) {
      run.span.endNs = Math.max(run.span.endNs, zone.endNs);
      run.count++;
      if (lengthOf(zone) > lengthOf(run.longest)) run.longest = zone;
    } else {
      runs.push({ span: { startNs: zone.startNs, endNs: zone.endNs }, longest: zone, count: 1 });
      if (isThin) open.set(zone.lit, runs.at(-1)!);
    }
  }
  return runs.map(({ span, longest, count }) => ({ ...longest, ...span, count }));
}
