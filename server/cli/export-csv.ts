import { FrameFinder, leadingFrameSet } from '../trace/frames/frame-sets';
import { frameTimes } from '../trace/frames/membership';
import { NONE, type Trace } from '../trace/model/trace';
import { csvLine } from './csv';
import { sectionNotes } from './section-notes';

/** Without it, Excel reads UTF-8 as the local code page. */
const BYTE_ORDER_MARK = '\uFEFF';
// prettier-ignore
const COLUMNS = [
  'name', 'kind', 'track', 'frame', 'startNs', 'durationNs', 'depth', 'file', 'line', 'excluded', 'label', 'text',
];

/** One row for each section. */
export function* csvLines(trace: Trace): Iterable<string> {
  yield BYTE_ORDER_MARK + csvLine(COLUMNS);
  const set = leadingFrameSet(trace);
  const finder = set && new FrameFinder(set.frames);
  for (const track of trace.tracks) {
    const { start, end, site, parent, length } = track.zones;
    const times = frameTimes(track);
    const depths = new Uint32Array(length);
    for (let zone = 0; zone < length; zone++) {
      const { name, kind, file, line } = trace.sites[site[zone]!]!;
      const { excluded, label, text } = sectionNotes(trace, track.zones, zone);
      const row = finder?.at(times[zone]!) ?? NONE;
      const frame = set && row !== NONE ? set.firstNumber + row : null;
      const durationNs = excluded ? null : end[zone]! - start[zone]!;
      if (parent[zone] !== NONE) depths[zone] = depths[parent[zone]!]! + 1;
      // prettier-ignore
      yield csvLine([
        name, kind, track.name, frame, start[zone], durationNs, depths[zone], file, line, excluded, label, text,
      ]);
    }
  }
}
