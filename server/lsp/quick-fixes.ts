import {
  type CodeAction,
  CodeActionKind,
  type Connection,
  type TextDocumentEdit,
  type TextDocuments,
  type TextEdit,
} from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Diagnostic } from '../protocol/diagnostics';
import { fixesFor } from '../rules/fixes';
import { applyEdits, type Fix } from '../rules/fixes/fix';
import { silence } from '../rules/fixes/silence';
import { frontEndFor } from '../source/front-ends';
import type { Report } from '../workspace/report';
import type { Checker } from './checker';
import type { ClientAbilities } from './client-abilities';
import { asLspDiagnostic, rangeOf } from './diagnostics';

/** Each fix costs a check, and a selection can hold any number of diagnostics. */
const MAX_DIAGNOSTICS = 4;
/** Kinds form a tree, and the empty one is its root. */
const OUR_KINDS: string[] = [CodeActionKind.Empty, CodeActionKind.QuickFix];

type Reported = Report['diagnostics'][number];

export function serveQuickFixes(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  checker: Checker,
  client: ClientAbilities,
): void {
  connection.onCodeAction(async ({ textDocument: { uri }, range, context }, cancellation) => {
    const document = documents.get(uri);
    const isWanted = context.only?.some((kind) => OUR_KINDS.includes(kind)) ?? true;
    const isHere = (each: Diagnostic): boolean =>
      each.file === checker.files.pathOf(uri) &&
      each.start.line - 1 <= range.end.line &&
      each.end.line - 1 >= range.start.line;
    // Other extensions' actions are shown only once we have answered, so code without a warning must not wait.
    if (
      !document ||
      !isWanted ||
      !checker.latest?.diagnostics.some(({ file }) => file === checker.files.pathOf(uri))
    )
      return [];

    const { version } = document;
    const actions = await checker.withReport((report) =>
      cancellation.isCancellationRequested
        ? []
        : actionsFor(report.diagnostics.filter(isHere).slice(0, MAX_DIAGNOSTICS), report, document, checker),
    );
    if (!actions || document.version !== version) return [];
    return client.takesVersionedEdits ? actions : actions.map(withoutVersion);
  });
}

function withoutVersion(action: CodeAction): CodeAction {
  const [{ textDocument, edits }] = action.edit!.documentChanges as [TextDocumentEdit];
  return { ...action, edit: { changes: { [textDocument.uri]: edits as TextEdit[] } } };
}

async function actionsFor(
  diagnostics: Reported[],
  report: Report,
  document: TextDocument,
  checker: Checker,
): Promise<CodeAction[]> {
  const text = document.getText();
  const current = diagnostics.filter(
    ({ finding }) => finding && report.fileOf(finding.at.routine).text === text,
  );
  const candidates = current.flatMap((diagnostic) =>
    candidatesFor(diagnostic, report, document).map((fix) => ({ diagnostic, fix })),
  );
  const outcomes = await checker.tryOut(
    checker.files.pathOf(document.uri),
    candidates.map(({ fix }) => applyEdits(text, fix.edits)),
  );
  const proven = candidates.filter(({ diagnostic }, index) =>
    mends(diagnostic, report.diagnostics, outcomes[index]),
  );
  return current.flatMap((diagnostic) => {
    const fixes = proven.filter((each) => each.diagnostic === diagnostic).map(({ fix }) => fix);
    const silencing = silence(text, document.offsetAt(rangeOf(diagnostic).start), diagnostic.rule);
    return [...fixes, ...(silencing ? [silencing] : [])].map((fix) => ({
      ...asAction(fix, diagnostic, document),
      isPreferred: fix === fixes[0],
    }));
  });
}

function candidatesFor({ finding, file: path }: Reported, report: Report, document: TextDocument): Fix[] {
  const language = frontEndFor(path, document.languageId)?.language;
  return finding && language
    ? fixesFor(finding, report.routines, { path, text: document.getText(), language })
    : [];
}

/** The diagnostic has gone, and nothing has come in its place, here or in a caller. */
function mends(diagnostic: Diagnostic, before: Diagnostic[], after?: Diagnostic[]): boolean {
  const count = (all: Diagnostic[], like: Diagnostic): number =>
    all.filter(({ file, rule }) => file === like.file && rule === like.rule).length;
  return (
    after !== undefined &&
    count(after, diagnostic) < count(before, diagnostic) &&
    after.every((each) => count(after, each) <= count(before, each))
  );
}

function asAction({ title, edits }: Fix, diagnostic: Diagnostic, document: TextDocument): CodeAction {
  const changes = edits.map(({ start, end, text }) => ({
    range: { start: document.positionAt(start), end: document.positionAt(end) },
    newText: text,
  }));
  return {
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [asLspDiagnostic(diagnostic)],
    edit: {
      documentChanges: [{ textDocument: { uri: document.uri, version: document.version }, edits: changes }],
    },
  };
}
