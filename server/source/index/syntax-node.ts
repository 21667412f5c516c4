import type { Node as TreeNode } from 'web-tree-sitter';

export interface Tree {
  /** The text that was parsed. */
  source: string;
  hasError: boolean;
}

/** How comments and directives start. Apart from errors, only they can be extra. */
const EXTRA_INITIALS = '/#<';

/** A node of a syntax tree. Each question to tree-sitter is a call into WebAssembly, so few are asked, and once. */
export class Node {
  private knownType?: string;
  private knownEnd?: number;
  private knownNamedChildren?: Node[];

  constructor(
    private readonly node: TreeNode,
    private readonly tree: Tree,
  ) {}

  get type(): string {
    return (this.knownType ??= this.node.type);
  }

  get startIndex(): number {
    return this.node.startIndex;
  }

  get endIndex(): number {
    return (this.knownEnd ??= this.node.endIndex);
  }

  get text(): string {
    return this.tree.source.slice(this.startIndex, this.endIndex);
  }

  get isError(): boolean {
    return this.tree.hasError && this.type === 'ERROR';
  }

  get isNamed(): boolean {
    return this.node.isNamed;
  }

  get isMissing(): boolean {
    return this.tree.hasError && this.node.isMissing;
  }

  get isExtra(): boolean {
    const { hasError, source } = this.tree;
    return (hasError || EXTRA_INITIALS.includes(source.charAt(this.startIndex))) && this.node.isExtra;
  }

  get hasError(): boolean {
    return this.tree.hasError && this.node.hasError;
  }

  get parent(): Node | null {
    return this.wrap(this.node.parent);
  }

  get nextNamedSibling(): Node | null {
    return this.wrap(this.node.nextNamedSibling);
  }

  get children(): Node[] {
    return this.wrapAll(this.node.children);
  }

  get firstChild(): Node | null {
    return this.wrap(this.node.firstChild);
  }

  get lastChild(): Node | null {
    return this.wrap(this.node.lastChild);
  }

  get namedChildren(): Node[] {
    return (this.knownNamedChildren ??= this.wrapAll(this.node.namedChildren));
  }

  get namedChildCount(): number {
    return this.namedChildren.length;
  }

  get firstNamedChild(): Node | null {
    return this.namedChildren[0] ?? null;
  }

  get lastNamedChild(): Node | null {
    return this.namedChildren.at(-1) ?? null;
  }

  childForFieldName(name: string): Node | null {
    return this.wrap(this.node.childForFieldName(name));
  }

  childrenForFieldName(name: string): Node[] {
    return this.wrapAll(this.node.childrenForFieldName(name));
  }

  descendantsOfType(types: string | string[]): Node[] {
    return this.wrapAll(this.node.descendantsOfType(types));
  }

  private wrap(node: TreeNode | null): Node | null {
    return node && new Node(node, this.tree);
  }

  private wrapAll(nodes: TreeNode[]): Node[] {
    return nodes.map((node) => new Node(node, this.tree));
  }
}
