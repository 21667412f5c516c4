import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { serveRecording, storedRecords } from '../record/stored-client.mjs';
import { exampleWorkspace } from './editor';

export type StandIn = Awaited<ReturnType<typeof standIn>>;

/** One port for a whole test file, behind which a Tracy client plays an example, or nothing answers yet. */
export async function standIn() {
  let client: Awaited<ReturnType<typeof serveRecording>> | undefined;
  const waiting: Socket[] = [];
  function pass(socket: Socket) {
    const inner = connect(client.port, '127.0.0.1').on('error', () => socket.destroy());
    socket.pipe(inner).pipe(socket);
  }
  function accept(socket: Socket) {
    socket.on('error', () => undefined);
    if (client) pass(socket);
    else waiting.push(socket);
  }
  const server = createServer(accept).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  // The recorder tries both loopback addresses, where the machine has both.
  const onIpv6 = createServer(accept).on('error', () => undefined);
  onIpv6.listen(port, '::1');

  function fallSilent() {
    client?.close();
    client = undefined;
    for (const socket of waiting.splice(0)) socket.destroy();
  }
  return {
    port,
    fallSilent,
    /** The last block, in which the program says that it exits, is held back, so it runs until it is stopped. */
    async play(example: string) {
      const records = storedRecords(readFileSync(join(exampleWorkspace, example)));
      client?.close();
      client = await serveRecording(
        records.slice(
          0,
          records.findLastIndex(({ kind }) => kind === 'block'),
        ),
      );
      waiting.splice(0).forEach(pass);
    },
    close() {
      fallSilent();
      server.close();
      onIpv6.close();
    },
  };
}
