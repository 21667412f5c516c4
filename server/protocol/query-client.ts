import type { Answer, Query, QueryName, QueryParams, QueryResult } from './capture';

/** Pairs answers with the queries that asked for them, for the page and the extension alike. */
export class QueryClient {
  private nextId = 0;
  private readonly waiting = new Map<number, (answer: Answer) => void>();

  constructor(private readonly send: (query: Query) => void) {}

  ask<Name extends QueryName>(name: Name, params: QueryParams<Name>): Promise<QueryResult<Name>> {
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      this.waiting.set(id, (answer) => {
        if (answer.type === 'answer') resolve(answer.result as QueryResult<Name>);
        else reject(new Error(answer.message));
      });
      this.send({ type: 'query', id, name, params } as Query);
    });
  }

  receive(answer: Answer): void {
    this.waiting.get(answer.id)?.(answer);
    this.waiting.delete(answer.id);
  }

  refuseAll(message: string): void {
    for (const id of this.waiting.keys()) this.receive({ type: 'refusal', id, message });
  }
}
