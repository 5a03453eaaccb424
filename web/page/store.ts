// All that the page remembers, as texts under keys in `localStorage`. Tabs share it, and no screen
// keeps a copy. Each fact has a key of its own, so two tabs never overwrite each other's.

import { notify } from "./notice.js";
import { warning } from "./refusal.js";

const PREFIX = "symphony/";

/** `isOurs` unless another tab has made the change. */
type Listener = (isOurs: boolean) => void;

const watchers: { prefixes: string[]; listener: Listener }[] = [];
/** What the browser has refused to store. It lasts as long as this tab. */
const unsaved = new Map<string, string | undefined>();

export function recall(key: string): string | undefined {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** What follows `prefix` in each key that begins with it, in order. */
export function below(prefix: string): string[] {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
    }
  } catch {
    // The browser forbids storage.
  }
  const present = [...keys].filter((key) => key.startsWith(prefix) && recall(key) !== undefined);
  return present.map((key) => key.slice(prefix.length)).sort();
}

/**
 * Makes the changes in order, where `undefined` removes a key. After one that the browser refuses,
 * the rest hold for this tab only, so what was to be moved is not lost.
 */
export function remember(changes: Record<string, string | undefined>): void {
  const keys = Object.keys(changes).filter((key) => changes[key] !== recall(key));
  let [isRefused, isNews] = [false, false];
  for (const key of keys) {
    isRefused ||= !write(key, changes[key]);
    isNews ||= isRefused && !unsaved.has(key);
    if (isRefused) unsaved.set(key, changes[key]);
    else unsaved.delete(key);
  }
  if (isNews) {
    const cause =
      "Its storage for this page is full, or switched off. A maze can be saved as a PPM.";
    notify([warning("the browser refuses to store this, so it ends with this tab", cause)]);
  }
  announce(keys, true);
}

/** Calls `listener` after each change to a key that begins with one of `prefixes`. */
export function watch(prefixes: string[], listener: Listener): void {
  watchers.push({ prefixes, listener });
}

/** Keeps a checkbox in step with a key. */
export function bindSwitch(box: HTMLInputElement, key: string): void {
  const show = () => (box.checked = Boolean(recall(key)));
  box.onchange = () => remember({ [key]: box.checked ? "yes" : undefined });
  watch([key], show);
  show();
}

function write(key: string, value: string | undefined): boolean {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}

/** With no keys, everything may have changed. */
function announce(keys: string[] | undefined, isOurs: boolean): void {
  for (const { prefixes, listener } of watchers) {
    const isWatched = (key: string) => prefixes.some((prefix) => key.startsWith(prefix));
    if (keys?.some(isWatched) ?? true) listener(isOurs);
  }
}

window.addEventListener("storage", ({ key }) => {
  if (key === null) announce(undefined, false);
  else if (key.startsWith(PREFIX)) announce([key.slice(PREFIX.length)], false);
});
