import { type Diagnostic, type Disposable, languages, type Uri } from 'vscode';

type Publish = (uri: Uri, diagnostics: Diagnostic[]) => void;

/** VS Code reports broken JSON in an open file itself. While it does, ours would list the same typo again. */
export class ConfigurationMistakes implements Disposable {
  private readonly files = new Map<string, { publish: () => void; isHidden: boolean }>();
  private readonly listener = languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) {
      const file = this.files.get(uri.toString());
      if (file && file.isHidden !== hasSyntaxError(uri)) file.publish();
    }
  });

  publish(uri: Uri, mistakes: Diagnostic[], next: Publish): void {
    const isHidden = hasSyntaxError(uri);
    this.files.set(uri.toString(), { isHidden, publish: () => this.publish(uri, mistakes, next) });
    next(uri, isHidden ? [] : mistakes);
  }

  dispose(): void {
    this.listener.dispose();
  }
}

const hasSyntaxError = (uri: Uri): boolean =>
  languages.getDiagnostics(uri).some(({ source }) => source === 'json' || source === 'jsonc');
