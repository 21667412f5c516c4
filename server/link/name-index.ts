import { MultiMap } from '../collections';
import type { SourcePlace, ZoneOrigin } from '../protocol/source-link';
import { foldName } from './captured-path';
import { functionNamedBy } from './functions';
import { kernelNameIn } from './kernels';
import type { Marker } from './markers';
import { fixedTextOf, isFormat, matcherOf, prefixOf, stemOf } from './name-format';

/** Formats are filed under this many of their first characters, so that a name is tried against few. */
const PREFIX_KEY_LENGTH = 3;
/** Unreal's CSV profiler puts this before a stat's name. */
const STAT_CATEGORY = /^GPU\//;

interface Format {
  marker: Marker;
  fits: (name: string) => boolean;
  fixedLength: number;
}

/** Finds a zone by its name alone. */
export class NameIndex {
  private readonly byName = new MultiMap<string, Marker>();
  private readonly byFunction = new MultiMap<string, Marker>();
  private readonly kernels = new MultiMap<string, Marker>();
  private readonly byStem = new MultiMap<string, Marker>();
  private readonly formats = new MultiMap<string, Format>();

  constructor(markers: Marker[]) {
    for (const marker of markers) {
      const { name } = marker;
      if (marker.isKernel) this.kernels.add(name, marker);
      else if (marker.isFunction) this.byFunction.add(name.split('::').at(-1)!, marker);
      else this.byName.add(foldName(name), marker);
      if (!isFormat(name)) continue;
      if (stemOf(name)) this.byStem.add(foldName(stemOf(name)), marker);
      const format = { marker, fits: matcherOf(name), fixedLength: fixedTextOf(name).length };
      this.formats.add(foldName(prefixOf(name)).slice(0, PREFIX_KEY_LENGTH), format);
    }
  }

  /** All the places that fit equally well. */
  find({ name, kind }: ZoneOrigin): SourcePlace[] {
    const kernels = kind === 'gpu' ? ifAny(this.kernels.get(kernelNameIn(name) ?? '')) : undefined;
    const found = kernels ?? this.markersOf(name) ?? this.markersOf(name.replace(STAT_CATEGORY, '')) ?? [];
    const ofKind = found.filter((marker) => marker.kind === kind);
    const places = new Map<string, SourcePlace>();
    for (const { path, line } of ofKind.length > 0 ? ofKind : found)
      places.set(`${path}:${line}`, { path, line, confirmed: true, ...(kernels && { role: 'kernel' }) });
    return [...places.values()].sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  }

  private markersOf(name: string): Marker[] | undefined {
    const inAnyCase = this.byName.get(foldName(name));
    return (
      ifAny(inAnyCase.filter((marker) => marker.name === name)) ??
      ifAny(this.inFunctionsCalled(name)) ??
      ifAny(inAnyCase) ??
      ifAny(this.byStem.get(foldName(stemOf(name)))) ??
      ifAny(this.formatsPrinting(name))
    );
  }

  private inFunctionsCalled(signature: string): Marker[] {
    const parsed = functionNamedBy(signature);
    if (!parsed) return [];
    const markers = this.byFunction.get(parsed.name);
    if (!parsed.owner) return markers;
    const members = markers.filter(({ name }) => name === `${parsed.owner}::${parsed.name}`);
    // What stands before a free function is its namespace.
    return ifAny(members) ?? markers.filter(({ name }) => name === parsed.name);
  }

  /** The markers whose format strings can print the name. Of several, those with the most literal text win. */
  private formatsPrinting(name: string): Marker[] {
    const folded = foldName(name);
    const keys = new Set(Array.from({ length: PREFIX_KEY_LENGTH + 1 }, (_, end) => folded.slice(0, end)));
    const fitting = [...keys].flatMap((key) => this.formats.get(key).filter(({ fits }) => fits(name)));
    const most = Math.max(...fitting.map(({ fixedLength }) => fixedLength));
    return fitting.filter(({ fixedLength }) => fixedLength === most).map(({ marker }) => marker);
  }
}

const ifAny = (markers: Marker[]): Marker[] | undefined => (markers.length > 0 ? markers : undefined);
