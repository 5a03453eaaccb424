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

/** A text, with what it has between backticks set as code. */
export function marked(text: string): (Node | string)[] {
  const parts = text.split(/`([^`]*)`/);
  return parts.map((part, index) => (index % 2 === 1 ? make("code", {}, part) : part));
}

/** The same for a message, which gets a capital. */
export function prose(text: string): (Node | string)[] {
  return marked(text.charAt(0).toUpperCase() + text.slice(1));
}

/** Such as "1 finding" or "1,200 findings". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Gives a list these values and labels, unless it has them, which would close it if it is open. */
export function fill(list: HTMLSelectElement, options: [string, string][], chosen: string): void {
  const old = Array.from(list.options, ({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(old) !== JSON.stringify(options)) {
    list.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
  }
  list.value = chosen;
  list.selectedIndex = Math.max(list.selectedIndex, 0);
}

export function download(name: string, ...parts: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Copies a text that may still be in the making, and says in `status` whether that worked. */
export async function copy(text: string | Promise<string>, status: HTMLElement): Promise<void> {
  const blob = Promise.resolve(text).then((it) => new Blob([it], { type: "text/plain" }));
  status.textContent = "";
  try {
    await Promise.all([
      navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]),
      blob,
    ]);
    status.textContent = "Copied.";
  } catch {
    const refused = () => "The browser does not allow copying here.";
    status.textContent = await blob.then(refused, () => "Nothing was copied.");
  }
}
