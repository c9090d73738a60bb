import { expect, test } from "vitest";
import { ok, project } from "./project.ts";

test.skipIf(process.getuid() !== 0)("root's revert in another user's project leaves the files theirs", async () => {
  const p = project({ edited: "1", "gone/file": "1", shared: "1" }, { git: false });
  p.sh("ln -s edited link; chown -hR 1234:1234 .; chown 4321:99 shared; chmod 4755 edited");
  const owners = () => p.sh("ls -ldn edited gone gone/file link shared | awk '{ print $1, $3, $4 }'");
  const before = owners();
  ok(await p.revert(await p.call("echo 2 | tee edited shared; rm -r gone link")));
  expect(owners()).toBe(before);
});
