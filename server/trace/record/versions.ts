/** Tracy's releases by the version of their wire protocol, which client and server must share exactly. */
const RELEASES = new Map([
  [82, '0.14'],
  [76, '0.13'],
  [74, '0.12'],
  [69, '0.11.1'],
  [66, '0.11.0'],
  [64, '0.10'],
  [63, '0.9'],
  [57, '0.8.2'],
  [56, '0.8.1'],
  [55, '0.8.0'],
  [46, '0.7.6 to 0.7.8'],
  [44, '0.7.5'],
  [42, '0.7.3 or 0.7.4'],
  [40, '0.7.1 or 0.7.2'],
  [35, '0.7.0'],
]);

/** The protocols that can be recorded and read, newest first. */
export const PROTOCOLS = [82, 76, 74, 69, 66, 64];

/** Undefined for a development build, and for a release that is newer than this list. */
export const releaseOf = (protocol: number): string | undefined => RELEASES.get(protocol);
