import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";

const LANGUAGES = ["terraform", "terraform-vars", "terraform-template", "opentofu", "opentofu-vars", "hcl"];

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("hclx", { log: true });
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("hclx.restart", () => restart(log)),
    vscode.commands.registerCommand("hclx.chooseVarFile", chooseVarFile),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("hclx.path") || change.affectsConfiguration("hclx.pluginDirs")) {
        await restart(log);
      } else if (change.affectsConfiguration("hclx.varFile") && client?.isRunning()) {
        await client.sendNotification("workspace/didChangeConfiguration", { settings: serverSettings() });
      }
    }),
  );
  await restart(log);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}

async function restart(log: vscode.LogOutputChannel): Promise<void> {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("hclx");
  const command = settings.get("path", "hclx");
  const plugins = settings.get<string[]>("pluginDirs", []).flatMap((folder) => ["--plugin-dir", folder]);
  client = new LanguageClient(
    "hclx",
    // Outside the workspace, a relative path cannot lead to one of its programs.
    { command, args: ["lsp", ...plugins], options: { cwd: homedir() } },
    {
      documentSelector: [
        ...LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ scheme, language }))),
        { scheme: "file", pattern: "**/*.{tf,tofu,tfvars}.json" },
      ],
      initializationOptions: serverSettings,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  await client.start().catch(() => void offerSettings(command));
}

function serverSettings(): { varFile: string } {
  return { varFile: vscode.workspace.getConfiguration("hclx").get("varFile", "") };
}

async function offerSettings(command: string): Promise<void> {
  const message = `\`${command} lsp\` could not be started. Install hclx, or set hclx.path.`;
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "hclx.path");
  }
}

async function chooseVarFile(): Promise<void> {
  const files = await vscode.workspace.findFiles("**/*.{tfvars,tfvars.json}", "**/.terraform/**");
  const paths = files.map((file) => vscode.workspace.asRelativePath(file, false)).sort();
  const choice = await vscode.window.showQuickPick(
    [{ label: "Only the automatic files", path: undefined }, ...paths.map((path) => ({ label: path, path }))],
    { placeHolder: "The values for hovers and hints" },
  );
  if (choice) {
    await vscode.workspace.getConfiguration("hclx").update("varFile", choice.path);
  }
}
