/** Which finding is open in the Findings tab, as the tab's state has it. */

import type { PanelFinding } from '../../server/protocol/findings';
import { distinctNames } from '../../server/protocol/identity';
import type { Host } from '../host';

/** The field of the tab's state. */
export const OPEN_FINDING = 'finding.v2';

export interface OpenFinding {
  /** One of `findingKeys`. */
  key: string;
  example: number;
  repaired: boolean;
}

/**
 * Keys each finding by its check and its first example, which still names a finding when a repair or a new run
 * brings others.
 */
export function findingKeys(findings: PanelFinding[]): string[] {
  return distinctNames(
    findings.map(({ check, examples: [first] }) => JSON.stringify([check, first?.zone, first?.track])),
  );
}

export function findingOpenIn(host: Host, findings: PanelFinding[]): PanelFinding | undefined {
  const open = host.saved<{ [OPEN_FINDING]: OpenFinding }>()[OPEN_FINDING];
  return open && findings[findingKeys(findings).indexOf(open.key)];
}
