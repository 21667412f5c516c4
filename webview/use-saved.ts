import { useState } from 'preact/hooks';
import type { Host } from './host';

/** Each control's field of the tab's state. One whose value changes its shape gets a new version. */
type SavedField = `${string}.v${number}`;

/** Like `useState`, but the value survives hiding the tab and reading the capture again. */
export function useSaved<Value>(
  host: Host,
  field: SavedField,
  initial: Value,
): [Value, (value: Value) => void] {
  const [value, setValue] = useState(
    () => (host.api.getState() as Partial<Record<SavedField, Value>> | undefined)?.[field] ?? initial,
  );
  return [
    value,
    (next) => {
      host.save({ [field]: next });
      setValue(next);
    },
  ];
}
