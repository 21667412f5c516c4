/** The words that make code worth analysing: the catalogue's names, and those that the analysis has turned up. */

import type { Catalogue } from '../markup/catalogue';
import type { Language } from '../markup/dialect';
import { soundsLikeHalf } from '../markup/names';
import type { Routine } from '../index/zone-program';
import { withoutProse } from '../index/comments';
import { type Lead, Reach } from './leads';
import { MultiMap } from '../../multi-map';
import type { WordFilter } from '../index/word-filter';
import { hashOfWord, WordSieve } from '../index/words';

/** As much of a file as decides which leads hold in it. */
export interface Setting {
  district?: string;
  /** Without it, the file may have any word. */
  words?: WordFilter;
}

export const holdsIn = ({ district, beside }: Lead, setting: Setting): boolean =>
  (district === undefined || district === setting.district) &&
  (beside === undefined || (setting.words?.mayHave(hashOfWord(beside)) ?? true));

const covers = (known: Lead, lead: Lead): boolean =>
  known.reach >= lead.reach &&
  (!known.isCommon || lead.isCommon === true || lead.reach === Reach.None) &&
  (known.district === undefined || known.district === lead.district) &&
  (known.beside === undefined || known.beside === lead.beside);

export class Vocabulary {
  /** A name that stops being a lead stays, and costs only time. */
  private readonly leads = new MultiMap<string, Lead>();
  private readonly sieve = new WordSieve((word) => this.isLead(word) || this.catalogue.isMarkupName(word));

  constructor(
    private readonly catalogue: Catalogue,
    private readonly language: Language,
  ) {}

  isLead(name: string): boolean {
    return this.leads.get(name).length > 0;
  }

  /** Returns those that are new, or that reach further. */
  learn(leads: Lead[]): Lead[] {
    const fresh: Lead[] = [];
    for (const lead of leads) {
      if (this.leads.get(lead.name).some((known) => covers(known, lead))) continue;
      this.leads.add(lead.name, lead);
      this.sieve.reconsider(lead.name);
      fresh.push(lead);
    }
    return fresh;
  }

  /** @param filter Is given every word of `text` on the way. */
  isMentionedIn(text: string, setting: Setting, filter?: WordFilter): boolean {
    if (this.sieve.wantedIn(text, filter).length === 0) return false;
    return this.uses(withoutProse(text, this.language), (lead) => holdsIn(lead, setting));
  }

  /** Whether `routine` is to be analysed for its own sake. Any other is analysed only if such a one calls it. */
  concerns({ kind, name, text }: Routine, setting: Setting): boolean {
    if (this.sieve.wantedIn(text).length === 0) return false;
    const needed = kind === 'macro' || soundsLikeHalf(name) ? Reach.Halves : Reach.All;
    const whole = withoutProse(text, this.language);
    // The name in its own head is no use.
    const code =
      this.isLead(name) && !this.catalogue.isMarkupName(name) ? whole.replace(asWord(name), '') : whole;
    return this.uses(
      code,
      (lead) =>
        lead.reach >= needed && holdsIn(lead, setting) && (!lead.isCommon || asCall(lead.name).test(code)),
    );
  }

  private uses(code: string, counts: (lead: Lead) => boolean): boolean {
    const words = [...new Set(this.sieve.wantedIn(code))];
    return words.some((word) => this.leads.get(word).some(counts)) || this.catalogue.isUsedIn(code, words);
  }
}

const spelt = (name: string): string => `(?<![\\w$])${name.replace(/[^\w\u00a1-\uffff]/g, '\\$&')}(?![\\w$])`;

const asWord = (name: string): RegExp => new RegExp(spelt(name));

/** Called, also by an Objective-C message, or handed to something that will call it. */
const asCall = (name: string): RegExp =>
  new RegExp(String.raw`${spelt(name)}\s*(?:[(<,)\]:!]|\?\.\(|\.(?:call|apply|bind)\b)`);
