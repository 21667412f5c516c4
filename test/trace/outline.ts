import { ZoneFlag } from '../../server/protocol/capture';

/** Each track's zones as `name start..end`, indented by depth, under the key `kind name`. */
export function outline(trace) {
  const linesOf = ({ zones }) => {
    const depthOf = (zone) => (zones.parent[zone] < 0 ? 0 : 1 + depthOf(zones.parent[zone]));
    return Array.from(zones.site, (site, zone) => {
      const end = zones.flags[zone] & ZoneFlag.open ? 'open' : zones.end[zone];
      return `${'  '.repeat(depthOf(zone))}${trace.sites[site].name} ${zones.start[zone]}..${end}`;
    });
  };
  return Object.fromEntries(trace.tracks.map((track) => [`${track.kind} ${track.name}`, linesOf(track)]));
}
