import { EventLog } from '../../model/event-log';
import type { TraceBuilder } from '../../model/trace-builder';
import { Details } from './annotations';
import { Clocks } from './clocks';
import { Counters } from './counters';
import { Descriptors } from './descriptors';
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
}
