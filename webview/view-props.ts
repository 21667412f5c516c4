/** What the components that show a timeline are given. */

import type { Theme } from './theme';
import type { Timeline } from './timeline/timeline';

export interface ViewProps {
  timeline: Timeline;
  theme: Theme;
}

/** For the content of a tab in the bottom pane. */
export interface TabProps extends ViewProps {
  /** Lets a low pane grow, for content that needs more than a few lines. */
  makeRoom: () => void;
  showTab: (title: string) => void;
}
