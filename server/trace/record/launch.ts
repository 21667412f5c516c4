import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Launch, TRACY_PORT } from '../../protocol/recording';
import { dismiss, endpointsOf, findClient, isListening } from './handshake';
import type { Endpoint } from './link';
import { Program } from './program';
import { type Job, type Outcome, recordClient, TRACY_HINT } from './record';

/** Below the ports that systems give to outgoing connections. */
const PRIVATE_PORTS = [20_000, 32_768] as const;
/** After this long, a program that is not on its own port may not have been given our environment. */
const OWN_PORT_MS = 2000;

/** Starts a program and records it. It has ended by the time that this returns. */
export async function launch(job: Job, source: Launch): Promise<Outcome> {
  const { command, host } = source;
  const { port, fallback } = await choosePort(source);
  const own = endpointsOf(host, port);
  const program = await Program.start(command, port, host === undefined);
  job.tell({ type: 'launched', pid: program.pid });
  const fallbackAt = performance.now() + OWN_PORT_MS;
  const ended = new AbortController();
  void program.allEnded().then(() => ended.abort());
  const over = AbortSignal.any([job.stop, ended.signal]);
  try {
    const client = await findClient(
      () => (performance.now() < fallbackAt ? own : [...own, ...fallback]),
      over,
    );
    if (!client) {
      const how = ended.signal.aborted ? ((await program.ended) ?? 'exited') : 'was stopped';
      throw new Error(`${command[0]!} ${how}, and no Tracy client had answered. ${TRACY_HINT}`);
    }
    const outcome = await recordClient(job, client);
    void dismissLaterClients(own, ended.signal);
    if (outcome.problem) return outcome;
    if (!over.aborted) await Promise.race([program.wait(), once(over, 'abort')]);
    const failure = job.stop.aborted ? undefined : await program.ended;
    return failure ? { ...outcome, note: `The program ${failure}.` } : outcome;
  } finally {
    if (!ended.signal.aborted) await program.end();
  }
}

/** On a port of its own, a program is not mistaken for another, even for one that starts at the same moment. */
async function choosePort({ command, host, port }: Launch): Promise<{ port: number; fallback: Endpoint[] }> {
  const isTaken = (port: number): Promise<boolean> => isListening(endpointsOf(host, port));
  if (port !== undefined || host !== undefined) {
    port ??= TRACY_PORT;
    if (!(await isTaken(port))) return { port, fallback: [] };
    throw new Error(`Something already listens on port ${port}, so ${command[0]!} was not started.`);
  }
  do port = randomInt(...PRIVATE_PORTS);
  while (await isTaken(port));
  return { port, fallback: (await isTaken(TRACY_PORT)) ? [] : endpointsOf(host, TRACY_PORT) };
}

/** A second run by the same script, or an on-demand client, would wait at its exit for a profiler. */
async function dismissLaterClients(endpoints: Endpoint[], ended: AbortSignal): Promise<void> {
  while (!ended.aborted) {
    await sleep(100);
    const client = await findClient(() => endpoints, ended).catch(() => undefined);
    if (client) await dismiss(client.link);
  }
}
