// ov's plugin for OpenCode. `ov install` writes this file, and `ov uninstall` removes it.
// It only carries calls and text to ov and applies the answers. Any export but a function would switch it off.
import { execFile } from "node:child_process"
import { fileURLToPath } from "node:url"

const OV = "@OV@"
const FLAGS = ["@FLAGS@"]

const TIMEOUT_MS = 10_000
const MAX_REPLY = 1 << 28
// How many characters of judged text are remembered. Forgetting costs only another scan.
const MAX_REMEMBERED = 1 << 26
const WITHHELD = "[Result withheld] "

const run = (phase, envelope) =>
  new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT_MS, killSignal: "SIGKILL", maxBuffer: MAX_REPLY }
    const done = (error, stdout) => (error ? reject(error) : resolve(stdout))
    const child = execFile(OV, ["hook", "opencode", phase, ...FLAGS], options, done)
    child.stdin.on("error", () => {}).end(JSON.stringify(envelope))
  })

// A slot is an object and the key of one of its strings. OpenCode keeps its own references, so all changes are in place.
const slots = (objects, key) =>
  objects.filter((object) => typeof object?.[key] === "string" && object[key] !== "").map((object) => [object, key])
const textOf = ([object, key]) => object[key]

export const Ov = async ({ directory, client }) => {
  let servers = []
  const parents = new Map()
  const greetings = new Map()
  const judged = new Map()
  let remembered = 0

  const toast = (message) => client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
  const rootOf = (session) => (parents.has(session) ? rootOf(parents.get(session)) : session)

  // judge never throws: when ov does not answer, the answer is a denial.
  async function judge(phase, session, fields) {
    const ids = { session_id: rootOf(session), agent_id: parents.has(session) ? session : undefined }
    try {
      const reply = JSON.parse((await run(phase, { ...ids, cwd: directory, servers, ...fields })) || "{}")
      if (reply.notice) toast(reply.notice)
      return reply
    } catch (error) {
      const cause = error.killed ? "it timed out" : `error ${error.code ?? error.signal ?? error.name}`
      const deny =
        `ov could not check this (${OV}: ${cause}), so it was held back. The user can mend that with ` +
        `\`ov install opencode\`, or go on without ov by deleting ${fileURLToPath(import.meta.url)}.`
      toast(deny)
      return { deny }
    }
  }

  function remember(text, shown) {
    remembered += text.length
    if (remembered > MAX_REMEMBERED) {
      judged.clear()
      remembered = text.length
    }
    judged.set(text, shown)
  }

  // replace has ov judge the slots' texts, and returns what the model is to get for each.
  async function replace(phase, session, places, fields) {
    const texts = places.map(textOf)
    const reply = await judge(phase, session, { ...fields, texts })
    const shown = reply.deny ? texts.map(() => WITHHELD + reply.deny) : (reply.texts ?? [...texts])
    const changed = shown.findLastIndex((text, i) => text !== texts[i])
    if (reply.context && shown.length > 0) shown[Math.max(changed, 0)] += "\n\n" + reply.context
    places.forEach(([object, key], i) => {
      object[key] = shown[i]
      // A refusal may pass, so it is not remembered.
      if (!reply.deny) remember(texts[i], shown[i])
      if (!reply.deny && shown[i] !== texts[i]) remember(shown[i], shown[i])
    })
  }

  // replaceNew is replace for history, which comes again with every request.
  async function replaceNew(phase, session, places, fields) {
    const fresh = places.filter(([object, key]) => {
      const shown = judged.get(object[key])
      if (shown !== undefined) object[key] = shown
      return shown === undefined
    })
    if (fresh.length > 0) await replace(phase, session, fresh, fields)
  }

  const callOf = (tool, id, args) => ({ tool_name: tool, tool_use_id: id, tool_input: args ?? {} })

  return {
    async config(config) {
      servers = Object.keys(config.mcp ?? {}).map((name) => name.replace(/[^\w-]/g, "_"))
    },

    async event({ event }) {
      const info = event.type === "session.created" ? event.properties.info : undefined
      if (info?.parentID) parents.set(info.id, info.parentID)
    },

    async "chat.message"({ sessionID }, { parts }) {
      if (!greetings.has(sessionID) && !parents.has(sessionID)) {
        greetings.set(sessionID, (await judge("session-start", sessionID)).context)
      }
      const texts = slots(parts, "text")
      const prompt = texts.filter(([part]) => !part.synthetic).map(textOf).join("\n")
      const files = parts.filter((part) => part.type === "file" && part.url?.startsWith("file:"))
      const attachments = files.map((part) => ({ file_path: fileURLToPath(part.url) }))
      const { deny } = await judge("user-prompt-submit", sessionID, { prompt, attachments })
      // The title's request takes these texts, and passes no other hook.
      if (!deny) return replaceNew("outgoing", sessionID, texts)
      // A throw would show only "Unexpected server error", so the reason takes the prompt's place.
      toast(deny)
      for (const [part] of texts) part.text = "[Prompt withheld] Do nothing but tell the user this: " + deny
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const reply = await judge("pre-tool-use", sessionID, callOf(tool, callID, args))
      if (reply.deny) {
        toast(reply.deny)
        remember(reply.deny, reply.deny)
        throw new Error(reply.deny)
      }
      if (reply.tool_input) {
        for (const key of Object.keys(args)) delete args[key]
        Object.assign(args, reply.tool_input)
      }
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const blocks = result?.content ?? []
      const resources = blocks.map((block) => block.resource)
      const places = [...slots([result], "output"), ...slots([...blocks, ...resources], "text")]
      await replace("post-tool-use", sessionID, places, callOf(tool, callID, args))
    },

    async "experimental.chat.messages.transform"(_, { messages }) {
      const session = messages.at(-1)?.info.sessionID
      const places = []
      for (const { info, parts } of messages) {
        if (info.role === "user") places.push(...slots(parts, "text"))
        for (const { tool, callID, state } of parts.filter((part) => part.type === "tool")) {
          // A failed call has passed no other hook, nor has the output so far of one that was interrupted.
          const failure = state.status === "error" ? [...slots([state], "error"), ...slots([state.metadata], "output")] : []
          await replaceNew("post-tool-use", session, failure, callOf(tool, callID, state.input))
          places.push(...slots([state], "output"))
        }
      }
      await replaceNew("outgoing", session, places)
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      await replaceNew("outgoing", sessionID, system.flatMap((_, index) => slots([system], index)))
      const greeting = greetings.get(rootOf(sessionID))
      if (greeting && system.length > 0) system[system.length - 1] += "\n\n" + greeting
    },
  }
}
