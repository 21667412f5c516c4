import type { MouseEventHandler, VNode } from 'preact';

export function Icon({ name }: { name: string }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function IconButton(props: {
  icon: string;
  label: string;
  onClick: MouseEventHandler<HTMLButtonElement>;
}): VNode {
  return (
    <button class="icon-button" title={props.label} aria-label={props.label} onClick={props.onClick}>
      <Icon name={props.icon} />
    </button>
  );
}
