/** One line over the page, which says what has just happened. */

import { button, byId, prose } from "../dom.js";

const SHOWN_MS = 8000;

let hiding: number | undefined;

export function clearNotice(): void {
  byId("notice").replaceChildren();
}

export function notify(message: string, ...actions: HTMLElement[]): void {
  const notice = byId("notice");
  notice.replaceChildren(...prose(message), ...actions, button("×", clearNotice, { ariaLabel: "Dismiss" }));
  clearTimeout(hiding);
  hiding = window.setTimeout(() => notice.matches(":hover, :focus-within") || clearNotice(), SHOWN_MS);
}

export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(`Copied ${what}.`);
  } catch {
    notify(`The browser does not let this page copy. Select ${what} and copy it yourself.`);
  }
}
