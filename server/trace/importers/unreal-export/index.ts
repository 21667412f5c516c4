import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { CaptureError } from '../../model/capture-error';
import type { Importer } from '../importer';
import { findHeader } from './header';
import { readTimerStatistics } from './timer-statistics';
import { readTimingEvents } from './timing-events';

export const unrealExport: Importer = {
  name: 'Unreal Insights export',
  recognises: (_head, text) => findHeader(text) !== undefined,

  async read(input, builder) {
    const header = findHeader(legacyHookDecode(await input.head(), 'utf-8'))!;
    switch (header.kind) {
      case 'events':
        builder.format = 'Unreal Insights timing events';
        return readTimingEvents(input, header, builder);
      case 'statistics':
        builder.format = 'Unreal Insights timer statistics';
        return readTimerStatistics(input, header, builder);
      case 'timers':
      case 'threads':
        throw new CaptureError(
          `this is Unreal Insights' list of ${header.kind}, which has names but no times. ` +
            'Keep it beside the export of timing events, and open that',
        );
      case 'csvProfiler':
        throw new CaptureError(
          "this is a file of Unreal's CsvProfiler, which has figures for each frame but no zones. " +
            'Open a .utrace, or an export of timing events or timer statistics from Unreal Insights',
        );
    }
  },
};
