import { type ChildProcess, fork } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Interpretation } from '../../server/protocol/findings';
import type { PanelStatus } from '../../server/protocol/panel';
import {
  type FromCapture,
  type QueryName,
  type QueryParams,
  type QueryResult,
  QueryClient,
} from '../../server/protocol/queries';

const NOT_OPEN = 'The capture is no longer open.';
/**
 * V8 aborts when its heap is full, and Linux kills. Windows has no signals: there Node's abort is exit code 134,
 * and the allocator of VS Code's own runtime raises an exception of its own.
 */
const OUT_OF_MEMORY = new Set(['SIGABRT', 'SIGKILL', 134, 0xe0000008]);

/** The process that holds one capture, so that running out of memory takes down nothing else. */
export class CaptureProcess {
  private child: ChildProcess | undefined;
  private readonly queries = new QueryClient((query) => this.child?.send(query));

  constructor(
    private readonly modulePath: string,
    private readonly report: (status: PanelStatus) => void,
    private readonly logErrorOutput: (line: string) => void,
  ) {}

  start(capturePath: string, interpretation: Interpretation): void {
    this.stop();
    const child = fork(this.modulePath, [capturePath, JSON.stringify(interpretation)], {
      serialization: 'advanced',
      // The extension host's own flags include its debugger's port.
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.child = child;
    // A process that could not be started has no streams.
    if (child.stderr) createInterface(child.stderr).on('line', this.logErrorOutput);

    const receive = (message: FromCapture | PanelStatus): void => {
      if (child !== this.child) return;
      if (message.type === 'answer' || message.type === 'refusal') {
        this.queries.receive(message);
        return;
      }
      if (message.type === 'failed' || message.type === 'died') this.stop();
      this.report(message);
    };
    child.on('message', receive);
    child.on('error', (error) => receive({ type: 'died', message: `Its process failed: ${error.message}.` }));
    child.on('close', (code, signal) => receive({ type: 'died', message: describeExit(code, signal) }));
  }

  ask<Name extends QueryName>(name: Name, params: QueryParams<Name>): Promise<QueryResult<Name>> {
    return this.child ? this.queries.ask(name, params) : Promise.reject(new Error(NOT_OPEN));
  }

  stop(): void {
    this.child?.kill();
    this.child = undefined;
    this.queries.refuseAll(NOT_OPEN);
  }
}

function describeExit(code: number | null, signal: NodeJS.Signals | null): string {
  const ended = `The process that held it ended with ${signal ?? `exit code ${String(code)}`}.`;
  return OUT_OF_MEMORY.has(signal ?? code ?? 0) ? `${ended} It may have run out of memory.` : ended;
}
