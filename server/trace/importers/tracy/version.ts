/** A file's three-part version as one number that can be compared. */
export type Version = number;

export const version = (major: number, minor: number, patch: number): Version =>
  (major << 16) | (minor << 8) | patch;

export const versionText = (packed: Version): string =>
  `${packed >> 16}.${(packed >> 8) & 0xff}.${packed & 0xff}`;

export const OLDEST = version(0, 9, 0);
export const NEWEST = version(0, 14, 0);

/** The first file version with each change of layout. Development builds write the versions between releases. */
export const SINCE = {
  onDemandFlag: version(0, 9, 2),
  threadGroups: version(0, 11, 1),
  cpuDies: version(0, 11, 2),
  wakeupCpu: version(0, 11, 3),
  noQueueDelay: version(0, 12, 3),
  gpuAnnotations: version(0, 12, 4),
  messageSeverity: version(0, 13, 2),
  sections: version(0, 13, 4),
  sectionCategories: version(0, 13, 5),
  swappedPlotColors: version(0, 14, 1),
};
