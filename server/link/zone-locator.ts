import type { FindSourceParams, SourceSearch, ZoneOrigin } from '../protocol/source-link';
import { FileNames } from './file-names';
import { MarkerScanner } from './marker-scanner';
import type { Marker } from './markers';
import { NameIndex } from './name-index';
import { SourceLinker } from './source-linker';

type Circumstances = Partial<Omit<FindSourceParams, 'origin' | 'open'>> & { staysInRoots?: boolean };

/** Finds zones by their path, or else by their name. It remembers the folders until told of a change. */
export class ZoneLocator {
  private readonly scanner = new MarkerScanner();
  private names?: FileNames;

  /** @param checkedMarkers Those that the checker knows, wrappers included. */
  constructor(private readonly checkedMarkers: () => Promise<Marker[]>) {}

  changedOnDisk(): void {
    this.names = undefined;
    this.scanner.changedOnDisk();
  }

  async locate(
    origins: ZoneOrigin[],
    roots: string[],
    { unsaved = [], ...options }: Circumstances,
  ): Promise<SourceSearch[]> {
    if (this.names && this.names.roots !== roots) this.changedOnDisk();
    const linker = new SourceLinker(roots, unsaved, {
      ...options,
      names: (this.names ??= new FileNames(roots)),
    });
    let index: NameIndex | undefined;
    const searches: SourceSearch[] = [];
    for (const origin of origins) {
      if (origin.file) searches.push(await linker.find(origin));
      else {
        index ??= new NameIndex([
          ...(await this.checkedMarkers()),
          ...(await this.scanner.scan(roots, unsaved)),
        ]);
        searches.push({ places: index.find(origin), rejected: [] });
      }
    }
    return searches;
  }
}
