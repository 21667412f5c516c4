/** The product's only network code. It connects where it is told to, and never listens. */

import { once } from 'node:events';
import { Socket } from 'node:net';

export interface Endpoint {
  host: string;
  port: number;
}

const KEEP_ALIVE_MS = 5000;
const HANG_UP_MS = 2000;

type Written = (error?: Error | null) => void;

/** A connection that is read to its end, whatever goes wrong. */
export class Link extends Socket {
  /** Throws the system's error if nothing accepts the connection. */
  static async open(endpoint: Endpoint, signal: AbortSignal): Promise<Link> {
    const link = new Link();
    // Every error is followed by the close, which readers wait for.
    link.on('error', () => undefined);
    try {
      // A paused program is as silent as a lost one, so only the system's probes can tell them apart.
      link.connect({ ...endpoint, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS });
      await once(link, 'connect', { signal });
      // Trying a local port for long enough can make the system pick it for our own end too.
      if (link.localPort === endpoint.port && link.localAddress === link.remoteAddress)
        throw new Error('connection refused');
      return link;
    } catch (error) {
      link.destroy();
      throw error;
    }
  }

  /** The next `length` bytes, or nothing if the link closes first. */
  readBytes(length: number): Promise<Buffer | undefined> {
    return new Promise((resolve) => {
      const attempt = (): void => {
        const bytes = this.read(length) as Buffer | null;
        if (!bytes && !this.destroyed) return;
        this.off('readable', attempt).off('close', attempt);
        resolve(bytes?.length === length ? bytes : undefined);
      };
      this.on('readable', attempt).on('close', attempt);
      attempt();
    });
  }

  /** Closing with bytes unread would reset the connection, and the client might miss our last query. */
  async hangUp(): Promise<void> {
    if (this.destroyed) return;
    const timer = setTimeout(() => this.destroy(), HANG_UP_MS);
    await new Promise((resolve) => this.once('close', resolve).resume().end());
    clearTimeout(timer);
  }

  // A query to a program that has died fails. By default that would discard what it sent before it died.
  override _write(chunk: unknown, encoding: BufferEncoding, written: Written): void {
    super._write(chunk, encoding, () => written());
  }

  override _writev(chunks: { chunk: unknown; encoding: BufferEncoding }[], written: Written): void {
    super._writev!(chunks, () => written());
  }
}
