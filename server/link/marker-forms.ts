import type { ZoneKind } from '../protocol/capture';

/** A call that makes a zone, and where the zone's name comes from. */
export interface MarkerForm {
  /** A regular expression's source, matched against the whole callee. */
  names: string;
  kind: ZoneKind;
  /** The first argument from this position on that holds a string. */
  string?: number;
  /** The argument whose very text is a name. */
  token?: number;
  /** Without a string, the zone is named after its function. */
  byFunction?: true;
  /** It makes no zone, but declares a stat: `token` is the id that scopes use, and `string` its display text. */
  declares?: true;
}

const CPU_FORMS: Omit<MarkerForm, 'kind'>[] = [
  // Tracy
  { names: 'Zone(?:Scoped|Named)NC?S?|ZoneTransientNC?S?|TracyCZoneNC?S?', string: 0 },
  { names: 'Zone(?:Scoped|Named)C?S?|ZoneTransientS?|TracyCZoneC?S?', byFunction: true },
  // 0 A.D.
  { names: 'PROFILE2(?:_IFSPIKE|_AGGREGATED)?|PROFILE3(?:_GPU)?|RecordRegionEnter', string: 0 },
  // Perfetto and Chromium, whose first string is a category
  { names: 'TRACE_EVENT(?:_BEGIN)?[012]?', string: 1 },
  { names: 'ATRACE_(?:NAME|BEGIN)|ATrace_beginSection', string: 0 },
  { names: 'ATRACE_CALL', byFunction: true },
  // Unreal
  { names: 'TRACE_CPUPROFILER_EVENT_SCOPE(?:_ON_CHANNEL|_CONDITIONAL)?|SCOPED_NAMED_EVENT', token: 0 },
  { names: 'TRACE_CPUPROFILER_EVENT_SCOPE_(?:STR|TEXT)\\w*|SCOPED_NAMED_EVENT_(?:TEXT|F)', string: 0 },
  { names: '(?:QUICK_|CONDITIONAL_)?SCOPE_CYCLE_COUNTER', token: 0 },
  { names: 'CSV_SCOPED_TIMING_STAT_EXCLUSIVE', token: 0 },
  { names: 'CSV_SCOPED_TIMING_STAT', token: 1 },
  { names: 'DECLARE_SCOPE_CYCLE_COUNTER', string: 0, token: 1 },
  { names: 'DECLARE_CYCLE_STAT(?:_EXTERN)?', string: 0, token: 1, declares: true },
  // Optick, easy_profiler, MicroProfile, Remotery, Superluminal
  { names: 'OPTICK_(?:EVENT|CATEGORY|PUSH|FRAME)|EASY_(?:BLOCK|FUNCTION)', string: 0, byFunction: true },
  { names: 'MICROPROFILE_(?:SCOPEI|ENTERI)', string: 1 },
  { names: 'rmt_(?:Scoped|Begin)CPUSample', token: 0 },
  { names: 'PERFORMANCEAPI_INSTRUMENT\\w*', string: 0, byFunction: true },
  // Rust's profiling, puffin, tracing and tracy-client
  { names: 'profiling::scope!|profile_scope!|(?:(?:trace|debug|info|warn|error)_)?span!', string: 0 },
  { names: 'profiling::function|instrument|(?:function_scope|profile_function)!', byFunction: true },
  // Unity, PyTorch, NVTX in Python, and the web
  { names: 'BeginSample|ProfilerMarker|record_function|range_push|nvtx\\.(?:range|annotate)', string: 0 },
  { names: 'performance\\.measure|console\\.time', string: 0 },
];

/** Only what the server's index of zone sites cannot tell: a second name, a declaration, a call on `this`. */
const GPU_FORMS: Omit<MarkerForm, 'kind'>[] = [
  { names: 'DECLARE_GPU_(?:DRAWCALL_)?STAT(?:_NAMED)?(?:_EXTERN)?', token: 0, string: 1, declares: true },
  { names: 'SCOPED_GPU_STAT|RDG_GPU_STAT_SCOPE', token: 1 },
  { names: 'SCOPED_(?:CONDITIONAL_)?DRAW_EVENTF?|BEGIN_DRAW_EVENTF?', token: 1, string: 2 },
  { names: 'RDG_EVENT_SCOPE_STAT|RHI_BREADCRUMB_EVENT_STAT(?:_F)?', token: 1, string: 2 },
  { names: 'RDG_EVENT_NAME|RegionEnter', string: 0 },
];

export const MARKER_FORMS: MarkerForm[] = [
  ...CPU_FORMS.map((form) => ({ ...form, kind: 'cpu' as const })),
  ...GPU_FORMS.map((form) => ({ ...form, kind: 'gpu' as const })),
];

const PATTERNS = MARKER_FORMS.map((form) => ({ form, pattern: new RegExp(`^(?:${form.names})$`) }));

export const formOf = (callee: string): MarkerForm | undefined =>
  PATTERNS.find(({ pattern }) => pattern.test(callee))?.form;

const FUNCTION_MACRO = /\b__(?:func|FUNCTION|PRETTY_FUNCTION|FUNCSIG)__\b/;

export const isNamedByFunction = (form: MarkerForm, args: string[]): boolean =>
  form.byFunction ?? args.some((arg) => FUNCTION_MACRO.test(arg));
