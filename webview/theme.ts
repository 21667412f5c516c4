import { useEffect, useState } from 'preact/hooks';
import { ZonePalette } from './zone-palette';

/** The editor's theme in the form that a canvas needs. */
export interface Theme {
  fontFamily: string;
  background: string;
  foreground: string;
  muted: string;
  accent: string;
  warning: string;
  frameBar: string;
  /** The line of the frame time to aim for. */
  target: string;
  /** For a match of the search that is too thin to show its own colour. */
  match: string;
  bookmark: string;
  /** Only high-contrast themes have one. */
  contrastBorder?: string;
  zones: ZonePalette;
}

function readTheme(): Theme {
  const style = getComputedStyle(document.body);
  const variable = (name: string): string => style.getPropertyValue(`--vscode-${name}`);
  const kind = document.body.dataset.vscodeThemeKind ?? '';
  return {
    fontFamily: style.fontFamily,
    background: variable('editor-background'),
    foreground: variable('editor-foreground'),
    muted: variable('descriptionForeground'),
    accent: variable('focusBorder'),
    warning: variable('editorWarning-foreground'),
    frameBar: variable('charts-blue'),
    target: variable('charts-green'),
    match: variable('list-highlightForeground'),
    bookmark: variable('charts-purple'),
    contrastBorder: kind.includes('high-contrast') ? variable('contrastBorder') : undefined,
    zones: new ZonePalette(kind.endsWith('light') ? 'light' : 'dark'),
  };
}

export function useTheme(): Theme {
  const [theme, setTheme] = useState(readTheme);
  useEffect(() => {
    // VS Code sets the colours on the root element and the theme's kind on the body.
    const observer = new MutationObserver(() => setTheme(readTheme()));
    observer.observe(document.documentElement, { attributeFilter: ['style'] });
    observer.observe(document.body, { attributeFilter: ['data-vscode-theme-kind'] });
    return () => observer.disconnect();
  }, []);
  return theme;
}
