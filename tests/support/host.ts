// Loads a gate through Pi's own loader and hands it calls through Pi's own runner. No tool is executed.
import { pathToFileURL } from "node:url";
import { bash, ROOT } from "./scene.ts";

export const PI_PACKAGE = `${ROOT}/node_modules/@earendil-works/pi-coding-agent`;

/** `choose` answers the gate's dialog. Without it, Pi is headless. */
export async function openHost(
  scene,
  {
    choose = undefined,
    reason = "",
    extensions = [ROOT],
    cwd = scene.project,
    flags = {},
    systemPrompt = undefined,
  } = {},
) {
  Object.assign(process.env, scene.env);
  const pi = await import(pathToFileURL(`${PI_PACKAGE}/dist/bundle/index.js`).href);
  const common = { cwd, agentDir: scene.agentDir, settingsManager: pi.SettingsManager.inMemory() };
  const eventBus = pi.createEventBus();
  const resourceLoader = new pi.DefaultResourceLoader({
    ...common,
    eventBus,
    systemPrompt,
    noExtensions: true,
    additionalExtensionPaths: extensions,
  });
  const started = performance.now();
  await resourceLoader.reload();
  const loadMs = performance.now() - started;
  const { errors } = resourceLoader.getExtensions();
  if (errors.length > 0) throw new Error(JSON.stringify(errors));

  const sessionManager = pi.SessionManager.inMemory(cwd);
  const { session } = await pi.createAgentSession({ ...common, resourceLoader, sessionManager });
  const runner = session.extensionRunner;
  const seen = { dialogs: [], notices: [], footer: "", decisions: [], prompts: [] };
  eventBus.on("permissions:decision", (event) => seen.decisions.push(event));
  eventBus.on("permissions:ui_prompt", (event) => seen.prompts.push(event));
  for (const [name, value] of Object.entries(flags)) runner.setFlagValue(name, value);
  const uiContext = Object.create(runner.getUIContext(), {
    theme: {
      value: new Proxy(
        {},
        {
          get:
            () =>
            (...words) =>
              words.at(-1),
        },
      ),
      enumerable: true,
    },
  });
  for (const key of Object.keys(runner.getUIContext()))
    if (key !== "theme") uiContext[key] = runner.getUIContext()[key];
  Object.assign(uiContext, {
    select(title, options, { signal } = {}) {
      const dialog = { title, options, signal };
      seen.dialogs.push(dialog);
      return new Promise((resolve, reject) => {
        signal?.addEventListener("abort", () => resolve(undefined));
        (async () => choose(options, dialog))().then(resolve, reject);
      });
    },
    input: async () => reason,
    notify: (message) => seen.notices.push(message),
    setStatus: (_key, text) => {
      seen.footer = text;
    },
  });
  const bound = performance.now();
  await session.bindExtensions(choose ? { uiContext, mode: "rpc" } : { mode: "json" });
  const startMs = performance.now() - bound;

  let calls = 0;
  let open = true;
  return {
    ...{ seen, runner, session, sessionManager, loadMs, startMs },
    /** Resolves to the block's message, or undefined. */
    async call(call, more = {}) {
      const { tool, input } = typeof call === "string" ? bash(call) : call;
      return (
        await runner.emitToolCall({ type: "tool_call", toolName: tool, toolCallId: `call-${++calls}`, input, ...more })
      )?.reason;
    },
    slash: (text) => session.prompt(text),
    async close() {
      if (!open) return;
      open = false;
      // A headless gate ends with a summary on stderr, which here is the test run's.
      const { write } = process.stderr;
      process.stderr.write = () => true;
      await runner.emit({ type: "session_shutdown", reason: "quit" });
      process.stderr.write = write;
      session.dispose();
    },
  };
}

export const picks = (pattern) => (options) => options.find((option) => pattern.test(option));
export const never = () => new Promise(() => undefined);
