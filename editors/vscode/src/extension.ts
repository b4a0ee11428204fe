// Starts `glasswing lsp`, and shows the results of its two commands.

import * as vscode from "vscode";
import { DidChangeConfigurationNotification, ExecuteCommandRequest, LanguageClient } from "vscode-languageclient/node";

/** The scheme of the read-only documents that hold those results. */
const SCHEME = "glasswing";

let client: LanguageClient | undefined;

function settings(): object {
  return vscode.workspace.getConfiguration("glasswing").get<object>("settings", {});
}

function showError(error: unknown, advice = ""): void {
  void vscode.window.showErrorMessage(`glasswing: ${error instanceof Error ? error.message : String(error)}${advice}`);
}

async function start(): Promise<void> {
  const command = vscode.workspace.getConfiguration("glasswing").get<string>("path", "glasswing");
  const documentSelector = ["glsl", "hlsl"].flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
  client = new LanguageClient("glasswing", { command, args: ["lsp"] }, { documentSelector, initializationOptions: settings });
  try {
    await client.start();
  } catch (error) {
    showError(error, ". Install glasswing, or set glasswing.path.");
  }
}

async function restart(): Promise<void> {
  await deactivate();
  await start();
}

class Results implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "";
  }

  /** Runs one of the server's commands on the active document, and shows its result beside that. */
  async show(command: string, suffix: (languageId: string) => string): Promise<void> {
    const source = vscode.window.activeTextEditor?.document;
    if (!client || !source) {
      return;
    }
    try {
      const request = { command, arguments: [client.code2ProtocolConverter.asUri(source.uri)] };
      const text: unknown = await client.sendRequest(ExecuteCommandRequest.type, request);
      const uri = vscode.Uri.from({ scheme: SCHEME, path: `${source.uri.path}.${suffix(source.languageId)}` });
      this.texts.set(uri.toString(), String(text));
      this.changes.fire(uri);
      await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
    } catch (error) {
      showError(error);
    }
  }
}

async function followSettings(event: vscode.ConfigurationChangeEvent): Promise<void> {
  if (event.affectsConfiguration("glasswing.path")) {
    await restart();
  } else if (event.affectsConfiguration("glasswing.settings") && client?.isRunning()) {
    await client.sendNotification(DidChangeConfigurationNotification.type, { settings: settings() });
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const results = new Results();
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, results),
    vscode.workspace.onDidChangeConfiguration(followSettings),
    vscode.commands.registerCommand("glasswing.viewSpirv", () => results.show("glasswing.showSpirv", () => "spvasm")),
    vscode.commands.registerCommand("glasswing.viewPreprocessed", () =>
      results.show("glasswing.showPreprocessed", (languageId) => `preprocessed.${languageId}`),
    ),
    vscode.commands.registerCommand("glasswing.restart", restart),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}
