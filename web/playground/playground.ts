/** The current project, and keeping every panel true to it. */

import type { Cursor, Problem } from "../src/hachure.js";
import type { Build } from "./compiler/build.js";
import { errorCount } from "./compiler/entries.js";
import type { CompilerApi } from "./compiler/worker.js";
import { button, byId, counted, fillTabs, make } from "./dom.js";
import { assistance } from "./editor/assistance.js";
import type { Marks } from "./editor/marks.js";
import { SourceEditor } from "./editor/source.js";
import { example } from "./model/examples.js";
import { extensionFor, guessLanguage, languageOf } from "./model/languages.js";
import { baseName, mainFile, type Project, shaders, type SourceFile } from "./model/project.js";
import { Timeline } from "./model/timeline.js";
import { clearNotice, notify } from "./panels/notice.js";
import { OptionsDialog } from "./panels/options.js";
import { OutputPanel } from "./panels/output.js";
import { PicturePanel } from "./panels/picture.js";
import { showProblems } from "./panels/problems.js";
import { setLanguage, showToolbar } from "./panels/toolbar.js";
import { showView } from "./panels/views.js";
import { Service } from "./service.js";

/** How long typing must pause before a compilation starts. */
const TYPING_PAUSE_MS = 150;

export class Playground {
  project = example();
  /** The one in the editor. */
  file = this.project.files[0];
  readonly compiler = new Service<CompilerApi>("compiler-worker.js");
  readonly timeline = new Timeline(() => this.#visit());
  readonly options = new OptionsDialog(() => this.changed());
  readonly #picture = new PicturePanel(() => this.timeline.update(this.project));
  readonly #output = new OutputPanel(async (target) => (await this.#compile({ ...this.project, target })).outputs);
  readonly #editor = new SourceEditor(
    byId("source"),
    {
      edited: (file, isNew) => this.#edited(file, isNew),
      undonePastStart: () => this.timeline.replacesAnother && history.back(),
    },
    assistance({
      hover: (offset) => this.compiler.call((compiler) => compiler.hover(this.project, this.#cursor(offset))),
      complete: (offset) => this.compiler.call((compiler) => compiler.complete(this.project, this.#cursor(offset))),
    }),
  );

  #marks: Marks = { diagnostics: [], inactive: [] };
  /** The latest build that found entry points. A slip in typing should not empty the menus. */
  #found: Build | undefined;
  /** Counts changes, so that a build can tell whether it is out of date. */
  #revision = 0;
  #isBuilding = false;
  #pendingBuild: number | undefined;

  constructor() {
    this.#visit();
  }

  /** Puts another project in this one's place, which Back and undo both return to. */
  replace(project: Project, message: string): void {
    this.timeline.push(project);
    this.#load(project);
    notify(message, button("Go back", () => history.back()));
  }

  /** Shows a file in the editor. Unless it is a header, it becomes the one that is compiled. */
  select(file: SourceFile): void {
    this.file = file;
    if (shaders(this.project.files).includes(file) && file.name !== this.project.main) {
      this.project.main = file.name;
      delete this.project.settings.entry;
      delete this.project.settings.stage;
      this.changed();
    }
    this.#showControls();
    this.#editor.mark(this.#marks);
  }

  /** To be called after any change to the project. */
  changed(delay = 0): void {
    this.#revision++;
    this.timeline.update(this.project);
    if (delay === 0) this.#showControls();
    byId("output-pane").ariaBusy = "true";
    clearTimeout(this.#pendingBuild);
    this.#pendingBuild = window.setTimeout(() => this.#build(), delay);
  }

  #visit(): void {
    clearNotice();
    try {
      this.#load(this.timeline.read() ?? example());
    } catch {
      this.#load(example());
      notify("That link is damaged, perhaps cut short, so this is an example instead.");
    }
  }

  #load(project: Project): void {
    [this.project, this.file, this.#found] = [project, mainFile(project), undefined];
    byId<HTMLDialogElement>("options").close();
    this.changed();
    this.#showNothing(this.options.table.length > 0 ? "Compiling…" : "Loading the compiler…");
  }

  /** A whole shader that is pasted brings its language, and in GLSL its stage. */
  #edited(file: SourceFile, isNew: boolean): void {
    const language = isNew && file === mainFile(this.project) ? guessLanguage(file.text) : undefined;
    if (language) {
      const fits = language === languageOf(file) && file.name.endsWith(`.${extensionFor(language, file.text)}`);
      setLanguage(this.project, language, fits ? undefined : "shader");
      this.#found = undefined;
    }
    this.changed(TYPING_PAUSE_MS);
  }

  #compile(project: Project): Promise<Build> {
    return this.compiler.call((compiler) => compiler.build(project));
  }

  /** One build runs at a time, and only one that is still up to date is shown. */
  async #build(): Promise<void> {
    this.#pendingBuild = undefined;
    if (this.#isBuilding) return;
    this.#isBuilding = true;
    const revision = this.#revision;
    const outcome = await this.#loadOptions().then(() => this.#compile(this.project)).catch((reason: Error) => reason);
    this.#isBuilding = false;
    if (revision !== this.#revision) return this.#pendingBuild === undefined ? this.#build() : undefined;

    if (outcome instanceof Error) this.#showNothing(make("p", {}, outcome.message), button("Try again", () => this.#load(this.project)));
    else this.#show(outcome);
    byId("status").textContent = outcome instanceof Error ? "The compiler is not running" : summary(outcome);
    byId("output-pane").ariaBusy = "false";
    this.#showControls();
  }

  async #loadOptions(): Promise<void> {
    if (this.options.table.length === 0) this.options.table = await this.compiler.call((compiler) => compiler.options());
  }

  #show(build: Build): void {
    const { outputs, diagnostics, scene, chosen } = build;
    const hadPicture = this.#found?.scene !== undefined;
    if (build.entries.length > 0) this.#found = build;
    this.#showMarks(build);

    const errors = counted(errorCount(diagnostics), "error");
    if (outputs.length > 0) this.#output.show(outputs, this.project.target, chosen?.stage);
    else this.#output.say(make("p", {}, make("b", {}, "No output."), ` The shader has ${errors}, listed below.`));

    if (typeof scene === "object") this.#picture.show(scene, this.project.uniforms);
    else if (scene !== undefined) this.#picture.say(`WebGL 2 cannot draw this shader: ${scene}.`, "failed");
    else if (chosen) this.#picture.say("Only a fragment shader has a picture.", "absent");
    else this.#picture.say("No picture until the shader compiles.", hadPicture ? "failed" : "absent");
  }

  #showNothing(...message: (Node | string)[]): void {
    this.#output.say(...message);
    this.#picture.say("No picture yet.", "absent");
    this.#showMarks({ diagnostics: [], inactive: [] });
    byId("status").textContent = typeof message[0] === "string" ? message[0] : "";
  }

  #showMarks({ diagnostics, inactive }: Marks): void {
    this.#marks = { diagnostics: diagnostics.map((it) => this.#localized(it)), inactive };
    this.#editor.mark(this.#marks);
    const texts = new Map(this.project.files.map(({ name, text }) => [name, text]));
    showProblems(this.#marks.diagnostics, {
      revealer: (problem) => (texts.has(problem.file) && problem.line !== undefined ? () => this.#reveal(problem) : undefined),
      fix: (problem) => {
        this.#reveal(problem);
        // A fix is for the text that was compiled.
        if (problem.fix && this.file.text === texts.get(problem.file)) this.#editor.apply(problem.fix);
      },
      setter: (flag) => (this.options.offers(flag) ? () => this.options.open(this.project, flag) : undefined),
    });
  }

  /** The compiler tidies the paths of includes, as `./a.h` to `a.h`. This gives back the name on the file's tab. */
  #localized(diagnostic: Problem): Problem {
    const [names, path] = [this.project.files.map(({ name }) => name), diagnostic.place?.file ?? diagnostic.file];
    const file = names.find((it) => it === path) ?? names.find((it) => baseName(it) === baseName(path));
    return { ...diagnostic, file: file ?? diagnostic.file, notes: diagnostic.notes.map((note) => this.#localized(note)) };
  }

  #reveal(problem: Problem): void {
    showView("source");
    this.select(this.project.files.find(({ name }) => name === problem.file) ?? this.file);
    this.#editor.reveal(problem);
  }

  #cursor(offset: number): Cursor {
    return { file: this.file.name, offset };
  }

  #showControls(): void {
    const { project, file } = this;
    this.#editor.show(file);
    fillTabs(byId("source-tabs"), project.files.map(({ name }) => name), project.files.indexOf(file));
    showToolbar(project, this.#found);
    const count = this.options.count(project);
    Object.assign(byId("show-options"), { textContent: count > 0 ? `Options (${count})` : "Options", disabled: this.options.table.length === 0 });
    document.title = `${project.main} · hachure playground`;
  }
}

function summary({ outputs, diagnostics, milliseconds }: Build): string {
  const warnings = diagnostics.filter((it) => it.severity === "warning").length;
  const parts = [outputs.length > 0 ? `Compiled in ${milliseconds.toFixed(1)} ms` : counted(errorCount(diagnostics), "error")];
  if (warnings > 0) parts.push(counted(warnings, "warning"));
  return parts.join(" · ");
}
