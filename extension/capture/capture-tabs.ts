import { type Tab, TabInputCustom, type Uri, window } from 'vscode';

/** These include captures that have not been shown since the window opened, and so have no document yet. */
export function captureTabs(): { uri: Uri; tab: Tab }[] {
  return window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap((tab) =>
      tab.input instanceof TabInputCustom && tab.input.viewType.startsWith('gpuZones.')
        ? [{ uri: tab.input.uri, tab }]
        : [],
    );
}
