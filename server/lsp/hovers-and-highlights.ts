import {
  type Connection,
  DocumentHighlightKind,
  MarkupKind,
  type TextDocumentPositionParams,
  type TextDocuments,
} from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Report } from '../workspace/report';
import type { Checker } from './checker';
import { rangeOf } from './diagnostics';
import { hoverText } from './hover-text';
import { locateName, partnersOf, type Site, siteAt } from './site';
import { pathOf } from './uris';

/** Answers on markup alone. Elsewhere `null`, unlike an empty list, lets the editor ask the next provider. */
export function serveHoversAndHighlights(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  checker: Checker,
): void {
  async function onSite<Answer>(
    { textDocument: { uri }, position }: TextDocumentPositionParams,
    answer: (site: Site, report: Report) => Answer,
  ): Promise<Answer | null> {
    const document = documents.get(uri);
    // Without markup, or during the first reading of a project, nobody is kept waiting.
    if (!document || !checker.latest?.sites) return null;
    const [text, offset] = [document.getText(), document.offsetAt(position)];
    const found = await checker.withReport((report) => {
      const site = siteAt(report, pathOf(uri), text, offset);
      return site && answer(site, report);
    });
    return found ?? null;
  }

  connection.onHover((params) =>
    onSite(params, (site, report) => ({
      range: rangeOf(locateName(report, site.marks[0])),
      contents: { kind: MarkupKind.Markdown, value: hoverText(site, report) },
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
