/** The command and the recorder's process, against clients that these tests serve on loopback. */

import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { encodeRecord, FILE_HEADER } from '../../server/trace/record/container';
import { eventTypes } from '../../server/trace/record/event-table';
import { literalBlock } from '../../server/trace/record/session';
import { commandLine } from '../cli/command-line';
import { bundle } from '../trace/bundle';
import { recordingPath, recordsOf, survey } from './exchanges';
import { serve, serveRecording } from './stored-client.mjs';

const { folder } = await commandLine();
const recorder = join(folder, 'recorder.js');
copyFileSync((await bundle('server/trace/record/main.ts')).script, recorder);

const STORED_CLIENT = [process.execPath, join(import.meta.dirname, 'stored-client.mjs')];
const WHOLE = { zones: 13, answers: 20, cutShort: undefined };
const isPosix = process.platform !== 'win32';
const hasIPv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === '::1');

let count = 0;
const newOutput = () => join(folder, `${++count}.zones`);
const recorded = (output) => survey(readFileSync(output));

function start(output, args, prefix = []) {
  const [program, ...rest] = [
    ...prefix,
    process.execPath,
    join(folder, 'main.js'),
    'record',
    '--output',
    output,
  ];
  const child = spawn(program, [...rest, ...args.map(String)]);
  onTestFinished(() => void child.kill());
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (printed[stream] += text));
  return { child, printed, done: once(child, 'close').then(([status]) => ({ status, ...printed })) };
}
const record = (output, ...args) => start(output, args).done;

async function served(starting) {
  const server = await starting;
  onTestFinished(server.close);
  return server.port;
}
const attachTo = async (server) => ['--address', '127.0.0.1', '--port', await served(server)];

async function freePort() {
  const { port, close } = await serve(async () => undefined);
  close();
  return port;
}
const launching = async (...command) => [
  '--address',
  '127.0.0.1',
  '--port',
  await freePort(),
  '--',
  ...command,
];

/** A client that is still running: where the stored one said goodbye, this one says that it is alive. */
function running() {
  const alone = (kind) => literalBlock(Buffer.of(eventTypes(76).findIndex((type) => type.kind === kind)));
  return recordsOf('0.13.1.zones').map(({ kind, content }) => ({
    kind,
    content: content.equals(alone('Terminate')) ? alone('KeepAlive') : content,
  }));
}

/** A program that serves `running()`, prints its process id, and never exits by itself. */
function lingering() {
  const records = running().map(({ kind, content }) => encodeRecord(kind, 0, content));
  writeFileSync(join(folder, 'running.zones'), Buffer.concat([FILE_HEADER, ...records]));
  const stay = 'data:text/javascript,console.log(process.pid);setInterval(()=>{},1000)';
  return [STORED_CLIENT[0], '--import', stay, STORED_CLIENT[1], join(folder, 'running.zones')];
}

const hasAllNames = (output) =>
  expect
    .poll(async () => existsSync(output) && (await recorded(output)).answers, { timeout: 20_000 })
    .toBe(20);

async function expectRefusal(args, words) {
  const output = newOutput();
  const { status, stderr } = await record(output, ...args);
  expect([status, stderr.trim().split('\n')]).toEqual([2, [expect.stringContaining(words)]]);
  expect(existsSync(output)).toBe(false);
}

test.each(['0.10', '0.14.0-on-demand'])('finds the version of a %s client by trying', async (name) => {
  const output = newOutput();
  const result = await record(output, ...(await attachTo(serveRecording(recordingPath(`${name}.zones`)))));
  expect(result).toEqual({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining(`(Tracy ${name.slice(0, 4)})`),
  });
  expect(await recorded(output)).toMatchObject({ ...WHOLE, ending: 'exited' });
  expect(readdirSync(folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});

test.skipIf(!hasIPv6)('finds a client on this machine that listens only on IPv6', async () => {
  const port = await served(serveRecording(recordingPath('0.11.1.zones'), { host: '::1' }));
  expect(await record(newOutput(), '--port', port)).toMatchObject({ status: 0 });
});

test('starts a program, and passes its output through', async () => {
  const output = newOutput();
  const result = await record(output, ...(await launching(...STORED_CLIENT, recordingPath('0.12.2.zones'))));
  expect(result).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^The stored client is running.\r?\nRecorded/),
  });
  expect(await recorded(output)).toMatchObject(WHOLE);
});

test.runIf(isPosix).each(['SIGINT', 'SIGKILL'])(
  '%s to the command finishes the file and ends the program',
  async (signal) => {
    const output = newOutput();
    const { child, printed, done } = start(output, await launching(...lingering()));
    await hasAllNames(output);
    child.kill(signal);
    expect((await done).status).toBe(signal === 'SIGINT' ? 0 : null);
    expect(await recorded(output)).toMatchObject({ ...WHOLE, ending: 'stopped' });
    expect(() => process.kill(parseInt(printed.stdout), 0)).toThrow('ESRCH');
  },
);

test('--seconds ends the recording of a program that goes on', async () => {
  const output = newOutput();
  expect(
    await record(output, '--seconds', 0.2, ...(await attachTo(serveRecording(running())))),
  ).toMatchObject({ status: 0 });
  expect(await recorded(output)).toMatchObject({ ending: 'stopped' });
});

test('a dropped link keeps all that came', async () => {
  const output = newOutput();
  const result = await record(output, ...(await attachTo(serveRecording(running(), { drop: true }))));
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining('connection closed') });
  expect(await recorded(output)).toMatchObject({ ...WHOLE, ending: 'dropped' });
});

test('a killed recorder leaves all that came', async () => {
  const output = newOutput();
  const source = { host: '127.0.0.1', port: await served(serveRecording(running())) };
  const child = fork(recorder, [JSON.stringify({ output, source })]);
  await hasAllNames(output);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(await recorded(output)).toMatchObject({ zones: 13, cutShort: expect.stringContaining('cut off') });
});

test.runIf(isPosix)('a file that cannot grow keeps its whole records', async () => {
  const output = newOutput();
  const records = running().concat(Array(4000).fill({ kind: 'block', content: Buffer.of(0) }));
  const limited = ['sh', '-c', 'ulimit -f 16; exec "$@"', 'sh'];
  const result = await start(output, await attachTo(serveRecording(records)), limited).done;
  expect(result).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('file too large. What came before is kept'),
  });
  expect(await recorded(output)).toMatchObject({ ...WHOLE, cutShort: expect.stringContaining('cut off') });
});

test('a file is overwritten only with --force, and only by a recording', async () => {
  const output = newOutput();
  writeFileSync(output, 'precious');
  const client = await attachTo(serveRecording(recordingPath('0.14.0.zones')));
  expect(await record(output, ...client)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });
  expect(await record(output, '--force', ...(await launching('no-such-program')))).toMatchObject({
    status: 2,
  });
  expect(readFileSync(output, 'utf8')).toBe('precious');
  await record(output, '--force', ...client);
  expect(await recorded(output)).toMatchObject(WHOLE);
});

test('a program that was built without Tracy is told apart', async () =>
  expectRefusal(await launching(process.execPath, '-e', 'process.exit(3)'), 'status 3, and no Tracy client'));

test('a stranger on the port is not recorded in place of the program', async () => {
  const stranger = await attachTo(serveRecording(recordingPath('0.14.0.zones')));
  await expectRefusal([...stranger, '--', process.execPath, '-v'], 'already listens');
});

const speaking = (protocol) => (offered) => Buffer.of(offered === protocol ? 1 : 2);

test.each([
  ['uses Tracy 0.9 (protocol 63). These can be recorded: 0.10', speaking(63)],
  ['a Tracy newer than 0.14 (protocol 85)', speaking(85)],
  ['a development build of Tracy (protocol 77)', speaking(77)],
  ['an unknown version of Tracy', speaking(1000)],
  ['has already been profiled', () => Buffer.of(3)],
  ['is not a Tracy client', () => 'HTTP/1.1 400 Bad Request\r\n\r\n'],
  ['is not a Tracy client', () => Buffer.alloc(2000).fill(1, 0, 1)],
])('says that what listens %s', async (words, answer) => {
  const server = serve(async (socket, read) => socket.end(answer((await read(12)).readUInt32LE(8))));
  await expectRefusal(await attachTo(server), words);
});

async function asTheEditor(request, message = undefined) {
  const output = newOutput();
  const child = fork(recorder, [JSON.stringify({ output, ...request })]);
  const messages = [];
  child.on('message', (message) => messages.push(message));
  if (message) child.send(message);
  await once(child, 'close');
  return { output, messages };
}

test('a client that does not answer may have another profiler', async () => {
  const source = { host: '127.0.0.1', port: await served(serve(async () => undefined)) };
  const { messages } = await asTheEditor({ source, answerMs: 50 });
  expect(messages).toEqual([
    { type: 'finished', hasRecording: false, problem: expect.stringContaining('Another profiler') },
  ]);
});

test.each([
  ['stop', 'No program listened'],
  ['programEnded', 'ended without listening'],
])('%s ends the wait for a program', async (type, words) => {
  const { messages } = await asTheEditor({ source: { host: '127.0.0.1', port: await freePort() } }, { type });
  expect(messages).toEqual([
    { type: 'finished', hasRecording: false, problem: expect.stringContaining(words) },
  ]);
});

test('a replay reports the frames, and leaves a copy', async () => {
  const replay = recordingPath('0.14.0.zones');
  const { output, messages } = await asTheEditor({ source: { replay } });
  expect(messages[0]).toEqual({ type: 'connected', program: 'features', tracyVersion: '0.14' });
  expect(messages.slice(-2)).toMatchObject([{ zones: 13 }, { type: 'finished', hasRecording: true }]);
  // The program sleeps for 6 ms in each of its frames.
  expect(messages.flatMap(({ frameNs = [] }) => frameNs).map((ns) => ns > 6e6 && ns < 60e6)).toEqual([
    true,
    true,
    true,
  ]);
  expect(readFileSync(output)).toEqual(readFileSync(replay));
});
