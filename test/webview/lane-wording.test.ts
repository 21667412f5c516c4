import { expect, test } from 'vitest';
import { trackDetail, splitName } from '../../webview/timeline/lane-wording';

test.each([
  ['Main thread', '3750', '1.8K zones · id 3750'],
  ['GPU 0: stream 7', '7', '1.8K zones'],
  ['GPU 0: stream 17', '7', '1.8K zones · id 7'],
  ['graphics queue', 'Vulkan', '1.8K zones · Vulkan'],
  ['main', undefined, '1.8K zones'],
])('under %s with the detail %s stands %s', (name, detail, line) => {
  const track = { name, detail, kind: 'cpu', zoneCount: 1800, rowCount: 2, startNs: 0, endNs: 1 } as const;
  expect(trackDetail(track)).toBe(line);
});

test("a name's final number is kept in sight, and no longer ending", () => {
  expect(splitName('GPU 0: stream 20')).toEqual(['GPU 0: stream', ' 20']);
  expect(splitName('thread 28 (python3.10)')).toEqual(['thread 28 (python3.10)', '']);
  expect(splitName('audio')).toEqual(['audio', '']);
});
