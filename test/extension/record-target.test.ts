import { expect, test } from 'vitest';
import { withTracyVariables } from '../../extension/record/environment';
import { formatAddress, parseAddress, splitArguments } from '../../extension/record/target';

test.each([
  ['devkit', 'devkit:8086'],
  [' DevKit-3.lan:9000 ', 'devkit-3.lan:9000'],
  ['9000', 'localhost:9000'],
  [':9000', 'localhost:9000'],
  ['192.0.2.7', '192.0.2.7:8086'],
  ['::1', '[::1]:8086'],
  ['fe80::1%eth0', '[fe80::1%eth0]:8086'],
  ['[::1]:9000', '[::1]:9000'],
])('the address %j is %s', (typed, shown) => {
  expect(formatAddress(parseAddress(typed))).toBe(shown);
  expect(parseAddress(shown)).toEqual(parseAddress(typed));
});

test.each(['', ':', '0', 'devkit:', 'devkit:65536', 'devkit:x', 'dev kit', 'tcp://devkit', '[::1'])(
  '%j is no address',
  (typed) => expect(parseAddress(typed)).toBeUndefined(),
);

test.each([
  ['', []],
  ['  -a   b ', ['-a', 'b']],
  [`--map="Old Town" '' "it's"`, ['--map=Old Town', '', "it's"]],
  [String.raw`"C:\My Maps\" \\nas\maps`, ['C:\\My Maps\\', '\\\\nas\\maps']],
  ['$HOME * ; >out', ['$HOME', '*', ';', '>out']],
  ['a "b', undefined],
])('the arguments %j are %j', (typed, words) => expect(splitArguments(typed)).toEqual(words));

const ADDED = { TRACY_PORT: '21000', TRACY_NO_EXIT: '1', TRACY_ONLY_LOCALHOST: '1' };
const pairs = (variables) => Object.entries(variables).map(([name, value]) => ({ name, value }));

test.each([
  ['cppdbg', {}, { environment: pairs(ADDED) }],
  ['cppvsdbg', { environment: pairs({ A: 'b' }) }, { environment: pairs({ A: 'b', ...ADDED }) }],
  ['lldb', { env: { A: 'b' } }, { env: { A: 'b', ...ADDED } }],
  [
    'lldb-dap',
    { env: ['A'] },
    { env: ['A', 'TRACY_PORT=21000', 'TRACY_NO_EXIT=1', 'TRACY_ONLY_LOCALHOST=1'] },
  ],
])("%s gets Tracy's variables in the form that it reads", (type, own, expected) => {
  expect(withTracyVariables({ type, request: 'launch', ...own }, 21000)).toEqual({
    configuration: { type, request: 'launch', ...expected },
    port: 21000,
  });
});

test("a configuration's own variables stay, and its port is the one recorded", () => {
  const own = { TRACY_PORT: '9000', TRACY_NO_EXIT: '0' };
  const told = withTracyVariables({ type: 'cppdbg', request: 'launch', environment: pairs(own) }, 21000);
  expect(told.configuration.environment).toEqual(pairs({ ...own, TRACY_ONLY_LOCALHOST: '1' }));
  expect(told.port).toBe(9000);
});

test.each([
  [{ type: 'cppdbg', request: 'attach' }, 8086],
  [{ type: 'console-sdk', request: 'launch' }, 8086],
  [{ type: 'console-sdk', request: 'launch', env: { TRACY_PORT: 9000 } }, 9000],
])('%j cannot be told a port, so its program is expected on %d', (configuration, port) => {
  expect(withTracyVariables(configuration, 21000)).toEqual({ configuration, port });
});
