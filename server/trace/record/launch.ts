import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Launch, TRACY_PORT } from '../../protocol/recording';
import { dismiss, endpointsOf, findClient, isListening } from './handshake';
import type { Endpoint } from './link';
import { Program } from './program';
import { type Job, type Outcome, recordClient } from './record';

/** Below the ports that systems give to outgoing connections. */
const PRIVATE_PORTS = [20_000, 32_768] as const;
/** After this long, a program that is not on its own port may not have been given our environment. */
const OWN_PORT_MS = 2000;

/** Starts a program and records it. It has ended by the time that this returns. */
export async function launch(job: Job, { command, host, port: givenPort }: Launch): Promise<Outcome> {
  const isTaken = (port: number): Promise<boolean> => isListening(endpointsOf(host, port));
  if (givenPort !== undefined && (await isTaken(givenPort)))
    throw new Error(`Something already listens on port ${givenPort}, so ${command[0]!} was not started.`);
  // On a port of its own it cannot be mistaken for another program, even one that starts at the same moment.
  let port = givenPort ?? (host === undefined ? randomInt(...PRIVATE_PORTS) : TRACY_PORT);
  while (givenPort === undefined && (await isTaken(port))) port = randomInt(...PRIVATE_PORTS);
  const own = endpointsOf(host, port);
  const usual = givenPort === undefined && !(await isTaken(TRACY_PORT)) ? endpointsOf(host, TRACY_PORT) : [];

  const program = await Program.start(command, port, host === undefined);
  job.tell({ type: 'launched', pid: program.pid });
  const startMs = performance.now();
  const ended = new AbortController();
  void program.allEnded().then(() => ended.abort());
  const over = AbortSignal.any([job.stop, ended.signal]);
  let outcome: Outcome | undefined;
  try {
    const client = await findClient(
      () => (performance.now() - startMs < OWN_PORT_MS ? own : [...own, ...usual]),
      over,
    );
    if (!client) {
      const how = ended.signal.aborted
        ? `${(await program.ended) ?? 'exited'} without starting`
        : 'did not start';
      throw new Error(
        `${command[0]!} ${how} a Tracy client. Was it built with Tracy, and with TRACY_ENABLE defined?`,
      );
    }
    outcome = await recordClient(job, client);
  } finally {
    void dismissLaterClients(own, ended.signal);
    if (outcome && !outcome.problem && !over.aborted)
      await Promise.race([program.ended, once(over, 'abort')]);
    if (!ended.signal.aborted) await program.end();
  }
  const failure = job.stop.aborted || outcome.problem ? undefined : await program.ended;
  return failure ? { ...outcome, note: `The program ${failure}.` } : outcome;
}

/** A second run by the same script, or an on-demand client, would wait at its exit for a profiler. */
async function dismissLaterClients(endpoints: Endpoint[], ended: AbortSignal): Promise<void> {
  while (!ended.aborted) {
    const client = await findClient(() => endpoints, ended).catch(() => undefined);
    if (client) await dismiss(client.link);
    await sleep(100);
  }
}
