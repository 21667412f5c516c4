import type { Connection } from 'vscode-languageserver/node';
import { ADD_TO_CONFIGURATION, PROPOSALS_CHANGED } from '../protocol/unfollowed';
import { insertionsFor } from '../source/workspace/configuration/additions';
import type { Checker } from './checker';

/** Tells the editor what looks like markup and is not checked, and how to write the user's answer down. */
export function serveUnfollowed(connection: Connection, checker: Checker): void {
  let sent = '[]';
  checker.reportListeners.push(({ unfollowed: proposals }) => {
    if (JSON.stringify(proposals) === sent) return;
    sent = JSON.stringify(proposals);
    void connection.sendNotification(PROPOSALS_CHANGED, { proposals });
  });
  connection.onRequest(ADD_TO_CONFIGURATION, insertionsFor);
}
