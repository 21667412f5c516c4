/** The GPU's side of Vulkan, D3D12 and OpenGL, and their debug markers on both sides. */

import { memoised } from '../../../collections';
import type { LoggedTrack } from '../../model/event-log';
import type { Process } from '../compute/timeline';
import { colorOf, type Reading } from './reading';

interface Api {
  name: string;
  calls: string;
  workloads: string;
  markers: string;
}

/** It has the markers of both sides. The other APIs keep the GPU's among their workloads, where they have a text. */
const KHR_DEBUG = 'KHR_DEBUG_EVENTS';
const KhrClass = { mark: 52, range: 62, gpuRange: 63 };
const APIS: Api[] = [
  { name: 'Vulkan', calls: 'VULKAN_API', workloads: 'VULKAN_WORKLOAD', markers: 'VULKAN_DEBUG_API' },
  { name: 'D3D12', calls: 'DX12_API', workloads: 'DX12_WORKLOAD', markers: 'D3D12_PIX_DEBUG_API' },
  { name: 'D3D11', calls: 'DX11_API', workloads: 'DX11_WORKLOAD', markers: 'D3D11_PIX_DEBUG_API' },
  { name: 'OpenGL', calls: 'OPENGL_API', workloads: 'OPENGL_WORKLOAD', markers: KHR_DEBUG },
];
const CONTEXT = ['shortContextId', 'contextId', 'context'];
const COMMAND_LIST_TYPES = ['direct', 'bundle', 'compute', 'copy'];
const UNTESTED =
  'Vulkan, D3D12 and OpenGL workloads are read as NVIDIA documents them, but were tested only on made-up exports. ' +
  'Check what matters against Nsight Systems.';

/** For one API: each process's tracks by context, and those by GPU. */
type Queues = Map<Process, { count: number; byContext: Map<string, Map<number, LoggedTrack>> }>;

export function readGraphics(reading: Reading): void {
  const { timeline, builder } = reading;
  const otherQueues = timeline.queueCount;
  for (const api of APIS) {
    const queues: Queues = new Map();
    readCpuMarkers(reading, api);
    readWorkloads(reading, api, queues);
    readGpuMarkers(reading, api, queues);
  }
  if (timeline.queueCount > otherQueues) builder.notes.remarks.push(UNTESTED);
}

/** A thread may record several command lists in turn, so that their markers overlap. */
function readCpuMarkers(reading: Reading, { markers }: Api): void {
  const { log, ranges } = reading.timeline;
  const events = reading.events(markers);
  const { rows } = events;
  const [processKey, threadId] = [rows.process('globalTid'), rows.thread('globalTid')];
  const [textId, nameId, color] = [rows.number('textId'), rows.number('nameId'), rows.number('color')];
  const [id, eventClass] = [rows.number('correlationId'), rows.number('eventClass')];
  events.forEach((start, end) => {
    if (markers === KHR_DEBUG && ![KhrClass.mark, KhrClass.range].includes(eventClass())) return;
    const process = reading.process(processKey());
    const thread = process.thread(threadId());
    const text = reading.string(textId()) || reading.string(nameId());
    if (markers === KHR_DEBUG ? eventClass() === KhrClass.mark : end === start)
      log.instant(start, text, thread);
    else {
      ranges.addFree(thread, { text, start, end, color: colorOf(color()) });
      process.callsOf(markers).add(thread, start, end, id());
    }
  });
}

function readWorkloads(reading: Reading, api: Api, queues: Queues): void {
  const events = reading.events(api.workloads);
  const { rows } = events;
  const [processKey, id] = [rows.process('globalTid'), rows.number('correlationId')];
  const [gpu, context, listType] = [
    rows.number('gpu'),
    rows.text(...CONTEXT),
    rows.number('commandListType'),
  ];
  const textId = rows.number('textId');
  const label = reading.lookUp(rows.number('nameId'), (nameId) =>
    reading.timeline.log.label({ name: reading.string(nameId) || `${api.name} workload` }),
  );
  events.forEach((start, end) => {
    if (reading.string(textId())) return;
    const process = reading.process(processKey());
    const own = memoised(queues, process, () => ({
      count: 0,
      byContext: new Map<string, Map<number, LoggedTrack>>(),
    }));
    const byGpu = memoised(own.byContext, context(), () => new Map<number, LoggedTrack>());
    const queue = memoised(byGpu, gpu(), () => {
      // A context is an address, which would differ in the next capture.
      const kind = [api.name, COMMAND_LIST_TYPES[listType()], api.name === 'OpenGL' ? 'context' : 'queue'];
      return process.queue(`GPU ${Math.max(0, gpu())} ${kind.filter(Boolean).join(' ')} ${++own.count}`);
    });
    queue.zone(label(), start, end);
    process.callsOf(api.calls).link(queue, id(), start);
  });
}

/** A marker nests in the workloads of its queue. If that is unknown, it must not count their time again. */
function readGpuMarkers(reading: Reading, api: Api, queues: Queues): void {
  const { log } = reading.timeline;
  const isKhr = api.markers === KHR_DEBUG;
  const events = reading.events(isKhr ? KHR_DEBUG : api.workloads);
  const { rows } = events;
  const [processKey, id] = [rows.process('globalTid'), rows.number('correlationId')];
  const [gpu, context] = [rows.number('gpu'), rows.text(...CONTEXT)];
  const [textId, color, eventClass] = [
    rows.number('textId'),
    rows.number('color'),
    rows.number('eventClass'),
  ];
  events.forEach((start, end) => {
    const name = reading.string(textId());
    if (!name || (isKhr && eventClass() !== KhrClass.gpuRange)) return;
    const process = reading.process(processKey());
    const own = queues.get(process);
    const [byGpu] = own?.count === 1 ? own.byContext.values() : [own?.byContext.get(context())];
    const [known] = byGpu?.size === 1 ? byGpu.values() : [byGpu?.get(gpu())];
    const queue = known ?? process.queue(`GPU ${Math.max(0, gpu())} ${api.name} markers`);
    const role = own && !known ? 'annotation' : undefined;
    queue.zone(log.label({ name, role, color: colorOf(color()) }), start, end);
    process.callsOf(api.markers).link(queue, id(), start);
  });
}
