import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { IconButton } from '../components/icon';
import type { Timeline } from '../timeline/timeline';
import { copyExplanation } from './markdown';

const CONFIRMATION_MS = 1500;

export function CopyButton({ timeline }: { timeline: Timeline }): VNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), CONFIRMATION_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);

  function copy(): void {
    copyExplanation(timeline);
    setCopied(true);
  }

  return <IconButton icon={isCopied ? 'check' : 'copy'} label="Copy as Markdown (Shift+M)" onClick={copy} />;
}
