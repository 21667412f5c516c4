import type { Importer } from '../importer';

export const utrace: Importer = {
  name: 'Unreal trace',
  recognises: () => false,
  read: () => Promise.resolve(),
};
