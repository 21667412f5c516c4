import { EventLog } from '../../model/event-log';
import type { TraceBuilder } from '../../model/trace-builder';
import { Android } from './android';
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
  readonly android: Android;

  constructor(readonly builder: TraceBuilder) {
    this.log = new EventLog(builder);
    this.clocks = new Clocks(builder.budget);
    this.descriptors = new Descriptors(builder.budget);
    this.tracks = new Tracks(this.log, this.descriptors);
    this.details = new Details(builder);
    this.operations = new Operations(builder, this.log, this.tracks);
    this.counters = new Counters(builder, this.log, this.descriptors);
    this.gpuCounters = new GpuCounters(builder, this.log, this.clocks);
    this.renderStages = new RenderStages(this);
    this.android = new Android(this);
  }

  finish(): void {
    this.renderStages.finish();
    this.android.log();
    for (const part of [this.operations, this.counters, this.gpuCounters, this.tracks]) part.finish();
    this.android.finish(this.log.finish(this.clocks.zero));
    // A system has hundreds of counters.
    this.builder.plots.sort((a, b) => +this.counters.isOfApp(b) - +this.counters.isOfApp(a));
    this.builder.program = this.descriptors.program;
    if (this.clocks.mixesUnrelatedClocks)
      this.builder.notes.remarks.push(
        'The file uses clocks that no snapshot relates. Durations are real, but tracks may not line up.',
      );
  }
}
