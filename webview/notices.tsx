import { rollups } from 'd3';
import type { ComponentChildren, VNode } from 'preact';
import type { CaptureOverview } from '../server/protocol/overview';
import { setRepair } from './choices';
import { Icon } from './components/icon';
import type { Host } from './host';

/** Notices that change how the figures must be read, and so stand above them all. */
export function Notices({ host, overview }: { host: Host; overview: CaptureOverview }): VNode {
  // A check's repair is on for all its findings or for none.
  const repairs = rollups(
    overview.findings.filter(({ repair }) => repair?.applied),
    (findings) => findings.map(({ repair }) => repair?.label).join('. '),
    ({ check }) => check,
  );
  return (
    <>
      {host.state.isRewritten && (
        <RewrittenNotice onReload={() => host.post({ type: 'reopen' })}>
          The file has changed on disk. This is the capture as it was.
        </RewrittenNotice>
      )}
      {repairs.map(([check, label]) => (
        <p class="notice repaired" role="status">
          <Icon name="wrench" />
          <span>
            <b>Repair on:</b> {label}. Times differ from those in the file.
          </span>
          <button class="link" onClick={() => setRepair(host, check, false)}>
            Undo
          </button>
        </p>
      ))}
      {overview.remarks.length > 0 && (
        <p class="notice remarks muted" role="note">
          <Icon name="info" />
          <span>{overview.remarks.join(' ')}</span>
        </p>
      )}
    </>
  );
}

interface RewrittenNoticeProps {
  children: ComponentChildren;
  onReload: () => void;
}

export function RewrittenNotice({ children, onReload }: RewrittenNoticeProps): VNode {
  return (
    <p class="notice repaired" role="status">
      <Icon name="refresh" />
      <span>{children}</span>
      <button class="link" onClick={onReload}>
        Reload
      </button>
    </p>
  );
}
