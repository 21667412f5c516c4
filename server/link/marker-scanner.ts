import { Configurations } from '../workspace/configuration/configurations';
import { readSource } from '../workspace/files';
import { Pace } from '../workspace/pace';
import { statOf } from '../workspace/paths';
import { Walk } from '../workspace/walk';
import { findMarkerCalls, type MarkerCall, mayHoldMarkers } from './marker-calls';
import { type Marker, markersOfCalls } from './markers';

interface Scan {
  /** The file's time and size, or nothing for unsaved text. */
  version?: string;
  calls: (MarkerCall & { path: string })[];
}

/** Finds the markers of `marker-forms.ts`. A second scan reads only the files that have changed. */
export class MarkerScanner {
  private scans = new Map<string, Scan>();

  async scan(roots: string[], unsaved = new Map<string, string>()): Promise<Marker[]> {
    const configurations = new Configurations();
    const { files } = await new Walk({
      wants: mayHoldMarkers,
      excludes: (path, isFolder) => !roots.includes(path) && configurations.of(path).excludes(path, isFolder),
    }).run(roots);
    const scans = new Map<string, Scan>();
    const pace = new Pace();
    for (const path of files) {
      scans.set(path, await this.scanFile(path, unsaved.get(path)));
      if (pace.isDue()) await pace.rest();
    }
    this.scans = scans;
    return markersOfCalls([...scans.values()].flatMap(({ calls }) => calls));
  }

  private async scanFile(path: string, unsaved: string | undefined): Promise<Scan> {
    const stats = unsaved === undefined ? statOf(path) : undefined;
    const version = stats && `${stats.mtimeMs} ${stats.size}`;
    const previous = this.scans.get(path);
    if (version && previous?.version === version) return previous;
    const text = unsaved ?? readSource(path);
    const calls = typeof text === 'string' ? await findMarkerCalls(path, text) : [];
    return { version, calls: calls.map((call) => ({ ...call, path })) };
  }
}
