import { commands, type CustomReadonlyEditorProvider, type ExtensionContext, Uri, window } from 'vscode';
import { CaptureDocument } from './capture-document';
import { connectPage, type JumpToSource } from './connect-page';
import { pageHtml } from './page-html';

const VIEW_TYPE = 'gpuZones.capture';

export function registerCaptureEditor(context: ExtensionContext, jumpToSource: JumpToSource): void {
  const dist = Uri.joinPath(context.extensionUri, 'dist');
  const provider: CustomReadonlyEditorProvider<CaptureDocument> = {
    openCustomDocument(uri) {
      const capture = new CaptureDocument(uri, context.asAbsolutePath('dist/capture.js'));
      // Not awaited: the page shows the progress, and can cancel.
      void capture.open();
      return capture;
    },
    resolveCustomEditor(capture, panel) {
      connectPage(panel, capture, jumpToSource);
      panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
      panel.webview.html = pageHtml(panel.webview, dist);
    },
  };
  context.subscriptions.push(
    window.registerCustomEditorProvider(VIEW_TYPE, provider, { supportsMultipleEditorsPerDocument: true }),
    commands.registerCommand('gpuZones.openCapture', openCapture),
  );
}

async function openCapture(target?: unknown): Promise<void> {
  const uri = target instanceof Uri ? target : await pickCapture();
  if (uri) await commands.executeCommand('vscode.openWith', uri, VIEW_TYPE, { preview: false });
}

async function pickCapture(): Promise<Uri | undefined> {
  const picked = await window.showOpenDialog({
    title: 'Open Capture',
    filters: { Captures: ['tracy'], 'All Files': ['*'] },
  });
  return picked?.[0];
}
