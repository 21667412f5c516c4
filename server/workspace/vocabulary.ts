/** The words that make code worth analysing: the catalogue's names, and those that the analysis has turned up. */

import type { Catalogue } from '../markup/catalogue';
import type { Language } from '../markup/dialect';
import { soundsLikeHalf } from '../markup/names';
import type { Routine } from '../source/zone-program';
import { withoutProse } from './comments';
import { type Lead, Reach } from './leads';
import { MultiMap } from './multi-map';
import type { WordFilter } from './word-filter';
import { asWord, WordSieve } from './words';

const covers = (known: Lead, lead: Lead): boolean =>
  known.reach >= lead.reach && (!known.isCommon || lead.isCommon === true || lead.reach === Reach.None);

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
  isMentionedIn(text: string, filter?: WordFilter): boolean {
    if (this.sieve.wantedIn(text, filter).length === 0) return false;
    return this.uses(withoutProse(text, this.language), () => true);
  }

  /** Whether `routine` is to be analysed for its own sake. Any other is analysed only if such a one calls it. */
  concerns({ kind, name, text }: Routine): boolean {
    if (this.sieve.wantedIn(text).length === 0) return false;
    const needed = kind === 'macro' || soundsLikeHalf(name) ? Reach.Halves : Reach.All;
    const whole = withoutProse(text, this.language);
    // The name in its own head is no use.
    const code =
      this.isLead(name) && !this.catalogue.isMarkupName(name) ? whole.replace(asWord(name), '') : whole;
    return this.uses(
      code,
      (lead) => lead.reach >= needed && (!lead.isCommon || asCall(lead.name).test(code)),
    );
  }

  private uses(code: string, counts: (lead: Lead) => boolean): boolean {
    const words = [...new Set(this.sieve.wantedIn(code))];
    return words.some((word) => this.leads.get(word).some(counts)) || this.catalogue.isUsedIn(code, words);
  }
}

/** Called, also by an Objective-C message, or handed to something that will call it. */
const asCall = (name: string): RegExp =>
  asWord(name, String.raw`\s*(?:[(<,)\]:!]|\?\.\(|\.(?:call|apply|bind)\b)`);
