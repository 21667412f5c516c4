import type { VNode } from 'preact';
import { CapturePage } from './capture-page';
import type { Host } from './host';
import { LoadingPage, MessagePage } from './status-pages';
import { useStore } from './store';

export function App({ host }: { host: Host }): VNode {
  const { status } = useStore(host);
  const reopen = (): void => host.post({ type: 'reopen' });

  switch (status.type) {
    case 'loading':
      return <LoadingPage fraction={status.fraction} onCancel={() => host.post({ type: 'cancel' })} />;
    case 'opened':
      return <CapturePage host={host} overview={status.overview} />;
    case 'cancelled':
      return (
        <MessagePage icon="info" title="Opening was cancelled" action="Open Capture" onAction={reopen} />
      );
    case 'failed':
      return (
        <MessagePage icon="error" title="This file cannot be opened" action="Try Again" onAction={reopen}>
          {status.message}
        </MessagePage>
      );
    case 'died':
      return (
        <MessagePage
          icon="error"
          title="The capture closed unexpectedly"
          action="Open Again"
          onAction={reopen}
        >
          {status.message}
        </MessagePage>
      );
  }
}
