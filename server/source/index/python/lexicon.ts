import { DOUBLE_QUOTED, Lexicon, SINGLE_QUOTED } from '../lexicon';

export const LEXICON = new Lexicon({
  comments: [/#[^\r\n]*/],
  literals: [
    /"""(?:\\[^]|[^\\])*?(?:"""|\\?$)/,
    /'''(?:\\[^]|[^\\])*?(?:'''|\\?$)/,
    DOUBLE_QUOTED,
    SINGLE_QUOTED,
  ],
  lineComment: '#',
});
