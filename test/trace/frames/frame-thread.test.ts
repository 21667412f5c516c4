import { expect, test } from 'vitest';
import { frameModelOf } from '../../../server/trace/frames/frame-model';
import { NONE } from '../../../server/trace/model/trace';
import { traceOf, zone } from '../traces';

test('a track of no thread is not taken for the render thread of frames that have none', () => {
  const trace = traceOf([zone('Draw', 0, 8), zone('Draw', 10, 18)], { frameMarks: [0, 10, 20], until: 20 });
  Object.assign(trace.tracks[0], { kind: 'cpu', thread: NONE });
  const model = frameModelOf(trace, trace.frameSets[0]);
  expect(model.renderTrack).toBe(NONE);
  expect(model.cpuOf(model.rows[0]).busyNs).toBe(10);
});
