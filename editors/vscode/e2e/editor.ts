/** A real VS Code with the packaged extension: code-server on loopback, shown in headless Chromium. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import which from "which";

const EXTENSION = resolve(__dirname, "../..");
const PATIENCE_MS = 40_000;
const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const SETTINGS = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.wordBasedSuggestions": "off", // so that every suggestion is the server's
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.editor.useModal": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class Editor {
  private readonly home = mkdtempSync(join(tmpdir(), "wflint-e2e-"));
  /** A copy of the example repository, open as the workspace. */
  readonly folder = join(this.home, "trainer");
  /** The first folder of the editor's PATH, and the only one that may hold a wflint. */
  readonly bin = join(this.home, "bin");
  page!: Page;
  private server?: ChildProcess;
  private browser?: Browser;

  async start(): Promise<void> {
    cpSync(join(EXTENSION, "e2e/repository"), this.folder, { recursive: true });
    execFileSync("git", ["init", "--quiet", this.folder]);
    write(join(this.home, "data/User/settings.json"), JSON.stringify(SETTINGS));
    const password = randomUUID();
    const address = await this.startServer(password);
    this.browser = await chromium.launch({ executablePath: which.sync("chromium"), args: BROWSER_FLAGS });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 720 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.request.post(`${address}login`, { form: { password } });
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.folder)}`);
    await this.page.getByRole("treeitem", { name: ".github" }).waitFor();
    await this.see(".statusbar-item", "Restricted Mode");
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid) process.kill(-this.server.pid, "SIGKILL"); // its own process group
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Runs the command of the palette that has this title. */
  async command(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.pick(title, `>${title}`);
  }

  async open(name: string): Promise<void> {
    await this.page.keyboard.press("ControlOrMeta+P");
    await this.pick(name);
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.page.keyboard.press("Control+G");
    await this.pick(`line ${line}`, `:${line}:${column}`);
  }

  /** Types into the open quick pick, and takes the first row with this label. */
  async pick(label: string, typed = label): Promise<void> {
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.see(".quick-input-list .monaco-list-row", label).then((row) => row.click());
  }

  /** Waits until such an element is visible. */
  async see(selector: string, hasText?: string | RegExp): Promise<Locator> {
    const found = this.page.locator(selector, { hasText }).filter({ visible: true }).first();
    await found.waitFor();
    return found;
  }

  /** Saves a picture in the folder that SCREENSHOTS names, if it is set. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.SCREENSHOTS;
    if (!folder) return;
    await this.page.mouse.move(0, 0); // or a tooltip covers the picture
    await this.page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
  }

  private async startServer(password: string): Promise<string> {
    const program = which.sync("code-server");
    // conda's code-server runs the first `node` on PATH, and needs the one beside it.
    const folders = [dirname(program), ...(process.env.PATH ?? "").split(delimiter)];
    const others = folders.filter((path) => !which.sync("wflint", { path, nothrow: true }));
    const env = {
      ...process.env,
      PATH: [this.bin, ...others].join(delimiter),
      PASSWORD: password,
      VSCODE_CLI: "1", // or else PATH is taken from a login shell
      EXTENSIONS_GALLERY: "{}",
      XDG_CONFIG_HOME: this.home,
      XDG_DATA_HOME: this.home,
    };
    const places = ["--user-data-dir", join(this.home, "data"), "--extensions-dir", join(this.home, "extensions")];
    execFileSync(program, [...places, "--install-extension", join(EXTENSION, "wflint.vsix")], { env });
    const flags = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const server = spawn(program, [...places, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    this.server = server;
    for await (const line of createInterface(server.stdout)) {
      const address = line.match(/listening on (http:\S+)/)?.[1];
      if (address) {
        server.stdout.resume();
        return address;
      }
    }
    throw new Error("code-server ended before it listened");
  }
}

export function write(path: string, text: string, mode = 0o644): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}
