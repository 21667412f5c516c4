import { join } from 'node:path';
import * as lsp from 'vscode-languageserver/node';
import { memoised } from '../collections';
import { type Diagnostic, DIAGNOSTIC_SOURCE, type Location, type Severity } from '../protocol/diagnostics';
import { INVALID_CONFIGURATION } from '../source/workspace/configuration/configurations';
import { type OpenFiles, uriOf } from './open-files';

const SEVERITIES: Record<Severity, lsp.DiagnosticSeverity> = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  info: lsp.DiagnosticSeverity.Information,
  hint: lsp.DiagnosticSeverity.Hint,
};

/** The manual lies beside the folder of the bundles, both in the package and in a clone. */
const MANUAL = uriOf(join(__dirname, '..', 'docs'));

const manualOn = (rule: string): string =>
  rule === INVALID_CONFIGURATION ? `${MANUAL}/configuration.md` : `${MANUAL}/rules.md#${rule}`;

export const rangeOf = ({ start, end }: Location): lsp.Range =>
  lsp.Range.create(start.line - 1, start.column - 1, end.line - 1, end.column - 1);

export function asLspDiagnostic(diagnostic: Diagnostic, uriOfFile = uriOf): lsp.Diagnostic {
  const { rule, severity, message, related } = diagnostic;
  return {
    range: rangeOf(diagnostic),
    severity: SEVERITIES[severity],
    source: DIAGNOSTIC_SOURCE,
    code: rule,
    codeDescription: { href: manualOn(rule) },
    message,
    relatedInformation: related.map((other) => ({
      location: { uri: uriOfFile(other.file), range: rangeOf(other) },
      message: other.message,
    })),
  };
}

/** Sends the editor the diagnostics of those files whose diagnostics have changed. */
export class Publisher {
  private readonly published = new Map<string, lsp.PublishDiagnosticsParams[]>();

  constructor(
    private readonly connection: lsp.Connection,
    private readonly files: OpenFiles,
  ) {}

  publish(all: Diagnostic[]): void {
    const byFile = new Map([...this.published.keys()].map((file): [string, Diagnostic[]] => [file, []]));
    for (const each of all) memoised(byFile, each.file, () => []).push(each);
    // Files that were edited during this check have stale positions, so they wait for the next.
    for (const file of this.files.edited) byFile.delete(file);

    const cleared: lsp.PublishDiagnosticsParams[] = [];
    const filled: lsp.PublishDiagnosticsParams[] = [];
    for (const [file, diagnostics] of byFile) {
      const [before, now] = [this.published.get(file) ?? [], this.messagesFor(file, diagnostics)];
      if (JSON.stringify(now) === JSON.stringify(before)) continue;
      for (const { uri } of before)
        if (!now.some((each) => each.uri === uri)) cleared.push({ uri, diagnostics: [] });
      filled.push(...now);
      if (now.length > 0) this.published.set(file, now);
      else this.published.delete(file);
    }
    // In this order, since the editor may take a file's old URI and its new one for the same.
    for (const message of [...cleared, ...filled]) void this.connection.sendDiagnostics(message);
  }

  private messagesFor(file: string, diagnostics: Diagnostic[]): lsp.PublishDiagnosticsParams[] {
    if (diagnostics.length === 0) return [];
    return this.files.urisOf(file).map((uri) => ({
      uri,
      diagnostics: diagnostics.map((each) =>
        asLspDiagnostic(each, (other) => (other === file ? uri : this.files.uriOf(other))),
      ),
    }));
  }
}
