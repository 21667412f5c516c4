import type { Process } from '../compute/timeline';
import { colorOf, type Reading } from './reading';

/** NVTXT, the same events from a text file, has numbers of its own. */
const EventType = {
  mark: [34, 65],
  pushPop: [59, 70],
  startEnd: [60, 71],
  threadName: [39],
  domainName: [75],
};
const TYPES = new Map(
  Object.entries(EventType).flatMap(([type, numbers]) =>
    numbers.map((each) => [each, type as keyof typeof EventType]),
  ),
);
const PAYLOADS = [
  'uint64Value',
  'int64Value',
  'doubleValue',
  'uint32Value',
  'int32Value',
  'floatValue',
  'jsonText',
];

export function readNvtx(reading: Reading): void {
  const { log, ranges } = reading.timeline;
  const events = reading.events('NVTX_EVENTS');
  const { rows } = events;
  const [processKey, threadId] = [rows.process('globalTid'), rows.thread('globalTid')];
  const endThreadId = rows.thread('endGlobalTid');
  const [eventType, domainId, color] = [
    rows.number('eventType'),
    rows.number('domainId'),
    rows.number('color'),
  ];
  const [ownText, registeredText, payload] = [
    rows.text('text'),
    rows.number('textId'),
    rows.text(...PAYLOADS),
  ];
  const isTyped = rows.has('eventType');
  const domainKey = (process: Process): string => `${process.id} ${domainId()}`;
  const domains = new Map<string, string>();
  const noteOf = (process: Process): string => {
    const [domain, value] = [domainId() > 0 && (domains.get(domainKey(process)) ?? domainId()), payload()];
    if (!domain && !value) return '';
    return [domain && `domain: ${domain}`, value && `payload: ${value}`].filter(Boolean).join('\n');
  };

  events.forEach((start, end) => {
    const type = isTyped ? TYPES.get(eventType()) : Number.isNaN(end) ? 'mark' : 'pushPop';
    if (!type) return;
    const process = reading.process(processKey());
    const text = ownText() || reading.string(registeredText());
    if (type === 'domainName' || type === 'threadName') {
      reading.builder.budget.chargeObject(text);
      if (type === 'domainName') domains.set(domainKey(process), text);
      else process.threadNames.set(threadId(), text);
      return;
    }
    const thread = process.thread(threadId());
    const range = { text, start, end, color: colorOf(color()), note: noteOf(process) };
    if (type === 'mark') log.instant(start, text, thread);
    else if (type === 'pushPop') ranges.addNested(thread, range);
    else ranges.addFree(thread, range, endThreadId() !== 0 && endThreadId() !== threadId());
  });
}
