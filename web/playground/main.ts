/** Starts the playground, and connects the page's buttons to it. */

import { byId, fillSelect, onTab } from "./dom.js";
import { example, EXAMPLE_TITLES } from "./model/examples.js";
import { mainFile, newProject, rename, shaders } from "./model/project.js";
import { readSource, withOpened } from "./opening.js";
import { copy, notify } from "./panels/notice.js";
import { download } from "./panels/output.js";
import { connectToolbar } from "./panels/toolbar.js";
import { connectViews } from "./panels/views.js";
import { Playground } from "./playground.js";

/** The playground marks the history's entry, so this is asked first. */
const isReturning = location.hash !== "" && history.state !== null;
const playground = new Playground();

function onClick(id: string, action: () => unknown): void {
  byId(id).addEventListener("click", action);
}

async function open(files: File[]): Promise<void> {
  if (files.length === 0) return;
  try {
    const opened = await Promise.all(files.map((file) => readSource(file, playground.compiler)));
    playground.replace(withOpened(playground.project, opened), `Opened ${files.map(({ name }) => `\`${name}\``).join(", ")}.`);
  } catch (reason) {
    notify((reason as Error).message);
  }
}

function connectOpening(): void {
  const picker = byId<HTMLInputElement>("picker");
  onClick("open", () => picker.click());
  picker.addEventListener("change", () => {
    open([...(picker.files ?? [])]);
    // Otherwise picking the same file again would be no change.
    picker.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") open([...event.dataTransfer.files]);
    });
  }
}

function connectHeader(): void {
  const examples = byId<HTMLSelectElement>("examples");
  fillSelect(examples, [["", "Examples"], ...EXAMPLE_TITLES.map((title): [string, string] => [title, title])], "");
  examples.options[0].disabled = true;
  examples.addEventListener("change", () => playground.replace(example(examples.value), "The example has replaced your shader."));
  // The menu keeps its place while it has the focus, so that the arrow keys can go on from there.
  examples.addEventListener("blur", () => (examples.value = ""));
  addEventListener("popstate", () => (examples.value = ""));

  onClick("share", () => (playground.timeline.save() ? copy(location.href, "the link") : notify("These files are too large for a link.")));
  byId("intro").hidden = isReturning;
  onClick("hide-intro", () => (byId("intro").hidden = true));
}

function connectFiles(): void {
  onTab(byId("source-tabs"), (index) => playground.select(playground.project.files[index]));
  onClick("save-file", () => download(playground.file.name, playground.file));
  onClick("add-file", () => {
    const name = prompt("The new file's name, such as common.hlsli or mesh.vert")?.trim();
    if (!name) return;
    const file = { name: "", text: "" };
    rename(playground.project, file, name);
    playground.project.files.push(file);
    playground.select(file);
    playground.changed();
  });
  onClick("rename-file", () => {
    const name = prompt("The file's name", playground.file.name)?.trim();
    if (name) rename(playground.project, playground.file, name);
    playground.changed();
  });
  onClick("remove-file", () => {
    const { project, file } = playground;
    const others = project.files.filter((it) => it !== file);
    const files = others.length > 0 ? others : [{ name: "shader.hlsl", text: "" }];
    const main = file === mainFile(project) ? newProject(files).main : project.main;
    playground.replace(structuredClone({ ...project, files, main }), `Closed \`${file.name}\`.`);
  });
}

connectHeader();
connectOpening();
connectFiles();
connectViews();
connectToolbar((change) => {
  change(playground.project);
  // An entry point of another file has been chosen, or else the editor may stay where it is.
  if (shaders(playground.project.files).includes(playground.file)) playground.select(mainFile(playground.project));
  playground.changed();
});
onClick("show-options", () => playground.options.open(playground.project));
