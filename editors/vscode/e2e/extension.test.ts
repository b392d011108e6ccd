/** One sitting at the editor, from an untrusted folder to a rename. Each test starts where the one before it ended. */

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import which from "which";
import { Editor, write } from "./editor";

const WFLINT = process.env.WFLINT ?? which.sync("wflint");
const TOAST = ".notification-toast";
const editor = new Editor();
const inEnvironment = join(editor.folder, ".venv/bin/wflint");

/** Puts a wflint at this path, which leaves a mark beside itself when it runs. */
function install(path: string, command = `exec "${WFLINT}" "$@"`): void {
  write(path, `#!/bin/sh\ntouch "$0.ran"\n${command}\n`, 0o755);
}

function hasRun(path: string): boolean {
  return existsSync(`${path}.ran`);
}

function setPath(path: string): void {
  write(join(editor.folder, ".vscode/settings.json"), JSON.stringify({ "wflint.path": path }));
}

function saved(name: string): string {
  return readFileSync(join(editor.folder, ".github/workflows", name), "utf8");
}

function plan() {
  return editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
}

async function findingsAre(count: number): Promise<void> {
  await editor.see("#status\\.problems", new RegExp(`^\\s*0\\s+${count}\\s*$`));
}

before(() => editor.start());
afterEach((context) => editor.screenshot(context.name));
after(() => editor.stop());

test("an untrusted workspace starts nothing", async () => {
  install(inEnvironment);
  install(join(editor.bin, "wflint"));
  await editor.open("train.yml");
  await editor.command("wflint: Restart Server");
  await editor.command("wflint: Show Plan");
  await editor.see(TOAST, "needs a trusted workspace");
  assert(!hasRun(inEnvironment) && !hasRun(join(editor.bin, "wflint")));
});

test("trust starts the wflint of the virtual environment", async () => {
  await editor.command("Notifications: Clear All Notifications");
  await editor.command("Workspaces: Manage Workspace Trust");
  await editor.page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await findingsAre(1);
  assert(hasRun(inEnvironment) && !hasRun(join(editor.bin, "wflint")));
  await editor.open("train.yml");
});

test("without one, the wflint on PATH starts", async () => {
  rmSync(inEnvironment);
  await editor.command("wflint: Restart Server");
  await findingsAre(0);
  await findingsAre(1);
  assert(hasRun(join(editor.bin, "wflint")));
});

test("a missing program is explained", async () => {
  rmSync(join(editor.bin, "wflint"));
  await editor.command("wflint: Restart Server");
  await editor.see(TOAST, /wflint is not in .* pip install "\.\[server\]"/);
});

test("a missing server extra is explained", async () => {
  const python = join(WFLINT, "../python");
  install(
    inEnvironment,
    `exec "${python}" -c 'import sys, wflint.cli; sys.modules["pygls"] = None; wflint.cli.run()' "$@"`,
  );
  await editor.page.getByRole("button", { name: "Try Again" }).click();
  await editor.see(TOAST, /without its language server.* pip install "\.\[server\]"/);
});

test("a change of the setting restarts the server", async () => {
  setPath("tools/absent");
  await editor.see(TOAST, '"tools/absent", which is not a program');
  install(join(editor.folder, "tools/linter"));
  setPath("tools/linter");
  await findingsAre(1);
  await editor.command("Notifications: Clear All Notifications");
});

test("a finding is underlined", async () => {
  await editor.command("View: Toggle Primary Side Bar Visibility");
  await editor.open("train.yml");
  await editor.see(".squiggly-warning");
  await editor.goTo(18, 44);
  await editor.command("Show or Focus Hover");
  await editor.see(".monaco-hover", /no leg has .*pyhton.*matrix\/unknown-key/s);
});

test("the plan is shown, and can run no script", async () => {
  await editor.page.keyboard.press("Escape");
  await editor.page.getByRole("button", { name: "Show Plan" }).click();
  await plan().getByRole("cell", { name: "build (cuda: 13.0, python: 3.13)" }).first().waitFor();
  const sandbox = await editor.page.frameLocator("iframe.webview").locator("#active-frame").getAttribute("sandbox");
  assert.doesNotMatch(sandbox ?? "allow-scripts", /allow-scripts/);
});

test("the plan follows an unsaved edit", async () => {
  await editor.goTo(14, 30);
  await editor.page.keyboard.insertText(', "13.1"');
  await plan().getByRole("cell", { name: "build (cuda: 13.1, python: 3.13)" }).first().waitFor();
});

test("the plan is of the chosen event", async () => {
  for (const event of ["push", "pull_request"]) {
    await editor.command("wflint: Choose the Plan's Event");
    await editor.pick(event);
    await plan().getByRole("heading", { name: event }).waitFor();
  }
});

test("hover shows the values of an expression", async () => {
  await editor.open("train.yml");
  await editor.goTo(17, 48);
  await editor.command("Show or Focus Hover");
  await editor.see(".monaco-hover", /12\.8.*13\.0.*13\.1/s);
});

test("a quick fix clears the finding", async () => {
  await editor.page.keyboard.press("Escape");
  await editor.goTo(18, 44);
  await editor.command("Quick Fix...");
  await editor.see(".action-widget .focused", "Write");
  await editor.screenshot("quick fixes");
  await editor.page.keyboard.press("Enter");
  await editor.see(".view-line", "matrix.python");
  await findingsAre(0);
});

test("completion offers the keys of the matrix", async () => {
  await editor.goTo(17, 59);
  await editor.page.keyboard.type("\n- if: matrix.", { delay: 50 });
  await editor.see(".suggest-widget", "cuda");
  assert.deepEqual(await editor.page.locator(".suggest-widget .label-name").allInnerTexts(), ["cuda", "python"]);
  await editor.screenshot("suggestions");
  await editor.page.keyboard.press("Enter");
  await editor.see(".view-line", /if:\smatrix\.cuda$/);
  await editor.command("Delete Line");
});

test("the plan is that of the open workflow", async () => {
  await editor.open("suite.yml");
  await plan().getByRole("heading", { name: "Suite" }).waitFor();
});

test("rename reaches the caller", async () => {
  await editor.goTo(5, 8);
  await editor.page.keyboard.press("F2");
  await editor.see(".rename-box input").then((input) => input.fill("folder"));
  await editor.page.keyboard.press("Enter");
  await editor.see(".view-line", "inputs.folder");
  // VS Code saves the files of a rename.
  await editor.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
  assert.match(saved("suite.yml"), /^ {6}folder:$/m);
  assert.match(saved("train.yml"), /^ {6}folder: kernels$/m);
});
