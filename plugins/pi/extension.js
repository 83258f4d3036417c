// agentrt's extension for pi. It reaches the runner through pi's dialogs and
// status line, which RPC mode turns into messages.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";

const { tools, provider } = JSON.parse(readFileSync(new URL("agentrt.json", import.meta.url), "utf8"));

const tell = (ctx, topic, facts) => ctx.ui.setStatus(`agentrt:${topic}`, JSON.stringify(facts));

async function ask(ctx, topic, question) {
  const answer = await ctx.ui.input(`agentrt:${topic}`, JSON.stringify(question), { signal: ctx.signal });
  return answer ? JSON.parse(answer) : { ok: false, text: "The call was cancelled." };
}

// pi reads several prefixes and spaces in a path in its own way. What this
// returns, it takes as it is.
const plainPath = (cwd, path) =>
  resolve(cwd, path.replace(/\p{Zs}/gu, " ").replace(/^@/, "").replace(/^~(?=$|[\\/])/, homedir));

const fileTools = ["read", "write", "edit", "grep", "find", "ls"];

export default function (pi) {
  if (provider) {
    // pi wants a key even where the server does not, and expands $ and ! in it.
    const key = process.env.AGENTRT_API_KEY ?? "none";
    delete process.env.AGENTRT_API_KEY;
    const { id, ...config } = provider;
    pi.registerProvider(id, { ...config, apiKey: key.replace(/\$|^!/g, "$$$&") });
  }

  for (const tool of tools) {
    pi.registerTool({
      ...tool,
      label: tool.name,
      async execute(_id, input, _signal, _onUpdate, ctx) {
        const { ok, text } = await ask(ctx, "tool", { name: tool.name, input });
        return { content: [{ type: "text", text }], details: {}, isError: !ok };
      },
    });
  }

  pi.on("tool_call", async ({ toolName: name, input }, ctx) => {
    if (tools.some((tool) => tool.name === name)) return;
    if (fileTools.includes(name)) {
      input.path = plainPath(ctx.cwd, input.path ?? ".");
      input = { path: input.path };
    }
    const { ok, text } = await ask(ctx, "permission", { name, input });
    if (!ok) return { block: true, reason: text };
  });

  pi.on("session_start", (_, ctx) => tell(ctx, "loaded", {}));
  pi.on("after_provider_response", ({ status, headers }, ctx) =>
    tell(ctx, "response", { status, retryAfter: headers["retry-after"] }),
  );
  // An idle agent spends nothing.
  pi.on("cache_warming_decision", () => ({ action: "stop" }));
}
