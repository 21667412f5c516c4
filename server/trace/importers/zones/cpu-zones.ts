import type { Nanoseconds } from '../../../protocol/capture';
import { colorAt, forAll, type Part } from './handlers';
import type { Reading } from './reading';

const ADDRESS_BYTES = 8;
/** How far down its stack the zone of a validated end is looked for. */
const MOST_SEARCHED = 64;
const HEX_VALUES_SINCE = 74;

export function cpuZones({ builder, events, clock, names, locations, threads }: Reading): Part {
  /** By row of the details. A zone's texts are joined once, when they are all there. */
  const longTexts = new Map<number, string>();

  function begin(location: number, time: Nanoseconds): void {
    const state = threads.running;
    (state.track ??= builder.addTrack({ name: '', kind: 'cpu' })).begin(location, time);
    state.openIds.push(state.nextId);
    state.openDetails.push(0);
    state.nextId = 0;
  }

  function end(time: Nanoseconds): void {
    const state = threads.running;
    const { openIds, openDetails, track, nextId } = state;
    state.nextId = 0;
    let depth = openIds.length - 1;
    const lowest = Math.max(0, depth - MOST_SEARCHED);
    // Ids show a zone that skipped its end, which stops Tracy's own tools.
    while (depth >= lowest && openIds[depth] !== nextId) depth--;
    if (depth < lowest) {
      builder.strayEnds.push({ time, thread: state.index, name: 0 });
      return;
    }
    while (openIds.length > depth) {
      openIds.pop();
      openDetails.pop();
      if (openIds.length > depth) track!.leaveOpen();
      else track!.end(time);
    }
  }

  /** Changes the details of the innermost zone, if the event is about that. */
  function describe(change: (row: number) => void): void {
    const state = threads.running;
    const { openIds, openDetails, track, nextId } = state;
    state.nextId = 0;
    if (openIds.at(-1) !== nextId) {
      builder.skip('texts and colours outside their zone');
      return;
    }
    const row = (openDetails[openDetails.length - 1] ||= builder.details.addRow());
    track!.setDetail(row);
    change(row);
  }

  const addText = (text: string): void =>
    describe((row) => {
      const texts = builder.details.columns.text;
      if (texts[row] === 0) texts[row] = names.idOf(text);
      else {
        const joined = `${longTexts.get(row) ?? builder.strings[texts[row]!]!}\n${text}`;
        builder.budget.chargeObject(text);
        builder.budget.check('textBytes', joined.length);
        longTexts.set(row, joined);
      }
    });

  return {
    handlers: {
      ThreadContext() {
        clock.thread.reset();
        threads.switchTo(events.u32(0));
      },
      ThreadGroupHint: () => (threads.byId(events.u32(0)).groupHint = events.i32(4)),
      ...forAll(
        [
          'ZoneBegin',
          'ZoneBegin32',
          'ZoneBegin16',
          'ZoneBeginCallstack',
          'ZoneBeginCallstack32',
          'ZoneBeginCallstack16',
        ],
        () => {
          const timeBytes = events.fieldBytes - ADDRESS_BYTES;
          begin(locations.ofAddress(events.address(timeBytes)), clock.nextPacked(clock.thread, 0, timeBytes));
        },
      ),
      ...forAll(['ZoneBeginAllocSrcLoc', 'ZoneBeginAllocSrcLocCallstack'], () =>
        begin(locations.take(), clock.next(clock.thread, 0)),
      ),
      ...forAll(['ZoneEnd', 'ZoneEnd32', 'ZoneEnd16'], () =>
        end(clock.nextPacked(clock.thread, 0, events.fieldBytes)),
      ),
      ZoneValidation: () => (threads.running.nextId = events.u32(0)),
      ZoneText: () => addText(names.take()),
      ZoneValue() {
        const value = events.address(0);
        addText(events.protocol >= HEX_VALUES_SINCE ? `${value} [0x${value.toString(16)}]` : String(value));
      },
      ZoneName: () => describe((row) => (builder.details.columns.name[row] = names.idOf(names.take()))),
      ZoneColor: () => describe((row) => (builder.details.columns.color[row] = colorAt(events, 0))),
    },

    finish() {
      for (const [row, text] of longTexts) builder.details.columns.text[row] = names.idOf(text);
      for (const { track, openIds } of threads.all) {
        if (!track) continue;
        openIds.forEach(() => track.leaveOpen());
        locations.toSites(track.zonesSoFar().site, 'cpu');
      }
    },
  };
}
