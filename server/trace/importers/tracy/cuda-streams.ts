/**
 * `TracyCUDA.hpp` reports every stream in one GPU context, with a number for the stream where the thread should be. It also
 * reports each synchronisation as a zone of the device.
 */

import { memoised } from '../../../collections';
import { ZoneFlag, type Nanoseconds, type ZoneSite } from '../../../protocol/capture';
import { recordedTimes } from '../../model/revise';
import { firstIndex } from '../../model/search';
import { NONE } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { TrackBuilder } from '../../model/track-builder';

/** That number is the CUDA context's times this, plus the stream's. */
const STREAMS_PER_CONTEXT = 100_000;
/** It is so long that a lane's header would hide what follows it. */
const DEFAULT_NAME = 'CUDA GPU/Device Activity';
const SYNCHRONISATION = /^CUDA::\w+::sync$/;
/** The header's function that makes a source location for each kernel. */
const NAMES_KERNELS = 'add';

type Location = Omit<ZoneSite, 'kind'>;

const isInHeader = ({ file }: Location): boolean => file?.endsWith('TracyCUDA.hpp') === true;

/** All kernels have one line of that header. Without it, they are found in the source by name. */
export function asCudaActivity(location: Location): Location {
  if (!isInHeader(location)) return location;
  if (location.function === NAMES_KERNELS) return { name: location.name, color: location.color };
  return SYNCHRONISATION.test(location.name) ? { ...location, role: 'wait' } : location;
}

/** Gives each stream a track, and the synchronisations one of their own. */
export function splitCudaStreams(builder: TraceBuilder): void {
  const { sites, threads } = builder;
  if (!sites.some(isInHeader)) return;
  const threadAt = callerFinder(builder);
  for (const context of builder.takeTracks(({ kind, detail }) => kind === 'gpu' && detail === 'CUDA')) {
    const { zones, submits, detail } = context;
    const { start, end } = recordedTimes(context);
    const prefix = context.name === DEFAULT_NAME ? 'CUDA' : context.name;
    const streams = new Map<number, TrackBuilder>();
    for (let zone = 0; zone < zones.length; zone++) {
      const isWait = sites[zones.site[zone]!]!.role === 'wait';
      const id = isWait ? NONE : Number(threads[submits!.thread[zone]!]?.id ?? 0);
      const stream = memoised(streams, id, () => {
        const name = `${prefix} ${isWait ? '(waits)' : `stream ${id % STREAMS_PER_CONTEXT}`}`;
        return builder.addTrack({
          name,
          kind: 'gpu',
          detail,
          group: Number(isWait),
          isInOrderStream: !isWait,
        });
      });
      const flag = zones.flags[zone]!;
      stream.begin(zones.site[zone]!, start[zone]!);
      stream.beginSubmit(submits!.start[zone]!, threadAt(submits!.start[zone]!));
      stream.endSubmit(submits!.end[zone]!);
      if (flag === 0 || flag === ZoneFlag.unresolved) stream.end(end[zone]!);
      else stream.endFlagged(end[zone]!, flag);
    }
  }
}

/** The header makes a CPU zone of each call, which starts at the very time that its work is submitted. */
function callerFinder({ tracks }: TraceBuilder): (submittedNs: Nanoseconds) => number {
  const callers = tracks.flatMap((track) =>
    track.heading.thread === undefined ? [] : { thread: track.heading.thread, zones: track.zonesSoFar() },
  );
  let latest = callers[0];
  return (submittedNs) => {
    const isCaller = ({ zones: { start, length } }: (typeof callers)[number]): boolean =>
      start[firstIndex(0, length, (zone) => start[zone]! >= submittedNs)] === submittedNs;
    // Most launches come from the same thread as the one before.
    if (!latest || !isCaller(latest)) latest = callers.find(isCaller);
    return latest?.thread ?? NONE;
  };
}
