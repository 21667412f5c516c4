/**
 * Converts between the indices of zones and their identities, by which a zone is found again in another run of the
 * program.
 */

import type { ZoneRef, ZoneSite } from '../../../protocol/capture';
import {
  type IdentityQueries,
  type Picked,
  type PickedIdentity,
  type SectionIdentity,
  type SiteIdentity,
  trackNames,
} from '../../../protocol/identity';
import { NONE, type Trace } from '../../model/trace';
import { stableNames } from '../names/stable-names';
import type { TrackSections } from '../statistics/sections';
import { statisticsOf } from '../statistics/statistics';

export class IdentityAnswers implements IdentityQueries {
  constructor(private readonly trace: Trace) {}

  identify({ section, site }: Picked): PickedIdentity {
    return {
      section: section && this.identifySection(section),
      site: site === undefined ? undefined : this.identifySite(site),
    };
  }

  findAgain({ section, site }: PickedIdentity): Picked {
    return {
      section: section && (this.findSection(section) ?? this.findJoinedSection(section)),
      site: site && (this.findSite(site) ?? this.findSite(this.joined(site))),
    };
  }

  /** A numbered zone that stood alone, as `step 12`, may now be a section of `step #`. */
  private joined(site: SiteIdentity): SiteIdentity {
    return /\d/.test(site.name) ? { ...site, name: stableNames(this.trace)(site.name) } : site;
  }

  private findJoinedSection(section: SectionIdentity): ZoneRef | undefined {
    const site = this.joined(section.site);
    if (site.name === section.site.name) return undefined;
    return this.findSection({ ...section, site, name: section.name || section.site.name });
  }

  private identifySite(id: number): SiteIdentity | undefined {
    const site = this.trace.sites[id];
    if (!site) return undefined;
    const { kind, name, file, line } = site;
    const namesakes = this.namesakesOf(site);
    const place = { index: namesakes.indexOf(id), count: namesakes.length };
    return { kind, name, function: site.function, file, line, namesakes: place };
  }

  private findSite(wanted: SiteIdentity): number | undefined {
    const namesakes = this.namesakesOf(wanted);
    const byLine = namesakes.find((id) => this.trace.sites[id]!.line === wanted.line);
    if (namesakes.length !== wanted.namesakes.count) return byLine;
    const byOrder = namesakes[wanted.namesakes.index];
    // Where the two disagree, either the lines have moved or other code has run, and nothing says which.
    return byLine === undefined || byLine === byOrder ? byOrder : undefined;
  }

  /** The sites that differ from this one only in their line, in the order of their lines. */
  private namesakesOf(wanted: Omit<ZoneSite, 'color'>): number[] {
    const { sites } = this.trace;
    const isNamesake = (site: ZoneSite): boolean =>
      site.name === wanted.name &&
      site.kind === wanted.kind &&
      site.file === wanted.file &&
      site.function === wanted.function;
    return [...sites.keys()]
      .filter((id) => isNamesake(sites[id]!))
      .sort((a, b) => (sites[a]!.line ?? 0) - (sites[b]!.line ?? 0));
  }

  private identifySection({ track, zone }: ZoneRef): SectionIdentity | undefined {
    const { tracks, strings, details } = this.trace;
    const zones = tracks[track]?.zones;
    const site = zones?.site[zone];
    if (!zones || site === undefined) return undefined;
    const name = strings[details.name[zones.detail[zone]!]!]!;
    const onTrack = statisticsOf(this.trace).sections[site]!.find(({ trackId }) => trackId === track)!;
    const { occurrence } = this.walk(onTrack, name, (reached) => reached === zone)!;
    return { site: this.identifySite(site)!, name, track: trackNames(tracks)[track]!, occurrence };
  }

  /** A job may run on another worker this time, and a shorter run has fewer sections. */
  private findSection({ site, name, track, occurrence }: SectionIdentity): ZoneRef | undefined {
    const id = this.findSite(site);
    if (id === undefined) return undefined;
    const sections = statisticsOf(this.trace).sections[id]!;
    const sameTrack = trackNames(this.trace.tracks).indexOf(track);
    for (const onTrack of [...sections.filter(({ trackId }) => trackId === sameTrack), ...sections]) {
      const found = this.walk(onTrack, name, (_, reached) => reached === occurrence);
      if (found) return { track: onTrack.trackId, zone: found.zone };
    }
    return undefined;
  }

  /** Along the sections of this name, to the one that is wanted or else to the last. There can be millions. */
  private walk(
    { track, zones }: TrackSections,
    name: string,
    isWanted: (zone: number, occurrence: number) => boolean,
  ): { zone: number; occurrence: number } | undefined {
    const { strings, details } = this.trace;
    const [names, { detail }] = [details.name, track.zones];
    let zone = NONE;
    let occurrence = NONE;
    for (let section = 0; section < zones.length; section++) {
      if (strings[names[detail[zones[section]!]!]!] !== name) continue;
      zone = zones[section]!;
      if (isWanted(zone, ++occurrence)) break;
    }
    return zone === NONE ? undefined : { zone, occurrence };
  }
}
