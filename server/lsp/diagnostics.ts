import * as lsp from 'vscode-languageserver/node';
import type { Diagnostic, Location } from '../protocol/diagnostics';
import type { Severity } from '../protocol/severity';
import { uriOf } from './uris';

const SEVERITIES: Record<Severity, lsp.DiagnosticSeverity> = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  info: lsp.DiagnosticSeverity.Information,
  hint: lsp.DiagnosticSeverity.Hint,
};

export const rangeOf = ({ start, end }: Location): lsp.Range =>
  lsp.Range.create(start.line - 1, start.column - 1, end.line - 1, end.column - 1);

export function asLspDiagnostic(diagnostic: Diagnostic): lsp.Diagnostic {
  const { rule, severity, message, related } = diagnostic;
  return {
    range: rangeOf(diagnostic),
    severity: SEVERITIES[severity],
    source: 'GPU Zones',
    code: rule,
    message,
    relatedInformation: related.map((other) => ({
      location: { uri: uriOf(other.file), range: rangeOf(other) },
      message: other.message,
    })),
  };
}

/** Sends the editor the diagnostics of those files whose diagnostics have changed. */
export class Publisher {
  private published = new Map<string, string>();

  constructor(private readonly connection: lsp.Connection) {}

  publish(all: Diagnostic[]): void {
    const byFile = new Map([...this.published.keys()].map((file): [string, lsp.Diagnostic[]] => [file, []]));
    for (const each of all) byFile.set(each.file, [...(byFile.get(each.file) ?? []), asLspDiagnostic(each)]);
    const before = this.published;
    this.published = new Map();
    for (const [file, diagnostics] of byFile) {
      const fingerprint = JSON.stringify(diagnostics);
      if (diagnostics.length > 0) this.published.set(file, fingerprint);
      if (fingerprint !== before.get(file))
        void this.connection.sendDiagnostics({ uri: uriOf(file), diagnostics });
    }
  }
}
