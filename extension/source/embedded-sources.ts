import { createHash } from 'node:crypto';
import { type TextDocumentContentProvider, Uri } from 'vscode';
import { copyName } from './document-paths';

/** Serves the source files that captures embed, as read-only documents. */
export class EmbeddedSources implements TextDocumentContentProvider {
  static readonly scheme = 'gpu-zones-source';
  private readonly textsByUri = new Map<string, string>();

  /** The hash keeps apart two captures' versions of a path. */
  add(capturedPath: string, text: string): Uri {
    const hash = createHash('sha256').update(text).digest('hex');
    const uri = Uri.from({ scheme: EmbeddedSources.scheme, path: `/${copyName(capturedPath)}`, query: hash });
    this.textsByUri.set(uri.toString(), text);
    return uri;
  }

  forget(uri: Uri): void {
    this.textsByUri.delete(uri.toString());
  }

  provideTextDocumentContent(uri: Uri): string {
    return (
      this.textsByUri.get(uri.toString()) ??
      'This copy of a source file from a capture is no longer available. Close it, and jump from the zone again.'
    );
  }
}
