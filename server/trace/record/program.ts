import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { reasonOf } from './reason';

/** How long a program may take to end by itself once it is asked to. */
const GRACE_MS = 3000;
const isWindows = process.platform === 'win32';

/** A program that was started to be recorded, with whatever it starts in turn. */
export class Program {
  /** Says how it ended, as in "exited with status 1". Undefined for a success. */
  readonly ended: Promise<string | undefined>;

  private constructor(private readonly child: ChildProcess) {
    this.ended = once(child, 'exit').then(([status, signal]) => {
      if (signal) return `was ended by ${String(signal)}`;
      return status === 0 ? undefined : `exited with status ${String(status)}`;
    });
  }

  static async start([file, ...args]: string[], port: number, isLocal: boolean): Promise<Program> {
    const env = {
      // What is recorded from this machine need not be open to the network.
      ...(isLocal && { TRACY_ONLY_LOCALHOST: '1' }),
      ...process.env,
      TRACY_PORT: String(port),
      // A short program then waits at its exit until all is sent.
      TRACY_NO_EXIT: '1',
    };
    // In a process group of its own, Ctrl+C does not end it before it has given its last names.
    const child = spawn(file!, args, { env, stdio: 'inherit', detached: !isWindows });
    await once(child, 'spawn').catch((error: unknown) => {
      throw new Error(`Cannot start ${file!}: ${reasonOf(error)}.`);
    });
    return new Program(child);
  }

  get pid(): number {
    return this.child.pid!;
  }

  /** A script that starts the real program may exit before it. */
  async allEnded(): Promise<void> {
    await this.ended;
    while (!isWindows && signalGroup(this.pid, 0)) await sleep(50);
  }

  /** Lets it exit by itself, and gives what it started a moment to follow. */
  async wait(): Promise<void> {
    await this.ended;
    await Promise.race([this.allEnded(), sleep(GRACE_MS)]);
  }

  async end(): Promise<void> {
    if (!isWindows) {
      signalGroup(this.pid, 'SIGTERM');
      await Promise.race([this.allEnded(), sleep(GRACE_MS)]);
    }
    if (!isWindows || this.child.exitCode === null) killProgram(this.pid);
  }
}

/** Ends a started program at once, and its children. */
export function killProgram(pid: number): void {
  if (isWindows) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  else signalGroup(pid, 'SIGKILL');
}

function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}
