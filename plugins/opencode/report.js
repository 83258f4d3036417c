// An OpenCode plugin that adds notifications to the ACP stream, which by
// itself gives the usage of a turn's last model call only, and no HTTP status.
export const Report = async () => {
  const notify = (method, params) => process.stdout.write(JSON.stringify({ jsonrpc: "2.0", method, params }) + "\n")

  let status = 0
  const send = globalThis.fetch
  globalThis.fetch = Object.assign(async (request, options) => {
    if (options?.method !== "POST") return send(request, options)
    status = 0
    const response = await send(request, options)
    if (!response.ok) status = response.status
    return response
  }, send)

  return {
    // These are for OpenCode itself, and not for the agent's commands.
    "shell.env": async (_, { env }) => {
      for (const name of ["AGENTRT_OPENCODE_KEY", "OPENCODE_SERVER_PASSWORD", "npm_config_fetch_retries"]) env[name] = ""
    },
    event: async ({ event: { type, properties: p } }) => {
      if (type === "message.part.updated" && p.part.type === "step-start") {
        notify("_agentrt/call", {})
      } else if (type === "message.part.updated" && p.part.type === "step-finish") {
        notify("_agentrt/usage", { tokens: p.part.tokens, cost: p.part.cost })
      } else if (type === "session.status" && p.status.type === "retry") {
        notify("_agentrt/error", { status, message: p.status.message, limit: p.status.action?.reason, next: p.status.next })
      } else if (type === "session.error" && p.error?.name === "APIError") {
        notify("_agentrt/error", { status: p.error.data.statusCode, message: p.error.data.message })
      }
    },
  }
}
