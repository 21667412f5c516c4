/** Reads a back end's table of functions, such as `const Api api = { .pushMarker = vulkanPushMarker }`. */

import { unicode } from '../../unicode';
import { expression } from '../expressions';
import type { Assignment } from '../zone-program';
import { codeOf } from './lexicon';

const DESIGNATED_FUNCTION = unicode(/[{,]\s*(\.\w+)\s*=\s*&?(\w+)\s*(?=[,}])/g);

/** The name of the table that a brace opens, given the text before it and the start of the text after it. */
export const tableName = (head: string, body: string): string | undefined =>
  /^\{\s*\.\D/.test(codeOf(body)) ? unicode(/(\w+)\s*=\s*$/).exec(head)?.[1] : undefined;

/** A table does what a function would that fills in its fields. */
export const lowerTable = (name: string, body: string): Assignment[] =>
  Array.from(codeOf(body).matchAll(DESIGNATED_FUNCTION), ([, field, value]) => ({
    kind: 'assign',
    variable: name + field!,
    value: expression(value!),
  }));
