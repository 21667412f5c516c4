import { BLOCK_COMMENT, DOUBLE_QUOTED, Lexicon, LINE_COMMENT, SINGLE_QUOTED } from '../lexicon';

const TEMPLATE = /`(?<!\\`)[^`\\]*(?:\\[^][^`\\]*)*`/;
/**
 * A regular expression literal is recognised by standing where a division cannot. The limits keep a line full of
 * slashes cheap.
 */
const REGULAR_EXPRESSION =
  /\/(?<=(?:[=(,:[!&|?]|return)\s*\/)(?:\\.|\[(?:\\.|[^\]\\\r\n]){0,200}\]|[^/\\[\r\n]){1,400}\//;

export const LEXICON = new Lexicon({
  comments: [LINE_COMMENT, BLOCK_COMMENT],
  literals: [DOUBLE_QUOTED, SINGLE_QUOTED, TEMPLATE, REGULAR_EXPRESSION],
});
