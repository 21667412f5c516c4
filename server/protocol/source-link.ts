/** All that a capture knows of where a zone came from. */
export interface ZoneOrigin {
  name: string;
  function?: string;
  /** As the compiler was given it, perhaps on another machine or system. */
  file?: string;
  line?: number;
  /** The capture's own copy of `file`. */
  embeddedSource?: string;
}
