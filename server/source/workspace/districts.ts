import { dirname } from 'node:path';

/** More files of one language than most whole engines have. */
export const MAX_DISTRICT_FILES = 3000;

/**
 * Divides a very large tree into its largest folders of a usual size. Names such as `Draw` mean something else
 * in each, and to follow one through them all would drag the whole tree into the analysis.
 */
export class Districts {
  private readonly filesBelow = new Map<string, number>();
  /** For files and folders alike. */
  private readonly known = new Map<string, string>();

  constructor(paths: Iterable<string>) {
    for (let path of paths)
      for (let folder = dirname(path); folder !== path; path = folder, folder = dirname(folder))
        this.filesBelow.set(folder, (this.filesBelow.get(folder) ?? 0) + 1);
  }

  /** The folder that stands for the district of a file. */
  of(path: string): string {
    let district = this.known.get(path);
    if (district !== undefined) return district;
    const folder = dirname(path);
    const parent = dirname(folder);
    const isTop = parent === folder || (this.filesBelow.get(parent) ?? 0) > MAX_DISTRICT_FILES;
    district = isTop ? folder : this.of(folder);
    this.known.set(path, district);
    return district;
  }
}
