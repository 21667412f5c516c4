/** SurfaceFlinger's record, since Android 12, of when each frame was meant to be drawn and when it was. */

import type { Nanoseconds, TimeRange } from '../../../../protocol/capture';
import type { Label } from '../../../model/event-log';
import type { Message } from '../message';
import type { Reading } from '../reading';
import { DisplayFrame, FrameEnd, FrameTimelineEvent, SurfaceFrame } from '../schema';
import { qualified } from './labels';

/** It ends at NaN until its end has come. */
export interface TimelineFrame extends TimeRange {
  pid: number;
  /** The vsync id, which the slices that drew the frame have in their names. */
  token: number;
  isActual: boolean;
  /** SurfaceFlinger's own frame, composed of the apps'. */
  isDisplay: boolean;
  /** False for a change to a window that draws nothing, such as a step of its animation. */
  isBuffer: boolean;
  layer?: string;
  displayToken?: number;
  present?: number;
  isGpuComposed: boolean;
  /** A bit for each reason. */
  jank: number;
}

export const APP_DEADLINE_MISSED = 64;
export const DROPPED = 1024;
const JANK_REASONS = new Map([
  [APP_DEADLINE_MISSED, 'app deadline missed'],
  [2, 'SurfaceFlinger scheduling'],
  [4, 'prediction error'],
  [8, 'display HAL'],
  [16, 'SurfaceFlinger CPU deadline missed'],
  [32, 'SurfaceFlinger GPU deadline missed'],
  [256, 'unknown jank'],
  [DROPPED, 'dropped'],
  [4096, 'app resynced jitter'],
]);
/** These add latency or excuse a frame, and are no stutter. */
const STATES = new Map([
  [128, 'buffer stuffing'],
  [512, 'SurfaceFlinger stuffing'],
  [2048, 'not animating'],
  [8192, 'display not on'],
  [16384, 'display mode changing'],
  [32768, 'display power mode changing'],
]);
const PRESENTED = [undefined, 'on time', 'late', 'early', 'dropped'];
const COLORS = {
  good: 0x4caf50,
  state: 0x9ccc65,
  ownJank: 0xe53935,
  otherJank: 0xfdd835,
  expected: 0x78909c,
};

const namesOf = (bits: number, names: Map<number, string>): string[] =>
  [...names].filter(([bit]) => bits & bit).map(([, name]) => name);

export const jankReasons = (jank: number): string[] => namesOf(jank, JANK_REASONS);

export class FrameTimeline {
  private readonly starts: { cookie: number; frame: TimelineFrame }[] = [];
  private readonly ends = new Map<number, Nanoseconds>();

  constructor(private readonly reading: Reading) {}

  read(event: Message, time: Nanoseconds): void {
    const { builder } = this.reading;
    const field = Object.values(FrameTimelineEvent).find((each) => event.bytes(each));
    if (field === undefined) {
      builder.skip('frame timeline events of unknown types');
      return;
    }
    const content = event.message(field)!;
    if (field === FrameTimelineEvent.end) {
      builder.budget.chargeObject();
      this.ends.set(content.int(FrameEnd.cookie) ?? 0, time);
      return;
    }
    const isDisplay = field <= FrameTimelineEvent.actualDisplay;
    const fields = isDisplay ? DisplayFrame : SurfaceFrame;
    const layer = isDisplay ? undefined : content.string(SurfaceFrame.layer);
    const present = content.int(fields.present);
    // Older versions say only by the way in which a frame was presented that it was dropped.
    const dropped = PRESENTED[present ?? 0] === 'dropped' ? DROPPED : 0;
    builder.budget.chargeObject(layer ?? '');
    const frame = {
      startNs: time,
      endNs: NaN,
      pid: content.int(fields.pid) ?? 0,
      token: content.int(fields.token) ?? 0,
      isActual: field === FrameTimelineEvent.actualDisplay || field === FrameTimelineEvent.actualSurface,
      isDisplay,
      isBuffer: isDisplay || content.int(SurfaceFrame.isBuffer) !== 0,
      layer,
      displayToken: isDisplay ? undefined : content.int(SurfaceFrame.displayToken),
      present,
      isGpuComposed: Boolean(content.int(fields.gpuComposition)),
      jank: (content.int(fields.jank) ?? 0) | dropped,
    };
    this.starts.push({ cookie: content.int(fields.cookie) ?? 0, frame });
  }

  /** In order of start. */
  frames(): TimelineFrame[] {
    for (const { cookie, frame } of this.starts) frame.endNs = this.ends.get(cookie) ?? NaN;
    const whole = this.starts.map(({ frame }) => frame).filter(({ startNs, endNs }) => endNs >= startNs);
    this.reading.builder.skip(
      'frames of the frame timeline without an end',
      this.starts.length - whole.length,
    );
    return whole.sort((a, b) => a.startNs - b.startNs);
  }
}

/** Gives each process a track of expected frames and one of actual frames. */
export function logTimeline(frames: TimelineFrame[], reading: Reading): void {
  const { log, tracks, details, descriptors } = reading;
  const expected = new Set<string>();
  frames.forEach((frame, group) => {
    const { pid, token, isActual, startNs, endNs } = frame;
    // The layers of one app share a prediction.
    if (!isActual && expected.size === expected.add(`${pid} ${token}`).size) return;
    const track = tracks.ofOperations(pid, isActual ? 'Actual frames' : 'Expected frames');
    const label = labelOf(frame);
    if (!frame.isDisplay) label.name = qualified(label.name, pid, descriptors);
    track.zoneInGroup(group, log.label(label), startNs, endNs, details.of(linesOf(frame)));
  });
}

/** Frames go by their outcome, so that the statistics count each kind of jank. */
function labelOf({ isActual, isDisplay, jank }: TimelineFrame): Label {
  const kind = isDisplay ? 'display frame' : 'frame';
  if (!isActual) return { name: `Expected ${kind}`, color: COLORS.expected };
  const [reasons, states] = [jankReasons(jank), namesOf(jank, STATES)];
  if (reasons.length > 0) {
    const color = isDisplay || jank & APP_DEADLINE_MISSED ? COLORS.ownJank : COLORS.otherJank;
    return { name: `Janky ${kind}: ${reasons.join(', ')}`, color };
  }
  return states.length > 0
    ? { name: `Actual ${kind}: ${states.join(', ')}`, color: COLORS.state }
    : { name: `Actual ${kind}`, color: COLORS.good };
}

function linesOf(frame: TimelineFrame): string[] {
  const { token, layer, displayToken, present = 0, isGpuComposed, jank } = frame;
  const facts = {
    'vsync id': token,
    layer: frame.isActual ? layer : undefined,
    presented: PRESENTED[present],
    state: namesOf(jank, STATES).join(', '),
    'display frame': displayToken,
    composition: isGpuComposed && 'GPU',
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
}
