/** Applies the user's interpretation to a trace, and runs the checks on it. */

import type { ZoneRef } from '../../protocol/capture';
import { SEVERITIES } from '../../protocol/diagnostics';
import { AS_RECORDED, type FindingExample, type PanelFinding } from '../../protocol/findings';
import { frameNumberAt, leadingFrameSet } from '../frames/frame-sets';
import { assignToFrames, frameTimeOf } from '../frames/membership';
import { defaultFrames, framesOfZone } from '../model/frame-zones';
import { markAsGpu } from '../model/gpu-work';
import type { Trace, Track } from '../model/trace';
import { CHECKS } from '.';
import { Blame } from './blame';
import { MOST_EXAMPLES, type Fault } from './check';
import { listed, quoted } from './wording';

export interface Examination {
  /** The most severe first. */
  findings: PanelFinding[];
  /** A sentence for each part of the interpretation that matches nothing in the trace, and so was not applied. */
  unmatchedOptions: string[];
}

/** Changes `trace`: the kinds of its tracks, its frames, its flags and, by repairs, its times. */
export function examine(trace: Trace, interpretation = AS_RECORDED): Examination {
  const { gpuTracks, frameZone, repairs } = interpretation;
  const unmatchedOptions = applyGpuTracks(trace, gpuTracks);
  const markedSets = trace.frameSets;
  if (!applyFrameZone(trace, frameZone))
    unmatchedOptions.push(`No zone that ends is named ${quoted(frameZone!)}.`);

  const blame = new Blame(trace);
  const faults = CHECKS.flatMap((check) => {
    const isRepairOn = repairs.includes(check.id);
    return check.run(trace, { isRepairOn, blame }).map((fault) => ({ check: check.id, fault, isRepairOn }));
  });
  if (faults.some(({ fault, isRepairOn }) => fault.repair && isRepairOn)) {
    // A repair may have moved the zones that are the frames.
    trace.frameSets = markedSets;
    applyFrameZone(trace, frameZone);
  }
  assignToFrames(trace, leadingFrameSet(trace));

  const findings = faults.map(({ check, fault, isRepairOn }) => findingOf(trace, check, fault, isRepairOn));
  findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return { findings, unmatchedOptions };
}

function applyGpuTracks(trace: Trace, patterns: string[]): string[] {
  const unmatchedOptions: string[] = [];
  const chosen = new Set<Track>();
  for (const pattern of patterns) {
    try {
      const expression = new RegExp(pattern);
      const matches = trace.tracks.filter(({ name }) => expression.test(name));
      for (const track of matches) chosen.add(track);
      if (matches.length > 0) continue;
      const names = listed(trace.tracks.map(({ name }) => name)) || 'none';
      unmatchedOptions.push(`No track's name matches ${quoted(pattern)}. The capture has ${names}.`);
    } catch {
      unmatchedOptions.push(`${quoted(pattern)} is not a regular expression.`);
    }
  }
  markAsGpu(trace, chosen);
  return unmatchedOptions;
}

/** Returns false if the zone that the user named gives no frames. */
function applyFrameZone(trace: Trace, name: string | undefined): boolean {
  const named = name === undefined ? undefined : framesOfZone(trace, name);
  const frames = named ?? (leadingFrameSet(trace) ? undefined : defaultFrames(trace));
  if (frames) trace.frameSets = [frames, ...trace.frameSets];
  return name === undefined || named !== undefined;
}

function findingOf(trace: Trace, check: string, fault: Fault, isRepairOn: boolean): PanelFinding {
  const { severity, message, cause, effect, advice, count, zones, examples, repair } = fault;
  return {
    check,
    severity,
    message,
    cause,
    effect,
    advice,
    count,
    examples: examples ?? zones.slice(0, MOST_EXAMPLES).map((zone) => exampleOf(trace, zone)),
    ...(repair && { repair: { label: repair, applied: isRepairOn } }),
    zones: zones.map(({ track, zone }) => {
      const { start, end } = trace.tracks[track]!.zones;
      return { track, zone, startNs: start[zone]!, endNs: end[zone]! };
    }),
  };
}

function exampleOf(trace: Trace, { track: index, zone }: ZoneRef): FindingExample {
  const track = trace.tracks[index]!;
  const { name, file, line } = trace.sites[track.zones.site[zone]!]!;
  const frame = frameNumberAt(trace, frameTimeOf(track, zone));
  return { zone: name, track: track.name, frame, startNs: track.zones.start[zone]!, file, line };
}
