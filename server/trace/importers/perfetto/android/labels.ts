/** Android writes ids and figures into the names of its own slices. Without them, all sections of one zone have one name. */

import type { Descriptors } from '../descriptors';
import { UNNAMED } from '../event';
import type { Reading } from '../reading';
import type { SlicedThread } from './slices';

const NUMBERED = [
  'Choreographer#(?:doFrame(?: - resynced)?|onVsync)',
  'DrawFrames?',
  'Drawing',
  'Texture upload',
  '(?:waiting for|Trace) (?:GPU completion|HWC release|presentFence)(?: fence)?',
  '(?:GPU completion|HWC release|presentFence) fence',
  'onMessage(?:Invalidate|Refresh)',
  'commit',
  'composite',
];
const NUMBER_FOLLOWS = '(?= +(?:to )?-?\\d|\\(\\d)';
const DESCRIBED = [
  'Lock contention on [^(]*(?= \\(owner tid)',
  'monitor contention(?= with owner)',
  'transactionIsReadyToBeApplied(?= vsyncId)',
  'TimerIteration(?= #)',
  '(?:app|appSf|sf) alarm(?= in)',
  '(?:deliverInputEvent|dispatchInputEvent)(?= )',
  'JIT compiling(?= )',
];
const STEM = new RegExp(`^(?:(?:${NUMBERED.join('|')})${NUMBER_FOLLOWS}|${DESCRIBED.join('|')})`);

const stemOf = (name: string): string => STEM.exec(name)?.[0] ?? (name || UNNAMED);

/** Every process that draws has the same zones. The app's figures must not include the others'. */
export function qualified(name: string, pid: number, descriptors: Descriptors): string {
  const { appPid = pid } = descriptors;
  return pid === appPid ? name : `${name} (${descriptors.processName(pid) ?? `process ${pid}`})`;
}

export class Labels {
  private readonly ofApp: Set<string>;

  constructor(
    appThreads: SlicedThread[],
    private readonly reading: Reading,
  ) {
    this.ofApp = new Set(appThreads.flatMap(({ names }) => names.map(stemOf)));
  }

  /** The zone, and the detail that keeps the slice's own name for the section. */
  of(name: string, pid: number): [label: number, detail: number] {
    const { log, details, descriptors } = this.reading;
    const stem = stemOf(name);
    const zone = this.ofApp.has(stem) ? qualified(stem, pid, descriptors) : stem;
    return [log.label({ name: zone }), zone === name ? 0 : details.named(name)];
  }
}
