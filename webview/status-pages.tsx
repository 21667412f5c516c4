import type { VNode } from 'preact';
import { Icon } from './components/icon';

export function LoadingPage({ fraction, onCancel }: { fraction: number; onCancel: () => void }): VNode {
  return (
    <main class="status-page loading">
      <p>Opening the capture… {Math.floor(fraction * 100)}%</p>
      <progress value={fraction} aria-label="Opening the capture" />
      <button class="text-button secondary" onClick={onCancel}>
        Cancel
      </button>
    </main>
  );
}

interface MessagePageProps {
  icon: 'error' | 'info';
  title: string;
  action: string;
  onAction: () => void;
  /** A second way on, for when the first may fail again. */
  alternative?: { action: string; onAction: () => void };
  children?: string;
}

export function MessagePage({
  icon,
  title,
  action,
  onAction,
  alternative,
  children,
}: MessagePageProps): VNode {
  return (
    <main class="status-page">
      <Icon name={icon} />
      <div role="alert">
        <h1>{title}</h1>
        {children && <p>{children}</p>}
      </div>
      <button class="text-button" onClick={onAction}>
        {action}
      </button>
      {alternative && (
        <button class="text-button secondary" onClick={alternative.onAction}>
          {alternative.action}
        </button>
      )}
    </main>
  );
}
