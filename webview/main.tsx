import '@vscode/codicons/dist/codicon.css';
import './styles/page.css';
import './styles/controls.css';
import './styles/timeline.css';
import './styles/arranging.css';
import './styles/bookmarks.css';
import './styles/pane.css';
import './styles/findings.css';
import './styles/rows.css';

import { render } from 'preact';
import { App } from './app';
import { Host, type VsCodeApi } from './host';
import { stripAllDirectionMarks } from './plain-text';

declare function acquireVsCodeApi(): VsCodeApi;

const host = new Host(acquireVsCodeApi());
window.addEventListener('message', (event: MessageEvent<Parameters<Host['receive']>[0]>) =>
  host.receive(event.data),
);
stripAllDirectionMarks();
render(<App host={host} />, document.body);
host.post({ type: 'ready' });
