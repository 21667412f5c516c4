/** The names that a program gives its Vulkan objects. A render stage has only their handles. */

import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { Budget } from '../../model/limits';
import { firstIndex } from '../../model/search';
import type { Clocks, Stamp } from './clocks';
import type { Message } from './message';
import { ObjectName, RenderStage } from './schema';

/** The render pass is first. `type` is a `VkObjectType`. */
const OBJECTS = [
  { title: 'render pass', field: RenderStage.renderPass, type: 18 },
  { title: 'render target', field: RenderStage.renderTarget, type: 24 },
  { title: 'command buffer', field: RenderStage.commandBuffer, type: 6 },
];
/** A process's name for a handle is among the last few, or not worth the search. */
const MOST_NAMES_BACK = 64;

/** One for each of `OBJECTS`. */
export type Handles = (bigint | undefined)[];

export function handlesOf(stage: Message): Handles | undefined {
  const handles = OBJECTS.map(({ field }) => stage.unsigned(field));
  return handles.some(Boolean) ? handles : undefined;
}

interface Naming {
  stamp?: Stamp;
  pid?: number;
  name: string;
}

export class VulkanNames {
  private readonly namings = new Map<string, Naming[]>();
  /** In order of time, made once all clocks are known. */
  private readonly histories = new Map<string, (Naming & { time: Nanoseconds })[]>();

  constructor(
    private readonly budget: Budget,
    private readonly clocks: Clocks,
  ) {}

  read(call: Message, stamp: Stamp | undefined): void {
    const type = call.int(ObjectName.type);
    if (!OBJECTS.some((object) => object.type === type)) return;
    const [key, name] = [`${type} ${call.unsigned(ObjectName.handle)}`, call.string(ObjectName.name) ?? ''];
    this.budget.chargeObject(name);
    memoised(this.namings, key, () => []).push({ stamp, pid: call.int(ObjectName.pid) || undefined, name });
  }

  /** Call it only when the whole file has been read. */
  describe(
    handles: Handles | undefined,
    time: Nanoseconds,
    pid: number | undefined,
  ): { pass?: string; lines: string[] } {
    if (!handles) return { lines: [] };
    const names = OBJECTS.map(({ type }, at) => this.nameAt(`${type} ${handles[at]}`, time, pid));
    const lines = OBJECTS.flatMap(({ title }, at) =>
      handles[at] ? `${title}: ${names[at] || `0x${handles[at].toString(16)}`}` : [],
    );
    return { pass: names[0], lines };
  }

  /** A handle is used again for another object, and by other processes. */
  private nameAt(key: string, time: Nanoseconds, pid: number | undefined): string | undefined {
    const namings = this.namings.get(key);
    if (!namings) return undefined;
    const history = memoised(this.histories, key, () =>
      namings
        .map((each) => ({ ...each, time: each.stamp ? this.clocks.time(each.stamp) : -Number.MAX_VALUE }))
        .sort((a, b) => a.time - b.time),
    );
    const stop = firstIndex(0, history.length, (at) => history[at]!.time > time);
    return history
      .slice(Math.max(0, stop - MOST_NAMES_BACK), stop)
      .findLast((each) => pid === undefined || each.pid === undefined || each.pid === pid)?.name;
  }
}
