/** Tracy's `.tracy` files. Their parts have no lengths or offsets, so they are read strictly in order. */

import { CaptureError } from '../../model/capture-error';
import type { TraceBuilder } from '../../model/trace-builder';
import type { Importer } from '../importer';
import { Container, isTracyContainer } from './container';
import { readCpuZones } from './cpu-zones';
import { splitCudaStreams } from './cuda-streams';
import { CutShort, WrongLayout } from './errors';
import { addFrameSets, readFrameSets, skipSections } from './frames';
import { readGpuZones } from './gpu-zones';
import { CRASH_REMARK, readHeader, readVersion } from './header';
import { Locations } from './locations';
import { readLocks } from './locks';
import { readMemoryPools } from './memory';
import { readMessages } from './messages';
import { Payload } from './payload';
import { readPlots } from './plots';
import type { Reading } from './reading';
import { restoreExport } from './restore-export';
import { Samples } from './samples';
import { readScheduling } from './scheduling';
import { skipAppInfo, skipFrameImages, skipHardwareSamples, skipSymbols } from './skipped';
import { Strings } from './strings';
import { FOLDER } from './supplement';
import { SupplementReader } from './supplement-reader';
import { Threads } from './threads';
import { NEWEST, versionText, type Version } from './version';

export const tracy: Importer = {
  name: 'Tracy',
  recognises: isTracyContainer,

  async read(input, builder) {
    const container = await Container.open(await input.randomAccess(), builder.budget, input.progress);
    try {
      readPayload(new Payload(container, builder.budget), builder);
    } finally {
      container.close();
    }
  },
};

/** A newer version is read as the newest known. Ending exactly on the last byte shows that this was right. */
function readPayload(payload: Payload, builder: TraceBuilder): void {
  const version = readVersion(payload);
  builder.format = `Tracy ${versionText(version)}`;
  try {
    readParts(payload, version, builder);
    payload.expectEnd();
  } catch (error) {
    if (error instanceof CutShort && builder.zoneCount > 0) {
      builder.notes.cutShort = `in ${payload.place}`;
      splitCudaStreams(builder);
      return;
    }
    if (version <= NEWEST || !(error instanceof WrongLayout)) throw error;
    throw new CaptureError(
      `this capture is from Tracy ${versionText(version)}, and is not laid out like those of ` +
        `${versionText(NEWEST)}, the newest that can be read`,
      { cause: error },
    );
  }
}

function readParts(payload: Payload, version: Version, builder: TraceBuilder): void {
  const header = readHeader(payload, version);
  builder.program = header.program || undefined;
  builder.recordedUntilNs = header.lastTime;
  if (header.hasCrashed) builder.notes.remarks.push(CRASH_REMARK);
  builder.skip('crash reports', Number(header.hasCrashed));
  const frameSets = readFrameSets(payload, builder, header);
  builder.skip('sections', skipSections(payload, version));

  const strings = new Strings(payload, builder);
  addFrameSets(builder, frameSets, strings);
  const threads = new Threads(payload, builder, strings);
  const locations = new Locations(payload, builder, strings);
  const reading: Reading = { payload, version, builder, strings, threads, locations };

  readLocks(reading);
  const messageRows = readMessages(reading);
  const samples = new Samples(payload, builder, strings, header.samplingPeriodNs);
  readCpuZones(reading, messageRows, samples);
  readGpuZones(reading);
  readPlots(reading);
  readMemoryPools(reading);
  samples.readCallStacks();
  skipAppInfo(reading);
  skipFrameImages(reading);
  readScheduling(reading);
  skipSymbols(reading);
  skipHardwareSamples(reading);
  readSources(reading);
}

function readSources(reading: Reading): void {
  const { payload, builder } = reading;
  payload.place = 'its source files';
  const supplement = new SupplementReader(reading);
  payload.each(() => {
    const path = payload.text(payload.u32());
    if (path.startsWith(FOLDER)) supplement.read(path);
    else builder.addSource(path, payload.bytes(payload.u32()));
  });
  if (supplement.isEmpty) splitCudaStreams(builder);
  else restoreExport(reading, supplement);
}
