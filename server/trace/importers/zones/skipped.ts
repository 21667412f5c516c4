import type { EventKind } from '../../record/event-table';
import { CRASH_REMARK } from '../tracy/header';
import { forAll, type Part } from './handlers';
import type { Reading } from './reading';

const COUNTED: [what: string, kinds: EventKind[]][] = [
  ['call stacks', ['Callstack', 'CallstackSerial', 'CallstackAlloc']],
  ['descriptions of the program', ['MessageAppInfo']],
  ['frame images', ['FrameImage']],
  ['GPU annotations', ['GpuZoneAnnotation']],
  [
    'hardware samples',
    [
      'HwSampleCpuCycle',
      'HwSampleInstructionRetired',
      'HwSampleCacheReference',
      'HwSampleCacheMiss',
      'HwSampleBranchRetired',
      'HwSampleBranchMiss',
    ],
  ],
];

/** Counts what the trace does not keep. */
export function skipped({ builder, clock }: Reading): Part {
  const handlers: Part['handlers'] = {
    SectionEnter() {
      clock.next(clock.thread, 0);
      builder.skip('sections');
    },
    SectionLeave: () => clock.next(clock.thread, 0),
    CrashReport() {
      if (!builder.notes.remarks.includes(CRASH_REMARK)) builder.notes.remarks.push(CRASH_REMARK);
      builder.skip('crash reports');
    },
  };
  for (const [what, kinds] of COUNTED)
    Object.assign(
      handlers,
      forAll(kinds, () => builder.skip(what)),
    );
  return { handlers };
}
