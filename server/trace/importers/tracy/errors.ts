import { CaptureError } from '../../model/capture-error';

export class CutShort extends CaptureError {
  constructor(place: string) {
    super(`this Tracy capture is cut short: the file ends in ${place}`);
  }
}

export class Damaged extends CaptureError {
  constructor(fault: string) {
    super(`this Tracy capture is damaged: ${fault}`);
  }
}

/** The blocks expand, but their content is not laid out as expected. */
export class WrongLayout extends Damaged {}
