import type { Importer } from '../importer';

export const chrome: Importer = {
  name: 'Chrome JSON',
  recognises: () => false,
  read: () => Promise.resolve(),
};
