/** The life of the window's one language server. */

import { commands, languages, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { checkServer, findProgram } from "./program";

// GitHub's own extension gives workflows the second language.
export const YAML = ["yaml", "github-actions-workflow"].map((language) => ({ scheme: "file", language }));
// The server is sent all YAML, as a shared config may have any name. Only these files start it.
const OWN_FILES = ["**/.github/workflows/*.{yml,yaml}", "**/.github/wflint.{yml,yaml}", "**/action.{yml,yaml}"];

export class Server {
  private readonly log = window.createOutputChannel("wflint", { log: true });
  /** Each start waits for the one before it, so that no two servers run at once. */
  private latest?: Promise<LanguageClient | undefined>;

  /** The client, once a start that is under way has ended. Undefined if no server runs. */
  async client(): Promise<LanguageClient | undefined> {
    const client = await this.latest;
    return client?.isRunning() ? client : undefined;
  }

  /** Makes the first start, once a file for wflint is open. */
  startIfNeeded(): void {
    const selector = OWN_FILES.map((pattern) => ({ scheme: "file", pattern }));
    if (!this.latest && workspace.textDocuments.some((document) => languages.match(selector, document))) this.restart();
  }

  restartIfStarted(): void {
    if (this.latest) this.restart();
  }

  restart(): void {
    // The program may come from the workspace, and so may the setting that names it.
    if (workspace.isTrusted) this.latest = this.stop().then(() => this.start());
  }

  async stop(): Promise<void> {
    const client = await this.latest;
    await client?.dispose().catch((error) => this.log.warn(`The server did not stop cleanly: ${error}`));
  }

  private async start(): Promise<LanguageClient | undefined> {
    try {
      const setting = workspace.getConfiguration("wflint").get("path", "").trim();
      const folders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
      const command = await findProgram(setting, folders);
      this.log.info(`Starting ${command}`);
      await checkServer(command);
      const client = new LanguageClient(
        "wflint",
        { command, args: ["server"] },
        { documentSelector: YAML, outputChannel: this.log },
      );
      await client.start();
      return client;
    } catch (error) {
      void this.complain((error as Error).message);
      return undefined;
    }
  }

  private async complain(message: string): Promise<void> {
    this.log.error(message);
    const choice = await window.showErrorMessage(message, "Try Again", "Open Settings");
    if (choice === "Try Again") this.restart();
    if (choice === "Open Settings") await commands.executeCommand("workbench.action.openSettings", "wflint.path");
  }
}
