/** Runs `hachure lsp` for the shaders that are open, and tells it of the settings. */

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, type LanguageClientOptions } from "vscode-languageclient/node";

const LANGUAGES = ["hlsl", "glsl", "wgsl"];

let client: LanguageClient | undefined;

/** Starting and stopping take turns, so that two quick changes of a setting leave one server. */
let turn = Promise.resolve();

function setting<T>(name: string, fallback: T): T {
  return workspace.getConfiguration("hachure").get(name, fallback);
}

export function activate({ subscriptions }: ExtensionContext): Promise<void> {
  // An include may have any name.
  const files = workspace.createFileSystemWatcher("**/*");
  const options: LanguageClientOptions = {
    documentSelector: LANGUAGES.map((language) => ({ scheme: "file", language })),
    initializationOptions: () => setting("options", {}),
    synchronize: { fileEvents: files },
    outputChannel: window.createOutputChannel("hachure", { log: true }),
  };
  const restart = (): Promise<void> => (turn = turn.then(stop).then(() => start(options)));

  const settings = workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("hachure.path")) {
      await restart();
    } else if (change.affectsConfiguration("hachure.options") && client?.isRunning()) {
      await client.sendNotification(DidChangeConfigurationNotification.type, { settings: { hachure: setting("options", {}) } });
    }
  });
  subscriptions.push(files, settings, commands.registerCommand("hachure.restart", restart));
  return restart();
}

export function deactivate(): Promise<void> {
  return turn.then(stop);
}

async function start(options: LanguageClientOptions): Promise<void> {
  const command = setting("path", "") || "hachure";
  client = new LanguageClient("hachure", "hachure", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    window.showErrorMessage(`"${command} lsp" did not start. Install hachure, or give its path in the setting "hachure.path".`);
  }
}

async function stop(): Promise<void> {
  // A server that does not answer is killed, which is as good.
  if (client?.isRunning()) await client.stop().catch(() => undefined);
  client = undefined;
}
