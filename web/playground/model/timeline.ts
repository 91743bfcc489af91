/** Keeps each project in an entry of the browser's history, so that Back, Forward and reloading lose nothing. */

import { HEADERS } from "./examples.js";
import { decode, encode } from "./link.js";
import type { Project } from "./project.js";

/** Browsers refuse addresses that are much longer. */
const LONGEST_LINK = 1_000_000;

/** Browsers also limit how often the address changes. */
const SAVE_DELAY_MS = 400;

interface Entry {
  id: string;
  link: string;
  /** Whether the entry before it holds the project that this one replaced. */
  replacesAnother: boolean;
}

export class Timeline {
  /** The projects themselves, to which the editor's undo history is tied. They may be newer than their links. */
  readonly #visited = new Map<string, Project>();
  #id = "";
  #pendingSave: number | undefined;

  constructor(onMove: () => void) {
    addEventListener("popstate", () => {
      this.#leave();
      onMove();
    });
    addEventListener("pagehide", () => this.#leave());
  }

  get replacesAnother(): boolean {
    return (history.state as Entry | null)?.replacesAnother ?? false;
  }

  /** The project of the entry that the browser is at, if it has one. Throws if its link is damaged. */
  read(): Project | undefined {
    // A new entry gets its id at once, since edits that it is left with before the first save are kept under that id.
    if (history.state === null) history.replaceState({ id: newId(), link: location.hash.slice(1), replacesAnother: false } satisfies Entry, "");
    const entry = history.state as Entry;
    this.#id = entry.id;
    const link = takeDraft(this.#id) ?? entry.link;
    return this.#visited.get(this.#id) ?? decode(link, HEADERS);
  }

  /** Notes that the current entry's project is this one, and has changed. */
  update(project: Project): void {
    this.#visited.set(this.#id, project);
    clearTimeout(this.#pendingSave);
    this.#pendingSave = window.setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  /** Gives `project` an entry of its own, after the current one. */
  push(project: Project): void {
    this.save();
    this.#id = newId();
    history.pushState({ id: this.#id, link: "", replacesAnother: true } satisfies Entry, "");
    this.update(project);
    this.save();
  }

  /** Writes the project to its entry now, and tells whether the address could hold it too. */
  save(): boolean {
    const link = this.#takeLink();
    const fits = link.length <= LONGEST_LINK;
    const entry: Entry = { id: this.#id, link, replacesAnother: this.replacesAnother };
    history.replaceState(entry, "", fits ? `#${link}` : "#");
    return fits;
  }

  #takeLink(): string {
    clearTimeout(this.#pendingSave);
    this.#pendingSave = undefined;
    const project = this.#visited.get(this.#id);
    return project ? encode(project) : "";
  }

  /** An entry that has been left cannot be written, so its last edits wait in the tab's storage. */
  #leave(): void {
    if (this.#pendingSave === undefined) return;
    const link = this.#takeLink();
    withStorage((storage) => storage.setItem(this.#id, link));
  }
}

function newId(): string {
  return `hachure:${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
}

function takeDraft(id: string): string | undefined {
  return withStorage((storage) => {
    const draft = storage.getItem(id);
    storage.removeItem(id);
    return draft ?? undefined;
  });
}

/** Storage may be full or forbidden, which costs no more than the last moment's typing. */
function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}
