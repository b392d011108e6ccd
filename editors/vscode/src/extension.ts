/** The entry points that VS Code calls. */

import { commands, type ExtensionContext, languages, type Uri, window, workspace } from "vscode";
import { PlanView } from "./plan";
import { Server, YAML } from "./server";

const server = new Server();

export function activate(context: ExtensionContext): void {
  const plan = new PlanView(server);
  context.subscriptions.push(
    plan,
    commands.registerCommand("wflint.restart", () => server.restart()),
    commands.registerCommand("wflint.chooseEvent", () => plan.chooseEvent()),
    commands.registerCommand("wflint.showPlan", (clicked?: Uri) => {
      const uri = clicked ?? window.activeTextEditor?.document.uri;
      return uri ? plan.show(uri) : void window.showInformationMessage("Open a workflow to see its plan.");
    }),
    workspace.onDidOpenTextDocument(() => server.startIfNeeded()),
    workspace.onDidGrantWorkspaceTrust(() => server.startIfNeeded()),
    workspace.onDidChangeWorkspaceFolders(() => server.restartIfStarted()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("wflint")) server.restartIfStarted();
    }),
    window.onDidChangeActiveTextEditor((editor) => {
      if (editor && languages.match(YAML, editor.document)) void plan.follow(editor.document.uri);
    }),
    // The edited file may also be one that the workflow calls, or the config.
    workspace.onDidChangeTextDocument((change) => {
      if (languages.match(YAML, change.document)) plan.refreshSoon();
    }),
  );
  server.startIfNeeded();
}

export function deactivate(): Promise<void> {
  return server.stop();
}
