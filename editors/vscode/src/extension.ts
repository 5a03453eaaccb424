// Starts `assembler lsp`, which does everything but the grammar's colours.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const SETTING = "symphony.assembler";

let client: LanguageClient | undefined;
/** Starts and stops wait for each other. */
let queue: Promise<void> = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.commands.registerCommand("symphony.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SETTING)) {
        restart();
      }
    }),
  );
  restart();
}

export function deactivate(): Promise<void> {
  return queue.then(stop);
}

function restart(): void {
  queue = queue.then(stop).then(start);
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // One that does not answer is ended all the same.
  await old?.dispose().catch(() => undefined);
}

async function start(): Promise<void> {
  // Windows's "Copy as path" puts quotes around it.
  const written = vscode.workspace.getConfiguration().get<string>(SETTING, "");
  const command = written.trim().replace(/^"(.*)"$/, "$1") || "assembler";
  const documentSelector = [
    { scheme: "file", language: "symphony" },
    { scheme: "untitled", language: "symphony" },
    { scheme: "file", language: "symphony-isa" },
    { scheme: "file", pattern: "**/rom.toml" },
  ];
  // Windows looks for a command in the working folder first, so that must not be the project's.
  const server = { command, args: ["lsp"], options: { cwd: __dirname } };
  client = new QuietClient("symphony", "Symphony assembly", server, { documentSelector });
  try {
    await client.start();
  } catch {
    void offerToFind(command);
  }
}

/** Leaves its own failure to start in the output panel, since `offerToFind` says it better. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown, show?: boolean | "force"): void {
    super.error(message, data, this.isRunning() ? show : false);
  }
}

async function offerToFind(command: string): Promise<void> {
  const message = `Cannot run "${command} lsp". Errors and navigation need the Symphony assembler.`;
  if (await vscode.window.showErrorMessage(message, "Find the assembler")) {
    const [file] = (await vscode.window.showOpenDialog({ title: "The assembler command" })) ?? [];
    if (file) {
      const settings = vscode.workspace.getConfiguration();
      await settings.update(SETTING, file.fsPath, vscode.ConfigurationTarget.Global);
    }
  }
}
