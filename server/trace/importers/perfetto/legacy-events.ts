/** Events that have no type, but a phase of Chrome's JSON format. */

import type { LoggedTrack } from '../../model/event-log';
import { FlowRole } from '../../model/flows';
import { annotationName, annotationNumber } from './annotations';
import { type Event, UNNAMED } from './event';
import type { Message } from './message';
import type { Reading } from './reading';
import { Annotation, Legacy, TrackEvent } from './schema';

const NS_PER_US = 1000;
const FLOW_OUT = 2;

/** Returns the thread of the zone that the event begins or ends, if it does. */
export function readLegacyEvent(event: Event, legacy: Message, reading: Reading): LoggedTrack | undefined {
  const { builder, log, operations } = reading;
  const { time, name = UNNAMED } = event;
  const phase = String.fromCharCode(legacy.int(Legacy.phase) ?? 0);
  switch (phase) {
    case 'B':
      event.track().begin(event.label(), time, event.detail());
      return event.track();
    case 'E':
      event.track().end(time, event.labelIfNamed(), event.detail());
      return event.track();
    case 'X': {
      const end = time + NS_PER_US * (legacy.int(Legacy.durationUs) ?? NaN);
      event.track().zone(event.label(), time, end, event.detail());
      return event.track();
    }
    case 'b':
    case 'S':
      operations.begin(scopedId(event, legacy), event);
      break;
    case 'e':
    case 'F':
      operations.end(scopedId(event, legacy), event);
      break;
    case 'i':
    case 'I':
    case 'R':
    case 'n':
    case 'T':
    case 'p':
      log.instant(time, event.text(), event.track());
      reading.noteInstant(event, event.track());
      break;
    case 's':
    case 't':
    case 'f':
      log.flow(`${name} ${scopedId(event, legacy)}`, event.track(), time, flowRole(phase, legacy));
      break;
    case 'C':
      readCounters(event, reading);
      break;
    case 'M':
      readMetadata(event, reading);
      break;
    default:
      builder.skip('legacy events on objects, contexts and samples');
  }
  return undefined;
}

/** A flow that rides on a zone's own event. */
export function readBoundFlow({ time }: Event, legacy: Message, track: LoggedTrack, { log }: Reading): void {
  const [id, direction] = [legacy.unsigned(Legacy.bindId), legacy.int(Legacy.flowDirection)];
  if (id === undefined || !direction) return;
  log.flow(String(id), track, time, direction === FLOW_OUT ? FlowRole.start : FlowRole.step);
}

/** Events belong together by category and id, since an end need have no name. */
function scopedId(event: Event, legacy: Message): string {
  const local = legacy.unsigned(Legacy.localId);
  const id = local ?? legacy.unsigned(Legacy.globalId) ?? legacy.unsigned(Legacy.unscopedId);
  const process = local === undefined ? '' : event.pid();
  return [event.categories().join(), legacy.string(Legacy.scope), process, id].join('\0');
}

function flowRole(phase: string, legacy: Message): FlowRole {
  if (phase === 's') return FlowRole.start;
  return phase === 't' || legacy.int(Legacy.bindToEnclosing) ? FlowRole.step : FlowRole.beforeNext;
}

function readCounters(event: Event, { counters }: Reading): void {
  const { name = UNNAMED } = event;
  for (const annotation of event.message.messages(TrackEvent.annotations)) {
    const series = annotationName(annotation, event.sequence);
    const value = Number(annotationNumber(annotation));
    counters.addNamed(event.pid(), series === 'value' ? name : `${name} ${series}`, event.time, value);
  }
}

function readMetadata(event: Event, { builder, descriptors }: Reading): void {
  const [pid, thread] = [event.pid(), event.thread()];
  const name = event.message.messages(TrackEvent.annotations)[0]?.string(Annotation.string);
  if (event.name === 'thread_name' && thread) descriptors.nameThread(thread, name);
  else if (event.name === 'process_name' && pid !== undefined) descriptors.nameProcess(pid, name);
  else builder.skip('metadata events');
}
