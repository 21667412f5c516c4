import {
  actualFrame,
  APP,
  atrace,
  bundle,
  configFor,
  print,
  schedSwitch,
  viewApp,
  waking,
} from '../trace/android-files';
import { begin, double, end, fixed64, pftrace, slice, snapshot, threadTrack } from '../trace/perfetto-files';

const legacy = (time: number, phase: string, name: string, more = {}, event = {}) => ({
  8: time,
  11: { 23: name, 22: 'io', 6: { 2: phase.charCodeAt(0), 18: 1, 19: 10, ...more }, ...event },
});
const annotations = [
  { 1: 1, 17: 1 },
  { 10: 'lod', 4: -2 },
  { 10: 'size', 11: { 10: 'x', 5: double(1.5) }, 12: { 2: 1 } },
  { 10: 'old', 8: { 2: 'key', 3: { 5: 7 }, 4: { 8: 'item' } } },
];

/** A trace with one of each kind of packet that is read. */
export const everyKindOfPacket = pftrace(
  snapshot([6, 1000], [3, 400], [64, 1, { 3: 1, 4: 1000 }]),
  { 60: { 1: 9, 3: { 1: 1, 2: 'game', 6: 'Game' } } },
  threadTrack(1, 10, 'main'),
  { 60: { 1: 2, 2: 'GPU queue', 5: 9 } },
  { 60: { 1: 3, 5: 2 } },
  { 60: { 1: 4, 2: 'heap', 5: 9, 8: { 3: 3, 4: 2, 5: 1 } } },
  {
    13: 1,
    59: { 11: { 11: 1, 31: 4 } },
    12: {
      1: { 1: 1, 2: 'gpu' },
      2: { 1: 1, 2: 'cull' },
      3: { 1: 1, 2: 'mesh' },
      4: { 1: 1, 2: 'cull.cpp', 3: 'cull', 4: 12 },
      20: { 1: 1, 2: 'a log line' },
      24: { 1: 1, 2: 'graphics' },
      29: { 1: 1, 2: 'oak' },
      47: { 1: 1, 2: { 1: { 1: 1, 2: 'reads', 7: 7, 8: 22 } }, 3: 1 },
    },
  },
  [0, 1, 2, 3, 4, 5].flatMap((frame) => slice(1000 + 1000 * frame, 2000 + 1000 * frame, 1, 'frame')),
  { 13: 2, 8: 1100, 11: { 9: 1, 10: 1, 3: 1, 34: 1, 4: annotations, 12: 5, 47: fixed64(7), 3000: { 1: 5 } } },
  end(1200, 1),
  slice(1300, 1400, 2, 'draw', { 48: fixed64(7), 33: { 2: 'draw.cpp', 4: 3 } }),
  slice(1500, 1600, 3, 'load'),
  { 8: 1, 58: 64, 11: { 9: 3, 21: { 2: 1, 3: 5 } } },
  { 8: 1700, 11: { 9: 4, 11: 4, 30: 10 } },
  { 8: 1800, 11: { 9: 4, 11: 4, 44: double(2.5) } },
  legacy(2100, 'X', 'whole', { 3: 1, 8: 1, 13: 2 }),
  legacy(2200, 'B', 'half', { 8: 1, 13: 1 }),
  legacy(2300, 'E', 'half'),
  legacy(2400, 'b', 'read', { 10: 1 }),
  legacy(2500, 'e', 'read', { 10: 1 }),
  legacy(2600, 's', 'post', { 6: 1 }),
  legacy(2700, 'f', 'post', { 6: 1, 12: 1 }),
  legacy(2800, 'C', 'fps', {}, { 4: { 10: 'value', 5: double(60) } }),
  { 10: 2, 44: { 1: 1, 2: 11, 5: 'worker', 6: 1 } },
  [1, 2].map((type) => ({ 10: 2, 11: { 1: 1, 9: type, 23: 'job' } })),
  { 8: 3000, 65: { 2: { 1: 50, 2: 1, 3: 10, 6: 8 } } },
  { 8: 3100, 53: { 1: 5, 2: 300, 13: 1, 17: 'pass', 10: 8, 6: { 1: 'width', 2: '640' } } },
  { 8: 0, 52: { 1: { 1: { 1: 1, 2: 'busy', 7: 37 } } } },
  {
    8: 3200,
    52: {
      2: [
        { 1: 1, 3: double(50) },
        { 1: 2, 2: 7 },
      ],
    },
  },
  { 8: 3250, 52: { 4: 1, 2: { 1: 1, 2: 64 } } },
  { 8: 3300, 63: { 1: 4, 2: 'driver', 3: 'slow path' } },
  begin(6500, 1, 'never ended'),
);

const markers = [
  'S|100|load|7',
  'G|100|net|get|1',
  'C|100|fps|60',
  'I|100|tap',
  'N|100|in|key',
  'F|100|load|7',
  'H|100|net|1',
];

/** A system trace with one of each kind of event that is read. */
export const androidTrace = Buffer.concat([
  viewApp(6, (frame) => (frame === 4 ? { draw: 30 } : {})),
  pftrace(
    configFor('com.example.game'),
    bundle(
      1,
      [
        markers.map((line, at) => print(1.01e9 + at, APP, line)),
        [1, 2, 3].map((at) => atrace(1e9 + 2e7 * at, 1e9 + 2e7 * at + 50, 103, 'eglSwapBuffers')),
        schedSwitch(1.01e9, 1, APP, 'game'),
        waking(1.02e9, APP),
        { 1: 1.02e9, 236: { 1: 103, 3: 'GLThread' } },
        { 1: 1.02e9, 332: { 2: 700_000 } },
        { 1: 1.02e9, 340: { 2: APP, 3: 4096 } },
      ],
      { 10: 9e8 },
    ),
    bundle(1, [], {
      3: 1,
      4: { 1: [1.09e9, 500], 2: [1, 0], 3: [0, APP], 5: 'game', 6: [0, 0], 7: 1.09e9, 8: APP },
      5: 2,
      6: 5,
      7: 6,
    }),
    actualFrame(1.05e9, 1.06e9, 300, 9, { 5: 'TX - org.demo/org.demo.Main#9', 6: 4, 9: 128 }),
    { 35: { 1: { 3: 1 } } },
  ),
]);
