import type { Nanoseconds } from '../../../protocol/capture';
import { CaptureError } from '../../model/capture-error';
import { U8, U32, U64 } from './fields';
import type { Payload } from './payload';
import { OLDEST, SINCE, version, versionText, type Version } from './version';

export const SIGNATURE = 'tracy';
export const CPU_VENDOR_BYTES = 12;

export const CRASH_REMARK = 'The program crashed, which ended the capture.';

export interface Header {
  program: string;
  lastTime: Nanoseconds;
  samplingPeriodNs: Nanoseconds;
  onDemand: boolean;
  hasCrashed: boolean;
  /** The frames that went by before an on-demand connection. */
  frameOffset: number;
}

export function readVersion(payload: Payload): Version {
  if (payload.text(SIGNATURE.length) !== SIGNATURE) throw payload.fault('no signature');
  const fileVersion = version(payload.u8(), payload.u8(), payload.u8());
  if (fileVersion < OLDEST) {
    throw new CaptureError(
      `this capture is from Tracy ${versionText(fileVersion)}, and the oldest that can be read is ` +
        `${versionText(OLDEST)}. Convert it with the update tool of Tracy 0.9.0`,
    );
  }
  return fileVersion;
}

export function readHeader(payload: Payload, fileVersion: Version): Header {
  if (fileVersion < SINCE.noQueueDelay) payload.skip(U64);
  payload.skip(2 * U64); // timer resolution and multiplier
  const lastTime = payload.i64();
  const frameOffset = payload.i64();
  payload.skip(U64); // process id
  const samplingPeriodNs = Math.max(0, payload.i64());
  payload.skip(U8 + U32 + CPU_VENDOR_BYTES); // processor
  const onDemand = fileVersion >= SINCE.onDemandFlag ? payload.u8() !== 0 : frameOffset !== 0;
  payload.skipList(U8); // capture name
  const program = payload.text();
  payload.skip(2 * U64); // dates of the capture and the executable
  payload.skipList(U8); // host
  skipCpuTopology(payload, fileVersion);
  const hasCrashed = payload.key() !== 0; // the thread that crashed
  payload.skip(2 * U64 + U32); // when, how and where
  return { program, lastTime, samplingPeriodNs, onDemand, frameOffset, hasCrashed };
}

function skipCpuTopology(payload: Payload, fileVersion: Version): void {
  const skipUnits = (skipParts: () => void): void => {
    payload.each(() => {
      payload.skip(U32); // id
      skipParts();
    });
  };
  const skipCores = (): void => skipUnits(() => payload.skipList(U32));
  const skipDies = (): void => skipUnits(skipCores);
  skipUnits(fileVersion >= SINCE.cpuDies ? skipDies : skipCores);
}
