import type { ComponentChildren } from 'preact';
import type { CallNode, CallPath, CallTreeHeading, CallTreeView } from '../../server/protocol/call-tree';
import type { Host } from '../host';

/** What one of the two views has of the tree, for the controls above it. */
export interface Shown {
  /** The last answer, and what it was asked of. */
  heading?: CallTreeHeading;
  view?: CallTreeView;
  chosenNode?: CallNode;
  problem?: string;
}

/** What the rows and the flame graph are both given. */
export interface TreeViewProps {
  host: Host;
  view: CallTreeView;
  chosen: CallPath;
  onChoose: (path: CallPath) => void;
  onGoToSource: (node: CallNode) => void;
  onShowLongest: (node: CallNode, heading: CallTreeHeading) => void;
  /** Draws what stands above the view. */
  controls: (shown: Shown) => ComponentChildren;
}
