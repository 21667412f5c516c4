/** Why a capture cannot be opened, in words meant for the user. */
export class CaptureError extends Error {}
