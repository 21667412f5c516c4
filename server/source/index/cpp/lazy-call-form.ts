import type { Parameter } from '../zone-program';
import type { CallForm } from './declarations';

/** Few of a file's functions are ever analysed or called, so how to call one is read when that is asked. */
export class LazyCallForm implements CallForm {
  private known?: CallForm;

  constructor(private readonly read: () => CallForm) {}

  get parameters(): Parameter[] {
    return this.form.parameters;
  }

  get variadic(): boolean {
    return this.form.variadic;
  }

  get returnType(): string | undefined {
    return this.form.returnType;
  }

  private get form(): CallForm {
    return (this.known ??= this.read());
  }
}
