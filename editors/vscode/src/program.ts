/** Finding a `wflint` that can run the language server. */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import which from "which";

const ENVIRONMENTS = [".venv", "venv"];
const SCRIPTS = process.platform === "win32" ? "Scripts" : "bin";
const PATIENCE_MS = 60_000;
const INSTALL = 'In a clone of wflint, run: pip install ".[server]"';

/** The program that the setting names, or else the first in a folder's virtual environment or on PATH. */
export async function findProgram(setting: string, folders: string[]): Promise<string> {
  const candidates = setting
    ? placesOf(setting, folders)
    : [...folders.flatMap((folder) => ENVIRONMENTS.map((name) => join(folder, name, SCRIPTS, "wflint"))), "wflint"];
  for (const candidate of candidates) {
    const found = await which(candidate, { nothrow: true });
    if (found) return found;
  }
  throw new Error(
    setting
      ? `The setting wflint.path is "${setting}", which is not a program. Correct it, or clear it to search for wflint.`
      : `wflint is not in the workspace's .venv or venv, or on PATH. Install it or set wflint.path. ${INSTALL}`,
  );
}

function placesOf(setting: string, folders: string[]): string[] {
  if (!/[\\/]/.test(setting)) return [setting];
  // VS Code expands neither of these in an extension's settings.
  const path = setting.replace(/^~(?=[\\/])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  return (folders.length ? folders : [homedir()]).map((folder) => resolve(folder, path));
}

/** Throws the reason why the program's server cannot start. A failed handshake would only report a broken pipe. */
export async function checkServer(program: string): Promise<void> {
  try {
    const running = promisify(execFile)(program, ["server"], { timeout: PATIENCE_MS });
    running.child.stdin?.end();
    await running;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    const reason = stderr?.trim().split("\n").at(-1) || message;
    throw new Error(
      reason.includes("`server` extra")
        ? `${program} was installed without its language server. ${INSTALL}`
        : `${program} cannot start its language server: ${reason}`,
    );
  }
}
