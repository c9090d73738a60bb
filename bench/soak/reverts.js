// Calls that the operator takes back with `gatehouse revert`, while their Pi works on.
import { execFile } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";
import { bash, CLI, put, read } from "../../tests/support/scene.ts";

const BEFORE = { edited: "before\n", removed: "before\n" };

/** Edits, removes and makes a file, in a folder of its own. */
export function trial(index) {
  const folder = `trials/${index}`;
  const command = `echo after >> ${folder}/edited && rm ${folder}/removed && echo after > ${folder}/made`;
  return { trial: folder, call: bash(command) };
}

export function prepareTrial(folder) {
  for (const [name, content] of Object.entries(BEFORE)) put(`${folder}/${name}`, content);
}

function isAsBefore(folder) {
  const found = fs.readdirSync(folder).map((name) => [name, read(`${folder}/${name}`)]);
  return JSON.stringify(found) === JSON.stringify(Object.entries(BEFORE));
}

export class Reverter {
  /** The folders of the trials whose revert said that it worked. */
  reverted = [];
  /** A kill may cost a call its checkpoint, and then there is nothing to revert. */
  refusals = [];
  /** One revert follows another, as one operator's would. */
  finished = Promise.resolve();

  constructor(scene) {
    this.env = scene.env;
  }

  add(project, folder) {
    this.finished = this.finished
      .then(() => this.revert(project, folder))
      .catch((error) => this.refusals.push(`${project}/${folder}: ${error.stderr || error.message}`));
  }

  async revert(project, folder) {
    const gatehouse = (...words) =>
      promisify(execFile)(process.execPath, [CLI, ...words], { cwd: project, env: this.env });
    const { stdout } = await gatehouse("log", "--json", "tool:bash", `${folder}/made`);
    const entries = stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    await gatehouse("revert", entries.find(({ cwd }) => cwd === project).id);
    this.reverted.push(`${project}/${folder}`);
  }

  get wrongReverts() {
    return this.reverted.filter((folder) => !isAsBefore(folder));
  }
}
