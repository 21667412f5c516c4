import { EventLog, type LoggedTrack } from '../../model/event-log';
import type { TraceBuilder } from '../../model/trace-builder';
import { MarkedFrames, markerWith } from '../marked-frames';
import { Details } from './annotations';
import { Clocks } from './clocks';
import { Counters } from './counters';
import { Descriptors } from './descriptors';
import type { Event } from './event';
import { GpuCounters } from './gpu-counters';
import { Operations } from './operations';
import { RenderStages } from './render-stages';
import { Tracks } from './tracks';

/** What the readers of all packets share. */
export class Reading {
  readonly log: EventLog;
  readonly clocks: Clocks;
  readonly descriptors: Descriptors;
  readonly tracks: Tracks;
  readonly details: Details;
  readonly operations: Operations;
  readonly counters: Counters;
  readonly gpuCounters: GpuCounters;
  readonly renderStages: RenderStages;
  readonly frames = new MarkedFrames();

  constructor(readonly builder: TraceBuilder) {
    this.log = new EventLog(builder);
    this.clocks = new Clocks(builder.budget);
    this.descriptors = new Descriptors(builder.budget);
    this.tracks = new Tracks(this.log, this.descriptors);
    this.details = new Details(builder);
    this.operations = new Operations(builder, this.log, this.tracks);
    this.counters = new Counters(builder, this.log, this.descriptors);
    this.gpuCounters = new GpuCounters(builder, this.log, this.clocks);
    this.renderStages = new RenderStages(builder, this.log, this.clocks, this.tracks, this.details);
  }

  /** Takes an instant that marks a frame, as Chromium's do. */
  noteInstant(event: Event, track: LoggedTrack): void {
    const { name = '', time } = event;
    const marker = markerWith(name);
    if (marker?.category.test(event.categories().join()))
      this.frames.add(marker, { name, track, text: event.text(), start: time });
  }
}
