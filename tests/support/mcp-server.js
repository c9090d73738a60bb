// A small MCP server over standard input and output, with one read-only tool and one that is not.
import { createInterface } from "node:readline";

const tool = (name, readOnlyHint) => ({
  name,
  description: name,
  inputSchema: { type: "object" },
  annotations: { readOnlyHint },
});

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const results = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "notes", version: "1" },
    },
    "tools/list": { tools: [tool("list-notes", true), tool("add-note", false)] },
    "tools/call": { content: [{ type: "text", text: `ran ${params?.name}` }] },
  };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: results[method] ?? {} }));
}
