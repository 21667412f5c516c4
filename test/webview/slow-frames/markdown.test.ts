import { expect, test } from 'vitest';
import { copyExplanation, frameMarkdown, stretchMarkdown } from '../../../webview/slow-frames/markdown';
import { openTimeline, settle } from '../open-timeline';

const origin = { format: 'Tracy', repairs: [] };
const cause = (zone) => ({ zone, kind: 'gpu', excessNs: 5e6, file: '/home/me/pass.cpp', line: 7 });

test('a slow frame is copied with its sentence, its times and its causes', async () => {
  const { timeline, posted } = await openTimeline('stalls-lock');
  timeline.slowFrames.show(timeline.slowFrames.state.slow.get(106));
  await settle();
  copyExplanation(timeline);
  const { text } = posted.find(({ type }) => type === 'copy');
  expect(text).toMatch(
    /^### Frame 106\n\nFrame 106 took \d+ ms, .* `create_bind_group` waited .* for '`device trackers`', held by `create_texture` on `asset loader \d`\.\n/,
  );
  expect(text).toMatch(
    /^\| \+[\d.]+ ms \| CPU \| `create_bind_group` \| `stalls.cpp:\d+` \| `create_texture` .*holding `device trackers` \|$/m,
  );
});

test('names stay text, in the sentence and in the table', () => {
  const zone = '[x](http://a.b) `@all` | <img>\n# big';
  const report = {
    explanation: `Frame 3 took 9 ms. ${zone} took 5 ms more than *usual*.`,
    causes: [cause(zone), cause('Frame')],
    unzonedExcessNs: 0,
    frame: { number: 3, startNs: 0, endNs: 9e6 },
  };
  const lines = frameMarkdown(report, { ...origin, program: '<b>' }).split('\n');
  expect(lines[2]).toBe(
    'Frame 3 took 9 ms. `` [x](http://a.b) `@all` | <img> # big `` took 5 ms more than \\*usual\\*.',
  );
  expect(lines).toContain('- Capture: `<b>`, `Tracy`');
  expect(lines).toContain('| +5 ms | GPU | `` [x](http://a.b) `@all` \\| <img> # big `` | `pass.cpp:7` |');
});

test("a stretch's figures are for each frame", () => {
  const stretch = {
    first: 10,
    last: 19,
    startNs: 1e9,
    endNs: 1.2e9,
    medianNs: 20e6,
    typicalNs: 15e6,
    lostNs: 50e6,
    unzonedExcessNs: 0,
    explanation: 'Frames 10 to 19 lost 50 ms. bloom grew most.',
    causes: [cause('bloom')],
    limit: { wait: { zone: 'present', on: 'gpu', waitNs: 4e6 } },
  };
  expect(stretchMarkdown(stretch, origin)).toBe(`### Slow stretch of frames 10–19

Frames 10 to 19 lost 50 ms. \`bloom\` grew most.

- Capture: \`Tracy\`
- From 1.000000 s to 1.200000 s
- Median frame: 20 ms instead of 15 ms; 50 ms lost in all
- The CPU waited 4 ms a frame for the GPU in \`present\`

| Self time over typical a frame | On | Zone | Source |
| --: | :-- | :-- | :-- |
| +5 ms | GPU | \`bloom\` | \`pass.cpp:7\` |
`);
});
