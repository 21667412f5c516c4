/** What the program logged while it was recorded. */

import type { Nanoseconds, Rgb } from './capture';

/** A message's `severity` is an index into this. */
export const MESSAGE_SEVERITIES = ['trace', 'debug', 'info', 'warning', 'error', 'fatal'] as const;

export interface Message {
  timeNs: Nanoseconds;
  text: string;
  severity: number;
  thread?: string;
  color: Rgb;
}

export interface MessagesRequest {
  /** To be found anywhere in a message, in any letter case. */
  text: string;
  minSeverity: number;
  offset: number;
  limit: number;
}

export interface MessagePage {
  /** How many messages pass the filter. */
  total: number;
  /** In order of time. */
  messages: Message[];
}
