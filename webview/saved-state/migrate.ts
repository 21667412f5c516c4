import type { TimeRange, ZoneRef } from '../../server/protocol/capture';
import { AS_RECORDED, type Interpretation } from '../../server/protocol/findings';
import type { CaptureOverview } from '../../server/protocol/overview';
import type { Host } from '../host';
import { findingKeys, OPEN_FINDING, type OpenFinding } from './open-finding';
import {
  ALL_PARTS,
  areAlike,
  fingerprint,
  frameSetNames,
  laneNames,
  renameLanes,
  type SavedFields,
} from './saved-timeline';

/** Version 1 named tracks, frame sets, zones and findings by their indices. */
interface Version1 {
  version: 1;
  capture: string;
  interpretation?: Interpretation;
  view: TimeRange;
  measured?: TimeRange;
  scrollTop: number;
  paneHeight: number;
  searchText?: string;
  collapsed: string[];
  frameSet?: number;
  selection?: ZoneRef;
  /** The chosen row, unless another zone than `selected` has been selected since. */
  'totalsZone.v1'?: { siteId?: number; selected?: string };
  /** Its key is the check, and how many of that check's findings come before it. */
  'finding.v1'?: OpenFinding;
}

/** The other fields that have a version in their names stay as they are. */
const REPLACED = ['totalsZone.v1', 'finding.v1'];

/** Rewrites the tab's state if it is of version 1. An index is followed only in the capture that it was saved for. */
export async function migrate(host: Host, overview: CaptureOverview): Promise<void> {
  const old = host.api.getState() as Version1 | undefined;
  if (old?.version !== 1) return;
  const {
    capture,
    interpretation = AS_RECORDED,
    view,
    measured,
    scrollTop,
    paneHeight,
    searchText = '',
  } = old;
  const kept = (...parts: (keyof Interpretation)[]): boolean =>
    areAlike(interpretation, host.state.interpretation, parts);
  const isSameRun = capture === fingerprint(overview) || !kept(...ALL_PARTS);
  const hasSameTracks = isSameRun && kept('gpuTracks');
  const hasSameZones = isSameRun && kept(...ALL_PARTS);

  const picked = hasSameZones ? await identifyPicked(host, old) : {};
  const finding = isSameRun ? openFinding(old, overview) : undefined;
  const fields: SavedFields = {
    'picked.v1': picked,
    'timeline.v2': {
      capture,
      interpretation,
      view,
      measured,
      scrollTop,
      paneHeight,
      searchText,
      collapsed: renameLanes(old.collapsed, hasSameTracks ? laneNames(overview) : new Map<string, string>()),
      frameSet: hasSameTracks && kept('frameZone') ? frameSetNames(overview)[old.frameSet ?? -1] : undefined,
      markedFor: finding ? 'finding' : 'frame',
    },
  };
  const others = Object.entries(old).filter(([field]) => /\.v\d+$/.test(field) && !REPLACED.includes(field));
  host.api.setState({ ...Object.fromEntries(others), ...fields, [OPEN_FINDING]: finding });
}

async function identifyPicked(host: Host, old: Version1): Promise<SavedFields['picked.v1']> {
  const { selection, 'totalsZone.v1': row } = old;
  const { section, site } = await host.queries.ask('identify', { section: selection, site: row?.siteId });
  const isRowNewer = !selection || row?.selected === `${selection.track}:${selection.zone}`;
  return { section, site: isRowNewer ? site : section?.site };
}

function openFinding(
  { 'finding.v1': open }: Version1,
  { findings }: CaptureOverview,
): OpenFinding | undefined {
  const oldKeys = findings.map(
    ({ check }, at) => `${check} ${findings.slice(0, at).filter((other) => other.check === check).length}`,
  );
  const key = open && findingKeys(findings)[oldKeys.indexOf(open.key)];
  return key ? { ...open, key } : undefined;
}
