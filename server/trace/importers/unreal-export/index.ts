import type { Importer } from '../importer';

export const unrealExport: Importer = {
  name: 'Unreal Insights export',
  recognises: () => false,
  read: () => Promise.resolve(),
};
