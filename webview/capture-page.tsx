import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { CaptureOverview } from '../server/protocol/overview';
import { NoteDialog } from './bookmarks/note-dialog';
import { CaptureMenu } from './capture-menu';
import { Icon } from './components/icon';
import { HelpOverlay } from './help-overlay';
import type { Host } from './host';
import { Notices } from './notices';
import { BottomPane } from './pane/bottom-pane';
import { readSaved } from './saved-state/restore';
import { keepSaved } from './saved-state/save';
import { useStore } from './store';
import { useTheme } from './theme';
import { listenToKeys } from './timeline/keyboard';
import { Timeline } from './timeline/timeline';
import { TimelineView } from './timeline/timeline-view';
import { TrackList } from './timeline/track-list';
import { Toolbar } from './toolbar';

export function CapturePage({ host, overview }: { host: Host; overview: CaptureOverview }): VNode {
  const timeline = useMemo(() => new Timeline(host, overview), [host, overview]);
  const { started, helpShown, isTrackListShown, problem } = useStore(timeline);
  const theme = useTheme();

  useEffect(() => {
    timeline.attempt(readSaved(host, overview).then((restored) => timeline.start(restored)));
    return keepSaved(timeline);
  }, [timeline]);
  useEffect(() => timeline.followStored(), [timeline]);
  useEffect(() => listenToKeys(timeline), [timeline]);

  return (
    <main class="capture-page">
      <Toolbar timeline={timeline} />
      <Notices host={host} overview={overview} />
      {problem && (
        <p class="problem" role="alert">
          <Icon name="error" /> {problem}
        </p>
      )}
      {started && <TimelineView timeline={timeline} theme={theme} />}
      {started && <BottomPane timeline={timeline} theme={theme} />}
      <CaptureMenu timeline={timeline} />
      <NoteDialog bookmarks={timeline.bookmarks} />
      {isTrackListShown && <TrackList timeline={timeline} />}
      {helpShown && (
        <HelpOverlay
          wheel={host.state.settings.wheel}
          onClose={() => timeline.update({ helpShown: false })}
        />
      )}
    </main>
  );
}
