import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { TableBuilder } from '../../model/table';
import { FRAMES } from '../../model/trace';
import type { Address } from '../../record/event-reader';
import { closeFrames, mainFrameSet } from '../tracy/frames';
import { Ticks } from './clock';
import type { Part } from './handlers';
import type { Reading } from './reading';
import { joined, sortRows } from './rows';

const MAIN_SET = 0;

interface Marks {
  isContinuous: boolean;
  frames: TableBuilder<typeof FRAMES>;
}

export function frames({ builder, welcome, events, clock, names }: Reading): Part {
  /** By the address of the set's name, or by the name of a display's. */
  const sets = new Map<Address | string, Marks>();

  function mark(key: Address | string, isContinuous: boolean, start: Nanoseconds): void {
    memoised(sets, key, () => ({ isContinuous, frames: builder.table(FRAMES) })).frames.push({
      start,
      end: NaN,
      partial: 0,
    });
  }

  const { initBegin, initEnd, onDemand } = welcome;
  for (const ticks of [initBegin, initEnd, ...(onDemand ? [onDemand.ticks] : [])])
    mark(MAIN_SET, true, clock.toNs(Ticks.of(ticks)));

  return {
    handlers: {
      FrameMarkMsg: () => mark(events.address(8), true, clock.at(0)),
      FrameMarkMsgStart: () => mark(events.address(8), false, clock.at(0)),
      FrameVsync: () => mark(`Vsync ${events.u32(8)}`, true, clock.at(0)),
      FrameMarkMsgEnd() {
        const table = sets.get(events.address(8))?.frames;
        if (table) table.columns.end[table.length - 1] = clock.at(0);
        else builder.skip('ends of frames that began before the recording');
      },
    },

    finish() {
      // One name can lie at several addresses.
      const named = new Map<string | typeof MAIN_SET, Marks[]>();
      for (const [key, marks] of sets) {
        const name = key === MAIN_SET || typeof key === 'string' ? key : names.get('FrameName', key);
        memoised(named, name, () => []).push(marks);
      }
      for (const [name, all] of named) {
        const merged = sortRows(joined(all.map((marks) => marks.frames)), 'start');
        closeFrames(merged, all[0]!.isContinuous, builder.recordedUntilNs);
        builder.frameSets.push(
          name === MAIN_SET
            ? { name: 'Frames', ...mainFrameSet(merged, onDemand !== undefined, onDemand?.frames ?? 0) }
            : { name, firstNumber: 1, frames: merged },
        );
      }
    },
  };
}
