// Making and finding elements. Text only ever enters the page as text nodes.

type Child = Node | string | false | undefined;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** Makes a function that finds elements in `root`, which must be there. */
export function within(root: ParentNode) {
  function find(selector: string): HTMLElement;
  function find<T extends Element>(selector: string, type: new () => T): T;
  function find(selector: string, type: new () => Element = HTMLElement): Element {
    const found = root.querySelector(selector);
    if (found instanceof type) return found;
    throw new Error(`the page has no ${selector}`);
  }
  return find;
}

export const find = within(document);

/** Puts a copy of one of the page's templates into `root`, and gives the finder for it. */
export function stamp(template: string, root: HTMLElement) {
  root.replaceChildren(find(template, HTMLTemplateElement).content.cloneNode(true));
  return within(root);
}

/** A message, with what it has between backticks set as code. */
export function prose(text: string): (Node | string)[] {
  const parts = (text.charAt(0).toUpperCase() + text.slice(1)).split(/`([^`]*)`/);
  return parts.map((part, index) => (index % 2 === 1 ? make("code", {}, part) : part));
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Copies a text, and says in `status` whether that worked. */
export async function copy(text: string, status: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = "Copied.";
  } catch {
    status.textContent = "The browser does not allow copying here.";
  }
}
