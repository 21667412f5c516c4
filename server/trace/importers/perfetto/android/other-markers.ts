/** ATrace's counters, instants and async slices, which belong to a process. */

import { AsyncLog, type Owner } from '../../../model/async-log';
import type { LoggedTrack } from '../../../model/event-log';
import { NONE } from '../../../model/trace';
import type { Reading } from '../reading';
import type { Labels } from './labels';
import type { Markers } from './markers';

export function logOtherMarkers(markers: Markers, labels: Labels, reading: Reading): void {
  const { builder, log, tracks, counters } = reading;
  const zones = new AsyncLog(log, builder);
  const operations = new Map<string, { owner: Owner; depth: number }>();
  const trackOfOperation: LoggedTrack[] = [];
  markers.forEach((marker, time, tid) => {
    const { pid } = marker;
    if (marker.type === 'counter') counters.addNamed(pid, marker.name, time, marker.value);
    else if (marker.type === 'instant') log.instant(time, marker.name, tracks.ofThread({ pid, tid }));
    else if (marker.type === 'asyncBegin') {
      if (!operations.has(marker.id)) {
        builder.budget.chargeObject();
        const operation = trackOfOperation.push(tracks.ofOperations(pid, marker.track)) - 1;
        operations.set(marker.id, {
          owner: { operation, process: NONE, name: NONE, category: NONE },
          depth: 0,
        });
      }
      const known = operations.get(marker.id)!;
      // A wake lock begins its slice each time that it is taken, and ends it once.
      if (known.depth > 0 && !marker.canNest) return;
      known.depth++;
      zones.begin(known.owner, time, ...labels.of(marker.name, pid));
    } else if (marker.type === 'asyncEnd') {
      const known = operations.get(marker.id);
      if (known?.depth) {
        known.depth--;
        zones.end(known.owner, time, 0);
      } else builder.skip('ends of async zones that have no begin');
    }
  });
  zones.finish(({ operation }) => trackOfOperation[operation]!);
}
