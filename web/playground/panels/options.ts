/** A form for the compiler's options, made from its own table of them. */

import type { OptionDescription, Settings } from "../../src/hachure.js";
import { byId, fillSelect, make, prose } from "../dom.js";
import { LANGUAGES, languageOf } from "../model/languages.js";
import { type Project, shaders } from "../model/project.js";
import { parseTarget } from "../model/targets.js";

type Value = Settings[keyof Settings];

/** The toolbar and the files' names settle these. */
const ELSEWHERE = ["from", "stage", "firstEntry", "optimize"];

const FIRST = "define";

export class OptionsDialog {
  table: readonly OptionDescription[] = [];
  readonly #dialog = byId<HTMLDialogElement>("options");
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** How many of the form's options are set. */
  count({ settings }: Project): number {
    return Object.keys(settings).filter((key) => key !== "entry" && !ELSEWHERE.includes(key)).length;
  }

  offers(flag: string): boolean {
    return this.table.some(({ key, name }) => name === flag && !ELSEWHERE.includes(key));
  }

  /** Shows the groups that bear on the project, and any other that has an option set, or has `flag`. */
  open(project: Project, flag = FIRST): void {
    const inputs = shaders(project.files).map(languageOf).map((it) => `${LANGUAGES[it === "shadertoy" ? "glsl" : it]} input`);
    const asked = this.table.filter(({ key, name }) => key in project.settings || name === flag).map(({ group }) => group);
    const wanted = new Set([this.table[0]?.group, ...inputs, ...(parseTarget(project.target).groups ?? []), ...asked]);

    const offered = this.table.filter(({ name }) => this.offers(name));
    offered.sort((a, b) => Number(b.name === FIRST) - Number(a.name === FIRST));
    const sections = [...wanted].map((group) => {
      const rows = offered.filter((option) => option.group === group).map((option) => this.#row(option, project.settings));
      const legend = make("legend", {}, group === this.table[0]?.group ? "Every language" : group);
      return rows.length > 0 ? make("fieldset", {}, legend, ...rows) : "";
    });
    byId("option-groups").replaceChildren(...sections);
    this.#dialog.showModal();
    byId(`option-${flag}`).focus();
  }

  #row(option: OptionDescription, settings: Settings): HTMLElement {
    const [field, read] = fieldFor(option, settings[option.key]);
    field.id = `option-${option.name}`;
    field.setAttribute("aria-describedby", `${field.id}-help`);
    field.addEventListener("input", () => {
      const value = read();
      if (value === undefined) delete settings[option.key];
      else Object.assign(settings, { [option.key]: value });
      this.#changed();
    });
    const choices = option.repeats && option.choices.length > 0 ? ` Any of: ${option.choices.map((it) => it.value).join(", ")}.` : "";
    const help = make("p", { id: `${field.id}-help` }, ...prose(`${option.help}.${choices}`));
    return make("div", { className: "option" }, make("label", { htmlFor: field.id }, `--${option.name}`), field, help);
  }
}

/** A control, and a way to read it that gives nothing for the default. */
function fieldFor({ value: kind, choices, repeats, form }: OptionDescription, value: Value): [HTMLElement, () => Value] {
  if (kind === "flag") {
    const box = make("input", { type: "checkbox", checked: value === true });
    return [box, () => box.checked || undefined];
  }
  if (repeats) {
    const area = make("textarea", { rows: 1, spellcheck: false, placeholder: `${form}, one to a line`, value: [value ?? []].flat().join("\n") });
    return [area, () => area.value.match(/\S(.*\S)?/g) ?? undefined];
  }
  if (choices.length > 0) {
    const select = make("select");
    fillSelect(select, [["", "default"], ...choices.map((it): [string, string] => [it.value, it.value])], String(value ?? ""));
    return [select, () => select.value || undefined];
  }
  const input = make("input", { spellcheck: false, placeholder: form, value: String(value ?? "") });
  return [input, () => input.value.trim() || undefined];
}
