import type { FromPage, PanelSettings, PanelStatus, ToPage } from '../server/protocol/panel';
import { QueryClient } from '../server/protocol/query-client';
import { Store } from './store';

export interface VsCodeApi {
  postMessage(message: FromPage): void;
  getState(): unknown;
  setState(state: unknown): void;
}

/** The page's one line to the extension, and what the extension last said. */
export class Host extends Store<{ status: PanelStatus; settings: PanelSettings }> {
  readonly queries = new QueryClient((query) => this.post(query));

  constructor(readonly api: VsCodeApi) {
    super({ status: { type: 'loading', fraction: 0 }, settings: { wheel: 'scroll' } });
  }

  post(message: FromPage): void {
    this.api.postMessage(message);
  }

  receive(message: ToPage): void {
    switch (message.type) {
      case 'answer':
      case 'refusal':
        this.queries.receive(message);
        break;
      case 'settings':
        this.update({ settings: message.settings });
        break;
      case 'loading':
      case 'opened':
      case 'failed':
      case 'cancelled':
      case 'died':
        this.update({ status: message });
    }
  }
}
