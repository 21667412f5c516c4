import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Message, MESSAGE_SEVERITIES } from '../../server/protocol/channels';
import { Icon } from '../components/icon';
import { FIRST_PAGES, pagesAround, VirtualRows } from '../components/virtual-rows';
import { formatCount, formatNumber, formatTimestamp } from '../format';
import { useSaved } from '../host';
import { useAnswer } from '../use-answer';
import type { ViewProps } from '../view-props';

const ICONS: Partial<Record<string, string>> = { warning: 'warning', error: 'error', fatal: 'error' };

export function MessagesTab({ timeline }: ViewProps): VNode {
  const { host, overview } = timeline;
  const [filter, setFilter] = useSaved(host, 'messageFilter.v1', { text: '', minSeverity: 0 });
  const [{ offset, limit }, setPages] = useState(FIRST_PAGES);
  const loaded = useAnswer(
    timeline,
    async () => ({
      filter,
      offset,
      ...(await host.queries.ask('messages', { ...filter, offset, limit })),
    }),
    [filter, offset, limit],
  );
  const messageAt = (index: number): Message | undefined => loaded?.messages[index - loaded.offset];
  const total = loaded?.total ?? overview.messageCount;
  const all = formatCount(overview.messageCount, 'message');

  // Home and End choose a row that is not loaded yet.
  async function show(index: number): Promise<void> {
    const { messages } = await host.queries.ask('messages', {
      ...(loaded?.filter ?? filter),
      offset: index,
      limit: 1,
    });
    if (messages[0]) timeline.camera.showTime(messages[0].timeNs);
  }

  return (
    <div class="messages">
      <div class="filters">
        <input
          type="search"
          placeholder="Search"
          aria-label="Search the messages"
          value={filter.text}
          onInput={(event) => setFilter({ ...filter, text: event.currentTarget.value })}
        />
        <select
          aria-label="Severity"
          value={filter.minSeverity}
          onChange={(event) => setFilter({ ...filter, minSeverity: event.currentTarget.selectedIndex })}
        >
          {MESSAGE_SEVERITIES.map((name, severity) => (
            <option value={severity}>{describeThreshold(name, severity)}</option>
          ))}
        </select>
        <span class="muted" role="status">
          {total === overview.messageCount ? all : `${formatNumber(total)} of ${all}`}
        </span>
      </div>
      <VirtualRows
        label="Messages"
        rowsKey={loaded?.filter}
        count={total}
        cellsOf={(index) => <MessageCells message={messageAt(index)} />}
        onScroll={(first, end) => setPages(pagesAround(first, end))}
        onChoose={(index) => timeline.attempt(show(index))}
      />
    </div>
  );
}

function describeThreshold(name: string, severity: number): string {
  if (severity === 0) return 'All severities';
  const title = name.charAt(0).toUpperCase() + name.slice(1);
  return severity === MESSAGE_SEVERITIES.length - 1 ? title : `${title} and above`;
}

function MessageCells({ message }: { message: Message | undefined }): VNode | null {
  if (!message) return null;
  const severity = MESSAGE_SEVERITIES[message.severity] ?? 'info';
  const icon = ICONS[severity];
  return (
    <>
      <div role="gridcell" title={severity} aria-label={severity}>
        {icon && <Icon name={icon} />}
      </div>
      <div role="gridcell" class="figure muted">
        {formatTimestamp(message.timeNs)}
      </div>
      <div role="gridcell" title={message.text}>
        {message.text}
      </div>
      <div role="gridcell" class="muted" title={message.thread}>
        {message.thread}
      </div>
    </>
  );
}
