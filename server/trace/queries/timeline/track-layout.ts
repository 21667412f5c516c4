import type { Nanoseconds } from '../../../protocol/capture';
import { Groups } from '../../model/groups';
import { NONE, type Zones } from '../../model/trace';
import { timeOrder } from '../../model/tree';
import { RowEnds } from './row-ends';
import { ZoneRows } from './zone-rows';

/**
 * A track's zones in rows without overlaps. Each takes the first row below its parent's that has room.
 * So where zones nest, the row is the depth; a zone that overlaps another moves down, with its children.
 */
export class TrackLayout {
  readonly rowOf: Uint32Array;
  readonly rows: ZoneRows;

  /** @param isNested Spares the search for overlaps, where it is known that there is none. */
  constructor(zones: Zones, isNested = false) {
    const { start, end, parent } = zones;
    const order = isNested ? undefined : timeOrder(zones);
    const rowOf = (this.rowOf = new Uint32Array(zones.length));
    const rowEnds = new RowEnds();
    let rowCount = 0;
    for (let step = 0; step < rowOf.length; step++) {
      const zone = order ? order[step]! : step;
      const firstRow = parent[zone] === NONE ? 0 : rowOf[parent[zone]!]! + 1;
      const row = isNested ? firstRow : rowEnds.take(firstRow, start[zone]!, end[zone]!);
      rowOf[zone] = row;
      if (row >= rowCount) rowCount = row + 1;
    }
    this.rows = new ZoneRows(zones, Groups.of(rowOf, rowCount, order));
  }

  get rowCount(): number {
    return this.rows.rowCount;
  }

  /** The lowest row that has a zone at this moment, else the top one. */
  deepestRowAt(timeNs: Nanoseconds): number {
    const moment = { startNs: timeNs, endNs: timeNs, bucketNs: 1 };
    let row = Math.max(this.rowCount - 1, 0);
    while (row > 0 && this.rows.sample(row, moment).ids.length === 0) row--;
    return row;
  }

  /** The zone before or after `zone` in its row. */
  beside(zone: number, step: -1 | 1): number | undefined {
    const row = this.rowOf[zone]!;
    return this.rows.get(row)[this.rows.positionOf(row, zone) + step];
  }
}
