// A game's keys: those of the keyboard, and those to touch.

export interface Keys {
  /** The names are a `KeyboardEvent`'s `key` and `code`. */
  press: (label: string, place: string) => void;
  /** With no place, all keys. */
  release: (place?: string) => void;
}

export function listenToKeyboard(screen: HTMLElement, keys: Keys): void {
  screen.onkeydown = (event) => {
    // Tab must lead on through the page, and the browser keeps its shortcuts. As in the
    // simulator, Shift hands F5 and F9 to the program.
    const isShortcut = event.metaKey || (event.altKey !== event.ctrlKey && event.key !== "Control");
    const isHandedOver = event.shiftKey && /^F[59]$/.test(event.key);
    if (isShortcut || (/^(Tab|F\d+)$/.test(event.key) && !isHandedOver)) return;
    event.preventDefault();
    if (!event.repeat) keys.press(event.key, event.code);
  };
  screen.onkeyup = ({ code }) => keys.release(code);
  // A key that comes up elsewhere would stay down for ever.
  screen.onblur = () => keys.release();
}

/** A finger holds the key that it is on, so it can slide from one to the next. */
export function listenToPad(pad: HTMLElement, keys: Keys): void {
  const fingers = new Map<number, HTMLButtonElement | undefined>();
  const hold = (finger: number, key: HTMLButtonElement | undefined) => {
    const old = fingers.get(finger);
    fingers.set(finger, key);
    if (old === key) return;
    old?.classList.remove("held");
    key?.classList.add("held");
    if (old) keys.release(old.value);
    if (key) keys.press(key.value, key.value);
  };
  const follow = ({ pointerId, clientX, clientY }: PointerEvent) => {
    const under = document.elementFromPoint(clientX, clientY);
    hold(pointerId, under instanceof HTMLButtonElement && pad.contains(under) ? under : undefined);
  };
  pad.oncontextmenu = (event) => event.preventDefault();
  pad.onpointerdown = (event) => {
    event.preventDefault();
    pad.setPointerCapture(event.pointerId);
    follow(event);
  };
  pad.onpointermove = (event) => {
    if (fingers.has(event.pointerId)) follow(event);
  };
  pad.onpointerup = pad.onpointercancel = ({ pointerId }) => {
    hold(pointerId, undefined);
    fingers.delete(pointerId);
  };
}
