import { frontEndFor } from '../source/index/front-ends';
import { Configurations } from '../source/workspace/configuration/configurations';
import { readSource } from '../source/workspace/files';
import { TimeSlicer } from '../source/workspace/time-slicer';
import { statOf } from '../source/workspace/paths';
import type { CanonicalPaths } from '../source/workspace/canonical-paths';
import { Walk } from '../source/workspace/walk';
import { findKernels } from './kernels';
import { findMarkerCalls } from './marker-calls';
import { type Marker, markersOfCalls, type PlacedCall } from './markers';

interface Scan {
  /** The file's time and size. */
  version?: string;
  calls: PlacedCall[];
  kernels: Marker[];
}

interface Listing {
  scans: Map<string, Scan>;
  canonicalPaths: CanonicalPaths;
}

/** Finds the catalogue's markers, and kernels. After `changedOnDisk`, it reads again only the files that differ. */
export class MarkerScanner {
  private scans = new Map<string, Scan>();
  private onDisk?: Promise<Listing>;

  changedOnDisk(): void {
    this.onDisk = undefined;
  }

  async scan(roots: string[], unsaved: Iterable<[path: string, text: string]> = []): Promise<Marker[]> {
    const { scans, canonicalPaths } = await (this.onDisk ??= this.scanDisk(roots));
    const texts = new Map(Array.from(unsaved, ([path, text]) => [canonicalPaths.of(path), text]));
    const current: Scan[] = [];
    for (const [path, saved] of scans) {
      const text = texts.get(path);
      current.push(text === undefined ? saved : await scanText(path, text));
    }
    return [
      ...markersOfCalls(current.flatMap(({ calls }) => calls)),
      ...current.flatMap(({ kernels }) => kernels),
    ];
  }

  private async scanDisk(roots: string[]): Promise<Listing> {
    const configurations = new Configurations();
    const { files, canonicalPaths } = await new Walk({
      wants: (path) => frontEndFor(path) !== undefined,
      excludes: (path, isFolder) => !roots.includes(path) && configurations.of(path).excludes(path, isFolder),
    }).run(roots);
    const scans = new Map<string, Scan>();
    const slicer = new TimeSlicer();
    for (const path of files) {
      scans.set(path, await this.scanFile(path));
      if (slicer.isDue()) await slicer.pause();
    }
    this.scans = scans;
    return { scans, canonicalPaths };
  }

  private async scanFile(path: string): Promise<Scan> {
    const stats = statOf(path);
    const version = stats && `${stats.mtimeMs} ${stats.size}`;
    const previous = this.scans.get(path);
    if (version && previous?.version === version) return previous;
    const text = readSource(path);
    return { version, ...(await scanText(path, typeof text === 'string' ? text : '')) };
  }
}

const scanText = async (path: string, text: string): Promise<Scan> => ({
  calls: (await findMarkerCalls(path, text)).map((call) => ({ ...call, path })),
  kernels: findKernels(path, text),
});
