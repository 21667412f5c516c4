import { expect, test } from 'vitest';
import { AS_RECORDED } from '../../server/protocol/findings';
import { frameChoices, resetChoices, setRepair, trackChoices } from '../../webview/choices';
import { Host } from '../../webview/host';

/** A host whose extension accepts every interpretation. */
function openHost() {
  const host: Host = new Host({
    postMessage(message) {
      if (message.type === 'interpret')
        host.receive({ ...message, type: 'status', status: host.state.status });
    },
    getState: () => undefined,
    setState: () => undefined,
  });
  return host;
}

const labels = (items: { label: string }[]) => items.map(({ label }) => label);

test.each(['queue', 'a.b (c) [d] {2} ^$|*+?\\', 'stream-7/0', '', 'two\nlines'])(
  'the pattern for the track %j matches that name alone',
  (name) => {
    const host = openHost();
    trackChoices(host, { name, kind: 'cpu' })[0].run();
    const pattern = new RegExp(host.state.interpretation.gpuTracks[0]);
    expect([name, `${name} 2`, `x${name}`].map((other) => pattern.test(other))).toEqual([true, false, false]);

    trackChoices(host, { name, kind: 'gpu' })[0].run();
    expect(host.state.interpretation).toEqual(AS_RECORDED);
  },
);

test('taking back "all tracks" leaves those chosen one by one', () => {
  const host = openHost();
  trackChoices(host, { name: 'a', kind: 'cpu' })[0].run();
  trackChoices(host, { name: 'b', kind: 'cpu' })[1].run();
  const items = trackChoices(host, { name: 'b', kind: 'gpu' });
  expect(labels(items)).toEqual(['Stop Treating All Tracks as GPU Time']);
  items[0].run();
  expect(host.state.interpretation.gpuTracks).toEqual(['^a$']);
});

test('a track that the file itself calls GPU time offers nothing', () => {
  expect(trackChoices(openHost(), { name: 'queue', kind: 'gpu' })).toEqual([]);
});

test('the frame zone is taken back from any zone', () => {
  const host = openHost();
  frameChoices(host, 'tick')[0].run();
  expect(host.state.interpretation.frameZone).toBe('tick');
  expect(labels(frameChoices(host, 'tick'))).toEqual(['Stop Treating "tick" as a Frame']);
  frameChoices(host, 'other')[1].run();
  expect(host.state.interpretation).toEqual(AS_RECORDED);
});

test('repairs go on and off one by one, or all with the other choices', () => {
  const host = openHost();
  expect(resetChoices(host)).toEqual([]);
  for (const check of ['a', 'b', 'a']) setRepair(host, check, true);
  setRepair(host, 'b', false);
  expect(host.state.interpretation.repairs).toEqual(['a']);
  resetChoices(host)[0].run();
  expect(host.state.interpretation).toEqual(AS_RECORDED);
});
