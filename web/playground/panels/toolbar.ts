/** The menus over the source and the output. */

import type { Settings } from "../../src/hachure.js";
import type { Build } from "../compiler/build.js";
import { byId, fillSelect } from "../dom.js";
import { extensionFor, type Language, LANGUAGES, languageOf, namedStage, STAGES } from "../model/languages.js";
import { mainFile, type Project, rename, stem } from "../model/project.js";
import { parseTarget, spellTarget, TARGETS } from "../model/targets.js";

const menu = byId<HTMLSelectElement>;

/** Makes the main file one of `language`. What was chosen for the shader that it held no longer applies. */
export function setLanguage(project: Project, language: Language, name = stem(project.main)): void {
  const file = mainFile(project);
  rename(project, file, `${name}.${extensionFor(language, file.text)}`);
  delete project.settings.entry;
  delete project.settings.stage;
}

/** What each menu does to the project. */
const MENUS: Record<string, (project: Project, value: string) => void> = {
  language: (project, value) => setLanguage(project, value as Language),
  entry(project, value) {
    [project.main, project.settings.entry] = JSON.parse(value);
    delete project.settings.stage;
  },
  stage(project, value) {
    const file = mainFile(project);
    // In GLSL the stage is the file's, so that each file of a pipeline has its own.
    if (languageOf(file) === "glsl") rename(project, file, `${stem(file.name)}.${STAGES[value]?.extension ?? "glsl"}`);
    else project.settings.stage = value || undefined;
  },
  target: (project, value) => (project.target = spellTarget(value)),
  version: (project, value) => (project.target = spellTarget(parseTarget(project.target).name, value)),
  optimize: (project, value) => (project.settings.optimize = value as Settings["optimize"]),
};

/** `edit` applies a change to the current project. */
export function connectToolbar(edit: (change: (project: Project) => void) => void): void {
  for (const [id, change] of Object.entries(MENUS)) {
    menu(id).addEventListener("change", () => edit((project) => change(project, menu(id).value)));
  }
  const pipeline = byId<HTMLInputElement>("pipeline");
  pipeline.addEventListener("change", () => edit((project) => (project.pipeline = pipeline.checked)));
}

/** `found` is the latest build of this project that found entry points. */
export function showToolbar(project: Project, found: Pick<Build, "entries" | "chosen"> | undefined): void {
  const file = mainFile(project);
  const language = languageOf(file);
  fillSelect(menu("language"), Object.entries(LANGUAGES), language);

  const { entries = [], chosen } = found ?? {};
  const isOneFile = entries.every((it) => it.file === entries[0].file);
  const choices = entries.map((it): [string, string] => [JSON.stringify([it.file, it.name]), isOneFile ? it.name : `${it.file}: ${it.name}`]);
  if (!chosen) choices.unshift(["", project.settings.entry ?? "none yet"]);
  fillSelect(menu("entry"), choices, chosen ? JSON.stringify([chosen.file, chosen.name]) : "");
  menu("entry").options[0].disabled = !chosen;

  const stage = (language === "glsl" ? namedStage(file.name) : project.settings.stage) ?? "";
  const automatic = chosen && !stage ? `Auto: ${STAGES[chosen.stage]?.label.toLowerCase() ?? chosen.stage}` : "Auto";
  fillSelect(menu("stage"), [["", automatic], ...Object.entries(STAGES).map(([name, it]): [string, string] => [name, it.label])], stage);

  const { name, version, versions = [], isAboutOneStage = false } = parseTarget(project.target);
  fillSelect(menu("target"), Object.entries(TARGETS).map(([key, { label }]) => [key, label]), name);
  const isListed = versions.some(([it]) => it === version);
  fillSelect(menu("version"), isListed ? versions : [...versions, [version, version || "Default"]], version);
  menu("version").hidden = versions.length === 0;
  menu("optimize").value = project.settings.optimize ?? "none";
  Object.assign(byId("pipeline"), { checked: project.pipeline && !isAboutOneStage, disabled: isAboutOneStage });
}
