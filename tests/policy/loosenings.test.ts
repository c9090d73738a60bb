// Trust accepts only what it showed, so each change that could loosen a verdict must be listed.
import { expect, test } from "vitest";
import { PolicyReader } from "../../src/config/reader.ts";
import { trust } from "../../src/edits/trust.ts";
import { loosenings } from "../../src/policy/loosenings.ts";
import { put, rule, scratch } from "../support/scratch.ts";

async function shownFor(accepted, changed, global = {}) {
  const scene = scratch();
  const setFiles = ({ rules = [], mode = undefined, ...rest }) => {
    scene.setProject(rules, rest);
    put(`${scene.projectFolder}/state.json`, { mode });
  };
  const { rules, mode, ...rest } = { rules: [], mode: undefined, ...global };
  scene.setGlobal(rules, mode, rest);
  setFiles(accepted);
  await trust(scene.operator);
  setFiles(changed);
  return loosenings(scene.reader.read(), Date.now());
}

test.each([
  [["deny bash make *"], [], ["removes deny bash make *"]],
  [["ask bash make *", "allow bash ls *"], [], ["removes ask bash make *"]],
  [["allow bash make *"], ["deny bash make x", "allow bash make *"], []],
  [["allow bash make *", "deny bash make x"], ["deny bash make x", "allow bash make *"], []],
  [["ask bash make *", "deny bash make x"], ["deny bash make x", "ask bash make *"], []],
  [["allow bash make *", "allow bash ls *"], ["allow bash ls *", "allow bash make *"], []],
  [["deny bash make x", "allow bash make *"], ["deny bash make x", "allow bash make *", "deny bash ls"], []],
  [["deny bash make x"], ["ask bash make *", "deny bash make x"], ["adds ask bash make *, above 1 stricter rule"]],
  [["deny bash make x"], ["deny bash", "deny bash make x"], ["adds deny bash *"]],
  [["ask bash make x"], ["ask bash", "ask bash make x"], ["adds ask bash *"]],
  [["ask bash make x"], ["ask bash just *", "ask bash make x"], []],
  [[], ["ask bash make *"], []],
  [
    ["deny bash make x", "allow bash make *"],
    ["allow bash make *", "deny bash make x", "allow bash make *"],
    ["moves allow bash make * above deny bash make x"],
  ],
  [
    ["deny bash make x", "allow bash make *", "allow bash ls *"],
    ["allow bash make *", "allow bash ls *", "deny bash make x"],
    ["moves allow bash make * above deny bash make x", "moves allow bash ls * above deny bash make x"],
  ],
])("rules that go from %j to %j show as %j", async (accepted, changed, shown) => {
  expect(await shownFor({ rules: accepted }, { rules: changed })).toEqual(shown);
});

test.each([{ rules: ["deny bash"] }, { agents: { reviewer: { rules: [rule("deny bash")] } } }])(
  "a new ask is shown where it could stand in for a deny of the global %j",
  async (global) => {
    expect(await shownFor({}, { rules: ["ask bash make *"] }, global)).toEqual(["adds ask bash make *"]);
  },
);

const CLEARED = "clears the project's sandbox setting, so that the global one counts";
const shellTools = { run: { commandArgument: "cmd" } };

test.each([
  [{ protectedPaths: ["docs/", "!.git/"] }, { protectedPaths: [] }, {}, ["stops protecting docs/"]],
  [{ protectedPaths: ["docs/", "src/"] }, { protectedPaths: ["src/", "docs/"] }, {}, []],
  [{ shellTools }, { shellTools, protectedPaths: ["docs/"] }, {}, []],
  [{}, { sandbox: "off" }, {}, ["sets the sandbox to off"]],
  [{}, { sandbox: "off" }, { sandbox: "off" }, ["sets the sandbox to off"]],
  [{ sandbox: "required" }, {}, {}, [CLEARED]],
  [{ sandbox: "auto" }, {}, { sandbox: "off" }, [CLEARED]],
  [{ sandbox: "off" }, {}, {}, []],
  [{ mode: "dontAsk" }, { mode: "manual" }, {}, ["sets the mode to manual"]],
  [{}, { mode: "manual" }, { mode: "dontAsk" }, ["sets the mode to manual"]],
  [{}, { mode: "dontAsk" }, { mode: "plan" }, ["sets the mode to dontAsk"]],
  [{}, { mode: "acceptEdits" }, { mode: "bypass" }, ["sets the mode to acceptEdits"]],
  [{}, { mode: "manual" }, { mode: "bypass" }, []],
  [{}, { mode: "manual" }, {}, []],
  [{ mode: "bypass" }, {}, {}, []],
])("files that go from %j to %j, under the global %j, show as %j", async (accepted, changed, global, shown) => {
  expect(await shownFor(accepted, changed, global)).toEqual(shown);
});

test("a nearer policy folder with the same rules shows that their paths would start elsewhere", async () => {
  const scene = scratch();
  const web = `${scene.project}/packages/web`;
  scene.setProject(["deny read packages/web/index.ts"]);
  await trust(scene.operator);
  put(`${web}/.pi/echo/permissions.json`, { rules: [rule("deny read packages/web/index.ts")] });
  const policy = new PolicyReader({ ...scene.piFolders, cwd: web }).read();
  expect(loosenings(policy, 0)).toEqual([`starts relative paths at ${web}`]);
});
