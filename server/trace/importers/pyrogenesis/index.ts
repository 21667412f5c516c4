import type { Importer } from '../importer';

export const pyrogenesis: Importer = {
  name: '0 A.D.',
  recognises: () => false,
  read: () => Promise.resolve(),
};
