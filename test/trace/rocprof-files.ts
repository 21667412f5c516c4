/** Results in the shape of `rocprofv3 --output-format json`. */

const KINDS = [
  { kind: 'HIP_RUNTIME_API', operations: ['hipLaunchKernel', 'hipMemcpy'] },
  { kind: 'MARKER_CORE_API', operations: ['roctxMarkA', 'roctxRangePushA', 'roctxRangeStartA'] },
  { kind: 'MARKER_CORE_RANGE_API', operations: ['roctxMarkA', 'roctxThreadRangeA', 'roctxProcessRangeA'] },
  { kind: 'MEMORY_COPY', operations: ['MEMORY_COPY_NONE', 'MEMORY_COPY_DEVICE_TO_HOST'] },
  { kind: 'KERNEL_DISPATCH', operations: ['KERNEL_DISPATCH_COMPLETE'] },
];
const [CPU, GPU] = [{ handle: 100 }, { handle: 101 }];
const SECONDS_AFTER_BOOT = 5e9;

export function record(name: string, id: number, start: number, end: number, more = {}) {
  const kind = KINDS.findIndex(({ operations }) => operations.includes(name));
  return {
    kind,
    operation: KINDS[kind].operations.indexOf(name),
    thread_id: 10,
    correlation_id: { internal: id, external: 0 },
    start_timestamp: SECONDS_AFTER_BOOT + start,
    end_timestamp: SECONDS_AFTER_BOOT + end,
    ...more,
  };
}

export const dispatch = (id: number, start: number, end: number) =>
  record('KERNEL_DISPATCH_COMPLETE', id, start, end, {
    dispatch_info: {
      agent_id: GPU,
      queue_id: { handle: 2 },
      kernel_id: 1,
      workgroup_size: { x: 64, y: 1, z: 1 },
      grid_size: { x: 4096, y: 1, z: 1 },
    },
    stream_id: { handle: 3 },
  });

export const processOf = (buffer_records: object, markers: Record<number, string> = {}, pid = 10) => ({
  metadata: { pid, command: ['/opt/sim', '--fast'] },
  agents: [
    { id: CPU, type: 1, gpu_index: -1 },
    { id: GPU, type: 2, gpu_index: 1, product_name: 'Big GPU' },
  ],
  strings: {
    buffer_records: KINDS,
    marker_api: Object.entries(markers).map(([key, value]) => ({ key: Number(key), value })),
  },
  kernel_symbols: [{ kernel_id: 1, demangled_kernel_name: 'void sim::advect<4>(float*) [clone .kd]' }],
  callback_records: { counter_collection: [] },
  buffer_records,
});

export const resultsOf = (...processes: object[]) => ({ 'rocprofiler-sdk-tool': processes });

export const EVERY_RECORD = resultsOf(
  processOf(
    {
      kernel_dispatch: [dispatch(2, 300, 800)],
      hip_api: [record('hipLaunchKernel', 2, 100, 200), record('hipMemcpy', 4, 600, 1000)],
      marker_api: [
        record('roctxRangePushA', 1, 0, 500),
        record('roctxMarkA', 3, 550, 550),
        record('roctxProcessRangeA', 5, 400, 700),
      ],
      memory_copy: [
        record('MEMORY_COPY_DEVICE_TO_HOST', 4, 800, 900, {
          src_agent_id: GPU,
          dst_agent_id: CPU,
          bytes: 4096,
        }),
      ],
      scratch_memory: [{}, {}],
    },
    { 1: 'step', 3: 'saved', 5: 'request' },
  ),
);
