import {
  type Connection,
  DocumentHighlightKind,
  type MarkupContent,
  MarkupKind,
  type TextDocumentPositionParams,
  type TextDocuments,
} from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Report } from '../source/workspace/report';
import type { Checker } from './checker';
import type { ClientAbilities } from './client-abilities';
import { rangeOf } from './diagnostics';
import { hoverText, plainText } from './hover-text';
import { locateName, partnersOf, type Site, siteAt } from './site';

/**
 * Answers only on markup. Elsewhere it gives `null`, which unlike an empty list lets the editor ask the next
 * provider.
 */
export function serveHoversAndHighlights(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  checker: Checker,
  client: ClientAbilities,
): void {
  async function onSite<Answer>(
    { textDocument: { uri }, position }: TextDocumentPositionParams,
    answer: (site: Site, report: Report) => Answer,
  ): Promise<Answer | null> {
    const document = documents.get(uri);
    // Without markup, or during the first reading of a project, it answers at once rather than wait for the check.
    if (!document || !checker.latest?.sites) return null;
    const [text, offset] = [document.getText(), document.offsetAt(position)];
    const found = await checker.withReport((report) => {
      const site = siteAt(report, checker.files.pathOf(uri), text, offset);
      return site && answer(site, report);
    });
    return found ?? null;
  }

  const readable = (markdown: string): MarkupContent =>
    client.showsMarkdown
      ? { kind: MarkupKind.Markdown, value: markdown }
      : { kind: MarkupKind.PlainText, value: plainText(markdown) };

  connection.onHover((params) =>
    onSite(params, (site, report) => ({
      range: rangeOf(locateName(report, site.marks[0])),
      contents: readable(hoverText(site, report, checker.files.uriOf)),
    })),
  );

  connection.onDocumentHighlight((params) =>
    onSite(params, (site, report) => {
      const partners = partnersOf(site);
      if (partners.length === 0) return null;
      return [site.marks[0], ...partners].map((mark) => ({
        range: rangeOf(locateName(report, mark)),
        kind: DocumentHighlightKind.Read,
      }));
    }),
  );
}
