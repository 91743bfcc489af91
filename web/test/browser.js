// The playground in Chromium, served from dist/, and the steps that the tests share.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

const TYPES = { ".js": "text/javascript", ".html": "text/html", ".css": "text/css", ".svg": "image/svg+xml" };

/** The page is served from a folder, as it is on most static hosts. */
const FOLDER = "/some/folder/";

const server = createServer(async ({ url }, response) => {
  const body = url.startsWith(FOLDER) && (await readFile(join("dist", url.slice(FOLDER.length))).catch(() => false));
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(url)] ?? "text/plain" }).end(body || "");
}).listen(0, "127.0.0.1");
await once(server, "listening");

export const ADDRESS = `http://127.0.0.1:${server.address().port}${FOLDER}index.html`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(() => browser.close().then(() => server.close()));

/**
 * A new tab, in which any uncaught error, and any request but for one of the page's own files, fails the test.
 * @param {import("node:test").TestContext} t
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function newTab(t, options = {}) {
  const defaults = { viewport: { width: 1280, height: 720 }, reducedMotion: "reduce", permissions: ["clipboard-read", "clipboard-write"] };
  const context = await browser.newContext({ ...defaults, ...options });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("request", (request) => {
    const isOwnFile = request.method() === "GET" && /^[\w/.-]+$/.test(request.url().replace(new URL(".", ADDRESS).href, ""));
    if (!isOwnFile) faults.push(request.url());
  });
  t.after(() => context.close().then(() => assert.deepEqual(faults, [])));
  return new Tab(await context.newPage());
}

/** A tab that has compiled the first example, or else what `fields` give in the plain form of a link. */
export async function visit(t, fields, options) {
  const tab = await newTab(t, options);
  await tab.page.goto(fields ? linkTo(fields) : ADDRESS);
  await tab.settle();
  return tab;
}

/** @param {Record<string, string>} fields */
export function linkTo(fields) {
  return `${ADDRESS}#${new URLSearchParams(fields)}`;
}

class Tab {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.editor = page.getByRole("textbox", { name: "Source" });
  }

  /** Waits until the output is that of the source. */
  settle() {
    return this.page.waitForSelector("#output-pane[aria-busy=false]", { state: "attached" });
  }

  /** Pastes over all of the source. */
  async paste(text) {
    await this.page.evaluate((it) => navigator.clipboard.writeText(it), text);
    await this.editor.focus();
    await this.press("Control+a", "Control+v");
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async choose(menu, choice) {
    await this.page.selectOption(`#${menu}`, choice);
    await this.settle();
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The editors only lay out what is in view, so their whole text is had by selecting and copying it. */
  async #copyAll(name) {
    await this.page.getByRole("textbox", { name }).focus();
    await this.press("Control+a", "Control+c");
    return this.clipboard();
  }

  source() {
    return this.#copyAll("Source");
  }

  async output() {
    await this.settle();
    return this.#copyAll("Output");
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** Waits for a text to be seen. */
  sees(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  async download(button = "Download") {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(button)]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** @param {Record<string, string | Buffer>} files */
  async open(files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.click("Open")]);
    await chooser.setFiles(Object.entries(files).map(([name, data]) => ({ name, mimeType: "", buffer: Buffer.from(data) })));
    await this.sees("#notice", Object.keys(files)[0]);
    await this.settle();
  }

  /** Drops a file on the editor. */
  async drop(name, data) {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
        return transfer;
      },
      { name, bytes: [...Buffer.from(data)] },
    );
    await this.editor.dispatchEvent("drop", { dataTransfer });
    await this.sees("#notice", name);
    await this.settle();
  }

  /** Waits for a pixel of the picture, counted from its upper left, to have a colour. */
  async seesPixel(x, y, color) {
    const read = ([left, top]) => Array.from(document.querySelector("canvas").getContext("2d").getImageData(left, top, 1, 1).data).slice(0, 3);
    let found;
    for (const deadline = Date.now() + 30_000; Date.now() < deadline; await this.page.waitForTimeout(50)) {
      found = await this.page.evaluate(read, [x, y]);
      if (found.every((channel, index) => Math.abs(channel - color[index]) <= 1)) return;
    }
    assert.deepEqual(found, color, await this.page.textContent("#picture-message"));
  }
}
