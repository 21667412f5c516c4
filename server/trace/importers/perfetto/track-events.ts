/** The events that programs write with Perfetto's SDK. */

import type { LoggedTrack } from '../../model/event-log';
import { FlowRole } from '../../model/flows';
import { Severity } from '../../model/trace';
import type { Event } from './event';
import { readBoundFlow, readLegacyEvent } from './legacy-events';
import type { Reading } from './reading';
import { EventType, GpuCorrelation, Interned, Log, TrackEvent } from './schema';

/** rocprofv3's, for work that the GPU did. */
const GPU_CATEGORIES = ['kernel_dispatch', 'memory_copy'];
/** By a log message's priority, of which the first two are unused. */
const SEVERITIES = [Severity.info, Severity.info, ...Object.values(Severity)];

export function readTrackEvent(event: Event, reading: Reading): void {
  reading.counters.readExtras(event.message, event.time, event.sequence);
  const track = readByType(event, reading);
  if (track) readFlows(event, track, reading);
}

/** Returns the track on which the event's flows have their point. On an async track they have none, and pass it by. */
function readByType(event: Event, reading: Reading): LoggedTrack | undefined {
  switch (event.message.int(TrackEvent.type)) {
    case EventType.begin:
      return readBegin(event, reading);
    case EventType.end:
      return readEnd(event, reading);
    case EventType.instant:
      return readInstant(event, reading);
    case EventType.counter:
      readCounter(event, reading);
      return undefined;
    default:
      if (event.legacy) return readLegacyEvent(event, event.legacy, reading);
      reading.builder.skip('track events of unknown types');
      return undefined;
  }
}

function readBegin(event: Event, { descriptors, tracks, operations }: Reading): LoggedTrack | undefined {
  const { uuid, time } = event;
  if (tracks.isOperation(uuid)) {
    operations.begin(uuid, event, descriptors.get(uuid)?.name);
    return undefined;
  }
  const track = event.track();
  track.begin(event.label(), time, event.detail());
  if (!descriptors.get(uuid)?.thread && event.categories().some((name) => GPU_CATEGORIES.includes(name)))
    tracks.markAs('gpu', track);
  return track;
}

function readEnd(event: Event, { tracks, operations }: Reading): LoggedTrack | undefined {
  if (tracks.isOperation(event.uuid)) {
    operations.end(event.uuid, event);
    return undefined;
  }
  const track = event.track();
  track.end(event.time, event.labelIfNamed(), event.detail());
  return track;
}

function readInstant(event: Event, reading: Reading): LoggedTrack | undefined {
  const { log, tracks } = reading;
  const track = tracks.isOperation(event.uuid) ? undefined : event.track();
  const entry = event.message.message(TrackEvent.log);
  const body = entry && event.sequence.text(Interned.logBodies, entry.unsigned(Log.bodyId));
  log.instant(event.time, event.text(body), track, SEVERITIES[entry?.int(Log.priority) ?? 0]);
  if (track) reading.noteInstant(event, track);
  return track;
}

function readCounter({ message, uuid, time, sequence }: Event, { counters }: Reading): void {
  const value = message.double(TrackEvent.doubleValue) ?? message.int(TrackEvent.value) ?? NaN;
  counters.addToTrack(uuid, time, value, sequence);
}

function readFlows(event: Event, track: LoggedTrack, reading: Reading): void {
  const { message, legacy, time } = event;
  const passing = [...message.fixedIds(TrackEvent.flows), ...message.ids(TrackEvent.oldFlows)];
  const ending = [...message.fixedIds(TrackEvent.endingFlows), ...message.ids(TrackEvent.oldEndingFlows)];
  for (const id of passing) reading.log.flow(String(id), track, time, FlowRole.step);
  for (const id of ending) reading.log.flow(String(id), track, time, FlowRole.last);
  if (legacy) readBoundFlow(event, legacy, track, reading);
  for (const id of message.message(TrackEvent.gpuCorrelation)?.ids(GpuCorrelation.submittedEvents) ?? [])
    reading.renderStages.noteSubmit(id, track, time);
}
