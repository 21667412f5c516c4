import type { MarkerForm } from '../api';

export const MARKERS: MarkerForm[] = [
  // Tracy
  { names: 'Zone(?:Scoped|Named)NC?S?|ZoneTransientNC?S?|TracyCZoneNC?S?', name: 0 },
  { names: 'Zone(?:Scoped|Named)C?S?|ZoneTransientS?|TracyCZoneC?S?', byFunction: true },
  // 0 A.D., whose GPU profiler also calls its own `RegionEnter`
  { names: 'PROFILE2(?:_IFSPIKE|_AGGREGATED)?|PROFILE3(?:_GPU)?|RecordRegionEnter', name: 0 },
  { names: 'RegionEnter', name: 0, isGpu: true },
  // Perfetto and Chromium, whose first string is a category
  { names: 'TRACE_EVENT(?:_BEGIN)?[012]?', name: 1 },
  { names: 'ATRACE_(?:NAME|BEGIN)|ATrace_beginSection', name: 0 },
  { names: 'ATRACE_CALL', byFunction: true },
  // Unreal
  { names: 'TRACE_CPUPROFILER_EVENT_SCOPE(?:_ON_CHANNEL|_CONDITIONAL)?|SCOPED_NAMED_EVENT', id: 0 },
  { names: 'TRACE_CPUPROFILER_EVENT_SCOPE_(?:STR|TEXT)\\w*|SCOPED_NAMED_EVENT_(?:TEXT|F)', name: 0 },
  { names: '(?:QUICK_|CONDITIONAL_)?SCOPE_CYCLE_COUNTER|CSV_SCOPED_TIMING_STAT_EXCLUSIVE', id: 0 },
  { names: 'CSV_SCOPED_TIMING_STAT', id: 1 },
  { names: 'DECLARE_SCOPE_CYCLE_COUNTER', name: 0, id: 1 },
  { names: 'DECLARE_CYCLE_STAT(?:_EXTERN)?', name: 0, id: 1, declares: true },
  {
    names: 'DECLARE_GPU_(?:DRAWCALL_)?STAT(?:_NAMED)?(?:_EXTERN)?',
    id: 0,
    name: 1,
    declares: true,
    isGpu: true,
  },
  { names: 'RDG_EVENT_NAME', name: 0, isGpu: true },
  // Optick, easy_profiler, MicroProfile, Remotery, Superluminal
  { names: 'OPTICK_(?:EVENT|CATEGORY|PUSH|FRAME)|EASY_(?:BLOCK|FUNCTION)', name: 0, byFunction: true },
  { names: 'MICROPROFILE_(?:SCOPEI|ENTERI)', name: 1 },
  { names: 'rmt_(?:Scoped|Begin)CPUSample', id: 0 },
  { names: 'PERFORMANCEAPI_INSTRUMENT\\w*', name: 0, byFunction: true },
];
