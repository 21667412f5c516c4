import type { Importer } from '../importer';

export const perfetto: Importer = {
  name: 'Perfetto',
  recognises: () => false,
  read: () => Promise.resolve(),
};
