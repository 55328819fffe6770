// Written by harness init, which also updates and removes it.
import { execFile } from "node:child_process"

const program = PROGRAM
const edits = ["edit", "multiedit", "write", "apply_patch"]

export const Harness = async ({ client, directory }) => {
  // A missing or failing harness gives an empty reply, so the agent carries on.
  const hook = (event, session, rest) =>
    new Promise((resolve) => {
      const child = execFile(program, ["hook", "--host", "opencode"], { timeout: 30000 }, (_, stdout) => resolve(stdout))
      child.stdin?.on("error", () => {})
      child.stdin?.end(JSON.stringify({ hook_event_name: event, session_id: session, cwd: directory, ...rest }))
    })
      .then(JSON.parse)
      .catch(() => ({}))

  const sessions = new Set()
  const subagents = new Set()
  return {
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (tool !== "bash" && !edits.includes(tool)) return
      const { deny } = await hook("tool.execute.before", sessionID, { tool_name: tool, tool_input: args })
      if (deny) throw new Error(deny)
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!edits.includes(tool)) return
      const { context } = await hook("tool.execute.after", sessionID, { tool_name: tool, tool_input: args })
      if (context) result.output += "\n\n" + context
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) subagents.add(properties.info.id)
      const id = properties?.sessionID
      if (type !== "session.idle" || subagents.has(id)) return
      sessions.add(id)
      const { tell, prompt } = await hook(type, id)
      if (tell) await client.tui.showToast({ body: { message: tell, variant: "info", duration: 15000 } })
      if (prompt) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: prompt, synthetic: true }] } })
    },
    dispose: async () => {
      await Promise.all([...sessions].map((id) => hook("dispose", id)))
    },
  }
}
