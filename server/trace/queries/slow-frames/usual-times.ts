import { memoised } from '../../../collections';
import type { Nanoseconds, ZoneRef } from '../../../protocol/capture';
import { lengthOf, siteOf, spanOf } from '../../frames/spans';
import { median } from '../../model/percentile';
import { NONE, type Trace } from '../../model/trace';

/** A zone that fills this share of the capture runs all the time. */
const CONSTANT_SHARE = 0.5;
const RARE_SECTIONS_PER_FRAME = 0.25;
const REGULAR_SECTIONS_PER_FRAME = 0.9;
/** A section that lasts this many times its zone's median is unusual. */
const STRETCH = 3;

interface UsualTime {
  count: number;
  totalNs: Nanoseconds;
  medianNs: Nanoseconds;
}

/** How a section compares with what its zone usually does on its thread. */
export class UsualTimes {
  private readonly known = new Map<string, UsualTime>();

  constructor(
    private readonly trace: Trace,
    private readonly frameCount: number,
  ) {}

  runsAllTheTime(section: ZoneRef): boolean {
    return this.of(section).totalNs > CONSTANT_SHARE * lengthOf(this.trace);
  }

  private isRare(section: ZoneRef): boolean {
    return (
      this.of(section).count <= RARE_SECTIONS_PER_FRAME * this.frameCount && !this.runsAllTheTime(section)
    );
  }

  runsEveryFrame(section: ZoneRef): boolean {
    return this.of(section).count >= REGULAR_SECTIONS_PER_FRAME * this.frameCount;
  }

  isUnusual(section: ZoneRef): boolean {
    return this.isRare(section) || this.isStretched(section);
  }

  private isStretched(section: ZoneRef): boolean {
    return lengthOf(spanOf(this.trace, section)) > STRETCH * this.of(section).medianNs;
  }

  private of(section: ZoneRef): UsualTime {
    const site = siteOf(this.trace, section);
    return memoised(this.known, `${section.track} ${site}`, () => this.measure(section.track, site));
  }

  private measure(track: number, site: number): UsualTime {
    const { site: sites, start, end, flags } = this.trace.tracks[track]!.zones;
    const durations: Nanoseconds[] = [];
    for (let zone = sites.indexOf(site); zone !== NONE; zone = sites.indexOf(site, zone + 1)) {
      if (flags[zone] === 0) durations.push(end[zone]! - start[zone]!);
    }
    const totalNs = durations.reduce((sum, each) => sum + each, 0);
    return { count: durations.length, totalNs, medianNs: median(new Float64Array(durations)) };
  }
}
