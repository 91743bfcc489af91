/** Finding and making elements. Text only ever enters the page as text. */

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(label: string, onClick: () => void, properties: Partial<HTMLButtonElement> = {}): HTMLButtonElement {
  const element = make("button", { type: "button", ...properties }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** A message of the compiler's, with what it has in backticks set as code. */
export function prose(message: string): (Node | string)[] {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? make("code", {}, part) : part));
}

/** Gives a menu its values and their labels. One that has them already is left alone, since it may be open. */
export function fillSelect(select: HTMLSelectElement, choices: [string, string][], value: string): void {
  const present = [...select.options].map((option) => [option.value, option.text]);
  if (JSON.stringify(present) !== JSON.stringify(choices)) select.replaceChildren(...choices.map(([it, label]) => new Option(label, it)));
  select.value = value;
}

/** Fills a row of tabs. It keeps the buttons that it can, since one may have the focus. */
export function fillTabs(row: HTMLElement, labels: string[], current: number): void {
  while (row.children.length > labels.length) row.lastElementChild?.remove();
  for (const [index, label] of labels.entries()) {
    const tab = row.children[index] ?? row.appendChild(make("button", { type: "button", value: String(index) }));
    tab.textContent = label;
    tab.ariaCurrent = String(index === current);
  }
}

export function onTab(row: HTMLElement, select: (index: number) => void): void {
  row.addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && select(Number(target.value)));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
