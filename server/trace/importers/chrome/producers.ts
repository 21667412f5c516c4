/** How each program that writes this format shows which tracks are GPU time, and what a frame is. */

import type { ZoneRole } from '../../../protocol/capture';
import { FlowRole } from '../../model/flows';

/** Holds if any one pattern matches. */
export interface Signs {
  /** Matches an event's whole `cat`. */
  category?: RegExp;
  thread?: RegExp;
  process?: RegExp;
  /** Matches `process/thread`, where neither name says enough alone. */
  path?: RegExp;
  /** Matches `process_labels`. */
  label?: RegExp;
}

export interface Producer {
  /** Anywhere in the file. */
  knownBy: Signs;
  gpu: Signs;
}

/** Kineto and its forks put the name of their device before a category, and in the label of its process. */
const DEVICE = '(gpu|cuda|xpu|mtia|npu|hpu|mlu|gcu|musa)';
export const DEVICE_LABEL = new RegExp(`^${DEVICE} ?\\d+$`, 'i');
/** The thread on which Kineto writes one zone, `PyTorch Profiler (0)`, around all that it recorded. */
export const RECORDING_SPAN = /^PyTorch Profiler$/;
const KINETO_WORK = new RegExp(`^([Kk]ernel|Memcpy|Memset|mtia_ccp_events|${DEVICE}_mem(cpy|set))$`);
const KINETO_ANNOTATION = new RegExp(`^${DEVICE}_user_annotation$`, 'i');
const KINETO_WAIT = new RegExp(`^${DEVICE}_sync$`);
const KINETO_GPU = anyOf(KINETO_WORK, KINETO_ANNOTATION, KINETO_WAIT);
/** Kineto files a Python thread that it has no id for under process 0, which is also the first device. */
export const KINETO_CPU = /^(cpu_op|python_function)$/;
const KINETO_CALL = /^(Runtime|\w+_(runtime|driver))$/;
/** A host's name may stand before it. With `Compute` behind it, it is TensorFlow's time for launching. */
const XLA_DEVICE = /(^|\s)\/device:[GT]PU:\d+(?!\d| Compute)/;
const XLA_HOST = /(^|\s)\/host:CPU$/;
const XLA_STREAM = /^Stream #\d+/;
const TENSORFLOW_STREAM = /GPU:\d+\/(stream:|memcpy)/i;
const ASCEND_DEVICE = /(^|_)Ascend Hardware\b/;
/** These sum up, or repeat, the tasks of the device. */
const ASCEND_DERIVED = /(^|_)(Overlap Analysis|HCCL|Communication)$/;
const ROCPROF_GPU = /^(GPU\d+|COPY)$/;
const OPENCL_QUEUE = /^(IOQ|OOQ)\b/;
const NSYS_STREAM = /(^|\s)Device \d+\/Stream \d+$/;
/** An NVTX range, stretched over the kernels that were launched in it. */
const NSYS_RANGE = /^nvtx-kernel$/;
const NSYS_GPU: Signs = { path: NSYS_STREAM, category: NSYS_RANGE };
export const CHROMIUM_DEVICE = /(^|,)disabled-by-default-gpu\.device(,|$)/;

/** The part that an event of this category has in the flow of its correlation id. */
export function correlatedRole(category: string): FlowRole {
  if (KINETO_CALL.test(category)) return FlowRole.start;
  return KINETO_WORK.test(category) || KINETO_WAIT.test(category) ? FlowRole.finish : FlowRole.none;
}

/** The same for an event of this process. XLA writes no categories. */
export function correlatedRoleIn(process: string): FlowRole {
  if (XLA_HOST.test(process)) return FlowRole.start;
  return XLA_DEVICE.test(process) ? FlowRole.finish : FlowRole.none;
}

export const KINETO_LAUNCH_FLOW = 'ac2g';

/** The categories of `gpu-zones export`. A frame is an instant with its set's name, its number as `id`, and a `dur`. */
export const EXPORTED = {
  gpu: 'gpu-zones.gpu',
  annotation: 'gpu-zones.gpu-annotation',
  wait: 'gpu-zones.gpu-wait',
  cpu: 'gpu-zones.cpu',
  async: 'gpu-zones.async',
  frame: 'gpu-zones.frame',
  partialFrame: 'gpu-zones.partial-frame',
  /** Further categories follow these: a message's severity, and a plot's unit and whether it is `stepped`. */
  message: 'gpu-zones.message',
  plot: 'gpu-zones.plot',
} as const;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

/** A file may have several, as when traces were merged. */
export const PRODUCERS: Record<string, Producer> = {
  gpuZones: { knownBy: { category: /^gpu-zones\./ }, gpu: { category: /^gpu-zones\.gpu/ } },
  // Its GPU process, `CrGpuMain` and the category `gpu` are all time on the CPU.
  chromium: {
    knownBy: {
      category: /(^|,)(toplevel|disabled-by-default-[^,]*)(,|$)/,
      thread: /^(Cr(Browser|Renderer|Gpu)Main|Chrome_\w+Thread|VizCompositorThread)$/,
      process: /^GPU Process$/i,
    },
    gpu: { category: CHROMIUM_DEVICE },
  },
  pytorch: {
    knownBy: {
      category: /^(cpu_op|cuda_runtime|python_function|user_annotation|gpu_user_annotation|cuda_sync)$/,
      label: DEVICE_LABEL,
      thread: RECORDING_SPAN,
    },
    gpu: { category: KINETO_GPU, label: DEVICE_LABEL },
  },
  legacyPytorch: {
    knownBy: { process: /^CPU functions$/ },
    gpu: { process: /^(CUDA|NPU|XPU|MLU) functions$/i },
  },
  ascend: { knownBy: { process: ASCEND_DEVICE }, gpu: { process: anyOf(ASCEND_DEVICE, ASCEND_DERIVED) } },
  xla: { knownBy: { process: XLA_DEVICE }, gpu: { process: XLA_DEVICE } },
  rocprof: { knownBy: { process: /^CPU (HIP|HSA) API$/ }, gpu: { process: ROCPROF_GPU } },
  // `/job:…/device:GPU:0` is the time that launching takes on the CPU.
  tensorflow: {
    knownBy: { process: /^\/(job|device|host|gpu):/i },
    gpu: { process: TENSORFLOW_STREAM, thread: XLA_STREAM },
  },
  openClInterceptLayer: { knownBy: { thread: OPENCL_QUEUE }, gpu: { thread: OPENCL_QUEUE } },
  // It files the CPU's threads under `Device n` too.
  nsys2json: { knownBy: NSYS_GPU, gpu: NSYS_GPU },
  unitrace: { knownBy: { process: /DEVICE</ }, gpu: { category: /^gpu_op$/, process: /DEVICE</ } },
};

/** For a file of none of the above. ONNX Runtime, whose GPU work has the category `Kernel`, needs no more. */
export const HOME_MADE: Signs = {
  category: anyOf(KINETO_GPU, /(^|,)\s*(gpu|Gpu|GPU)(?![a-z])/),
  // A thread that feeds the GPU, or waits for it, runs on the CPU.
  thread: /^(?!.*(cpu|host|submi|launch|worker|driver|wait|watchdog))(.*[^a-z])?gpu/i,
  process: /^(gpu[ :#_-]?\d*( .*)?|COPY|CUDA functions)$/i,
};

/** The GPU tracks that run one launch after another. */
export const IN_ORDER_STREAM: Signs = {
  category: KINETO_WORK,
  thread: anyOf(XLA_STREAM, /^IOQ\b/),
  process: anyOf(ASCEND_DEVICE, ROCPROF_GPU),
  path: NSYS_STREAM,
};

/** Holds for a zone on a GPU track if all its patterns match. */
export interface RoleRule extends Omit<Signs, 'label' | 'path'> {
  role: ZoneRole;
  name?: RegExp;
}

/** The first that holds decides. Any other zone on a GPU track is work. */
export const ROLE_RULES: RoleRule[] = [
  { role: 'annotation', category: anyOf(KINETO_ANNOTATION, NSYS_RANGE, /^gpu-zones\.gpu-annotation$/) },
  // These carry a kernel's counters. Their times are made up, by dividing the capture evenly.
  { role: 'annotation', category: /^cuda_profiler_range$/ },
  { role: 'wait', category: anyOf(KINETO_WAIT, /^gpu-zones\.gpu-wait$/) },
  { role: 'wait', category: /^mtia_ccp_events$/, name: /^event_(wait|record)/ },
  { role: 'wait', process: ASCEND_DEVICE, name: /^(EVENT|NOTIFY|CAPTURE|MEM)[_ ]WAIT/i },
  { role: 'annotation', process: ASCEND_DERIVED },
  // TensorFlow repeats each kernel and each copy of its streams on one of these.
  { role: 'annotation', process: /GPU:\d+\/(stream:all|memcpy)/i },
  // XLA derives these lines from the device's own. One without a name has an id from 0xdeadbeef up.
  {
    role: 'annotation',
    process: XLA_DEVICE,
    thread:
      /(Steps|Modules|Name Scope|TraceMe)$|^(TensorFlow|Framework|Async XLA|Host Offload) Ops|^(Source code|Launch Stats|37359\d{5})$/,
  },
  { role: 'wait', process: XLA_DEVICE, thread: /Sync( Flag|s)$/ },
  // On a TPU this line is the work itself.
  { role: 'annotation', process: /\/device:GPU:/, thread: /^XLA Ops/ },
];
