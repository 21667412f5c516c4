import '../styles/compare.css';

import type { ComponentChildren, VNode } from 'preact';
import type { ZoneRef } from '../../server/protocol/capture';
import type { ComparedFile, ComparisonStatus } from '../../server/protocol/comparison';
import { useKeptFocus } from '../components/hooks';
import { Icon, IconButton } from '../components/icon';
import { formatCount } from '../format';
import type { Host } from '../host';
import { RewrittenNotice } from '../notices';
import { useStore } from '../store';
import { ComparisonStore, useSwapped } from './comparison-store';
import { ComparisonTable } from './comparison-table';
import { distinctName } from './wording';

interface CompareViewProps {
  host: Host;
  /** These two are absent where there is no timeline. */
  onShow?: (zone: ZoneRef) => void;
  onShowTree?: () => void;
}

export function CompareView(props: CompareViewProps): VNode {
  const { status } = useStore(ComparisonStore.of(props.host));
  const element = useKeptFocus(status?.type);

  return (
    <div ref={element} class="compare-view">
      {status && <Stage {...props} status={status} />}
    </div>
  );
}

function Stage({ host, status, ...links }: CompareViewProps & { status: ComparisonStatus }): VNode {
  const store = ComparisonStore.of(host);
  const pick = (
    <button class="text-button" onClick={() => store.request('pick')}>
      Compare With…
    </button>
  );

  switch (status.type) {
    case 'none':
      return (
        <div class="compare-message">
          <p>See which zones became slower or faster since another capture, of any format.</p>
          {pick}
        </div>
      );
    case 'reading':
      return (
        <div class="compare-message">
          <p>
            Reading {status.other.name}… {Math.floor(status.fraction * 100)}%
          </p>
          <progress value={status.fraction} aria-label={`Reading ${status.other.name}`} />
          <button class="text-button secondary" onClick={() => store.request('stop')}>
            Cancel
          </button>
        </div>
      );
    case 'failed':
      return (
        <div class="compare-message">
          <div role="alert">
            <h2>
              <Icon name="error" /> Cannot compare with {status.other.name}
            </h2>
            <p>{status.message}</p>
          </div>
          <div class="actions">
            {pick}
            <button class="text-button secondary" onClick={() => store.request('again')}>
              Try Again
            </button>
            <button class="text-button secondary" onClick={() => store.request('stop')}>
              Close
            </button>
          </div>
        </div>
      );
    case 'compared':
      return <Compared host={host} status={status} {...links} />;
  }
}

interface ComparedProps extends CompareViewProps {
  status: Extract<ComparisonStatus, { type: 'compared' }>;
}

function Compared({ host, status, onShow, onShowTree }: ComparedProps): VNode {
  const { own, other, notes, isOtherRewritten } = status;
  const store = ComparisonStore.of(host);
  const [isSwapped, swap] = useSwapped(host, other);
  const side = (role: 'Base' | 'New', file: ComparedFile): VNode => (
    <span class={`side ${role.toLowerCase()}`} title={file.path}>
      <b>{role}</b> {distinctName(file, file === own ? other : own)}
      {file === own && <span class="muted"> (this capture)</span>}
    </span>
  );

  return (
    <section class="comparison">
      <div>
        <header>
          <span class="sides" aria-live="polite">
            {side('Base', isSwapped ? own : other)}
            <Icon name="arrow-right" />
            {side('New', isSwapped ? other : own)}
          </span>
          <IconButton icon="arrow-swap" label="Swap Base and New" onClick={swap} />
          <IconButton
            icon="refresh"
            label="Read the Other Capture Again"
            onClick={() => store.request('again')}
          />
          {onShowTree && <IconButton icon="list-tree" label="Show as a Call Tree" onClick={onShowTree} />}
          <IconButton icon="folder-opened" label="Compare With…" onClick={() => store.request('pick')} />
          <IconButton icon="close" label="Stop Comparing" onClick={() => store.request('stop')} />
        </header>
        {isOtherRewritten && (
          <RewrittenNotice onReload={() => store.request('again')}>
            {distinctName(other, own)} has changed on disk. These figures are from the file as it was.
          </RewrittenNotice>
        )}
      </div>
      <ComparisonTable host={host} isSwapped={isSwapped} onShow={onShow} />
      {notes.length > 0 && (
        <details>
          <summary>
            <Icon name="warning" /> {formatCount(notes.length, 'finding')} may distort these figures
          </summary>
          {notes.map((note) => (
            <p>{note}</p>
          ))}
        </details>
      )}
    </section>
  );
}

/** For a page without tabs: the comparison takes the place of `children` until it is stopped. */
export function OrComparison({ host, children }: { host: Host; children: ComponentChildren }): VNode {
  const { status } = useStore(ComparisonStore.of(host));
  return !status || status.type === 'none' ? <>{children}</> : <CompareView host={host} />;
}

export function CompareWithLink({ host }: { host: Host }): VNode {
  return (
    <button class="link" onClick={() => ComparisonStore.of(host).request('pick')}>
      Compare With…
    </button>
  );
}
