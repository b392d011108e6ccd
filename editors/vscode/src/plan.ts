/** The panel that shows the plan of a workflow, and follows its edits. */

import { basename } from "node:path";
import { type Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import { ErrorCodes, RequestType, ResponseError } from "vscode-languageclient/node";
import type { Server } from "./server";

interface Question {
  textDocument: { uri: string };
  event?: string;
}

interface Plan {
  html: string;
  events: string[];
}

const PLAN = new RequestType<Question, Plan | null, void>("wflint/plan");
const PAUSE_MS = 400;

export class PlanView {
  private shown?: { panel: WebviewPanel; uri: Uri; event?: string; events: string[] };
  private timer?: NodeJS.Timeout;

  constructor(private readonly server: Server) {}

  /** Opens the panel on this workflow, or says why it has no plan. */
  async show(uri: Uri, event?: string): Promise<void> {
    try {
      const plan = await this.ask(uri, event);
      const panel = this.shown?.panel ?? this.createPanel();
      this.draw(panel, plan, uri, event);
      panel.reveal(undefined, true);
    } catch (error) {
      void window.showWarningMessage(`No plan for ${basename(uri.fsPath)}: ${(error as Error).message}`);
    }
  }

  /** Turns an open panel to this file, if it is another workflow. */
  async follow(uri: Uri): Promise<void> {
    if (!this.shown || this.shown.uri.toString() === uri.toString()) return;
    const plan = await this.ask(uri).catch(() => undefined);
    const isStillOpen = window.activeTextEditor?.document.uri === uri;
    if (plan && isStillOpen && this.shown) this.draw(this.shown.panel, plan, uri);
  }

  async chooseEvent(): Promise<void> {
    if (!this.shown) return void window.showInformationMessage("Open a plan first, with “wflint: Show Plan”.");
    const { uri, events } = this.shown;
    const event = await window.showQuickPick(events, { placeHolder: "The event to plan" });
    if (event) await this.show(uri, event);
  }

  /** Draws the plan again once typing pauses. */
  refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), PAUSE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.shown?.panel.dispose();
  }

  private async refresh(): Promise<void> {
    if (!this.shown?.panel.visible) return;
    const { panel, uri, event } = this.shown;
    const plan = await this.ask(uri, event).catch(() => undefined);
    if (this.shown?.uri !== uri || this.shown.event !== event) return;
    // A half-typed file has no plan, and the last one is of more use than an empty panel.
    if (plan) this.draw(panel, plan, uri, event);
    else panel.title = `${titleOf(uri)} (outdated)`;
  }

  private draw(panel: WebviewPanel, plan: Plan, uri: Uri, event?: string): void {
    this.shown = { panel, uri, event, events: plan.events };
    panel.title = titleOf(uri);
    panel.webview.html = plan.html;
  }

  private async ask(uri: Uri, event?: string): Promise<Plan> {
    const client = await this.server.client();
    if (!client) throw new Error("wflint is not running. It needs a trusted workspace and the wflint program.");
    const textDocument = { uri: client.code2ProtocolConverter.asUri(uri) };
    const plan = await client.sendRequest(PLAN, { textDocument, event }).catch((error) => {
      const isOld = error instanceof ResponseError && error.code === ErrorCodes.MethodNotFound;
      throw isOld ? new Error("this release of wflint is too old to show one. Upgrade it.") : error;
    });
    if (!plan) throw new Error("it is not a workflow.");
    return plan;
  }

  private createPanel(): WebviewPanel {
    // The page holds text from the workflow, so it may run nothing and load nothing.
    const options = { enableScripts: false, localResourceRoots: [], enableFindWidget: true };
    const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    const panel = window.createWebviewPanel("wflint.plan", "Plan", place, options);
    panel.onDidChangeViewState(() => this.refreshSoon());
    panel.onDidDispose(() => {
      this.shown = undefined;
    });
    return panel;
  }
}

function titleOf(uri: Uri): string {
  return `Plan of ${basename(uri.fsPath)}`;
}
