// Written by ov. Claude Code's command hooks see only prompts and successful tool calls;
// this module carries every other text to ov before the model gets it. It judges nothing.

const COMMAND = ["ov","hook","claude-code","outgoing","--block-at","high"]
// Twice ov's own deadline.
const TIMEOUT_MS = 10_000
const MARKER = /\[REDACTED by ov: /
const REMINDER = "<system-reminder>"
const REMINDER_TAGS = /<\/?system-reminder>/g
// The client's own words. They are checked with the next request, which spares a start of ov for each.
const STOCK_ATTACHMENT = /_reminder$|^(date|model|environment|auto_mode|agent_listing_delta|remote_session_change)$/
// The keys whose strings give a request its shape, or name something.
const NOT_TEXT = new Set(["type", "role", "id", "tool_use_id", "name", "tool_name", "model", "media_type", "ttl"])
// The members of a request that are for the API, and not the model.
const NOT_SHOWN = new Set(["metadata", "mcp_servers"])
// The client moves its cache marks among a request's last messages.
const UNSETTLED_MESSAGES = 4
const MAX_THREADS = 16
const MAX_RECENT_ROWS = 32

// What is sent for each text that has been judged. It never changes, so the prompt cache holds.
const judged = new Map()
// The texts of the latest rows, which the client may join into one message.
let recentRows = []
// Each conversation's latest request: the raw JSON around its last messages, and what is sent for that.
let threads = []
// The calls whose results need no second look, and how much has been read of the hook's list of them.
const passed = new Set()
let receipts = { path: "", offset: 0 }
// The calls whose results may yet come as errors.
const calls = new Map()
// An organisation's guard keeps requests, attachments and the classic events from a user's module.
let seesRequests = false

export function register(on) {
  on("classic.SessionStart", async ($, e, next) => {
    seesRequests = true
    await announce($, e.session_id)
    return next(e)
  })
  on("session.start", async ($, e, next) => {
    if (!seesRequests) await announce($, await $.session.id())
    if (!seesRequests) {
      on("tool.call", rememberCall)
      on("session.append", { door: "tool-result" }, cleanRow).catch(withholdRow)
    }
    if (await $.env.get("OV_DOCTOR")) {
      await $.ui.log(`ov-doctor: ${await judge($, ["canary"], {}).then(reach, causeOf)}`)
    }
    return next(e)
  })
  on("classic.PostToolUseFailure", ($, e, next) => {
    calls.set(e.tool_use_id, { tool_name: e.tool_name, tool_input: e.tool_input, cwd: e.cwd })
    return next(e)
  })

  // The client tests literal matchers itself, so no row of a successful call pays for the trip to this module.
  const doors = ["prompt", "command", "tool-message", "delivery", "attachment", "note", "compaction"]
  const failure = { content: { is_error: true } }
  const context = { name: "hook_additional_context" }
  on("session.append", { door: doors }, cleanRow).catch(withholdRow)
  on("session.append", { door: "tool-result", message: failure }, cleanRow).catch(withholdRow)
  on("session.append", { door: "hook-context", message: context }, cleanRow).catch(withholdRow)
  on("http.fetch", cleanRequest).catch(refuseRequest)

  on("tool.call", { tool: "Edit", old_string: MARKER }, restore)
  on("tool.call", { tool: "Edit", new_string: MARKER }, restore)
  on("tool.call", { tool: "Write", content: MARKER }, restore)
  on("tool.call", { tool: "NotebookEdit", new_source: MARKER }, restore)
}

function reach() {
  return seesRequests ? "requests" : "results"
}

// announce has ov note this module's reach, so that the command hooks know what they need not stand in for.
// A variable would say the same, but setting one makes the client 2 ms slower at every call.
function announce($, session_id) {
  return ask($, { session_id, tool_response: [] }).catch(() => {})
}

// ask runs ov. Its errors are for the user, and quote nothing that ov was sent or printed.
async function ask($, question) {
  const [session_id, root] = await Promise.all([$.session.id(), $.session.root()])
  const stdin = JSON.stringify({ session_id, reach: reach(), ...question })
  let answer
  try {
    const run = await $.process.run(COMMAND, { stdin, env: { CLAUDE_PROJECT_DIR: root }, timeoutMs: TIMEOUT_MS })
    answer = run.exitCode === 0 && JSON.parse(run.stdout)
  } catch {
    answer = undefined
  }
  if (typeof answer?.receipts !== "string") {
    throw new Error(
      `${COMMAND[0]} is missing, broken or too slow. Install it again, then run \`ov doctor\`. ` +
        `To go on without it, disable or remove the plugin in ${$.plugin.root}.`,
    )
  }
  if (answer.receipts !== receipts.path) receipts = { path: answer.receipts, offset: 0 }
  return answer
}

// judge returns what is to be sent for each text.
async function judge($, texts, origin) {
  if (texts.length === 0) return []
  const { refusal, spans } = await ask($, { ...origin, tool_response: texts })
  if (refusal) throw new Error(refusal)
  return texts.map((text, i) => splice(text, spans?.[i] ?? []))
}

function splice(text, spans) {
  let edited = ""
  let at = 0
  for (const span of spans) {
    edited += text.slice(at, span.start) + span.with
    at = span.end
  }
  return edited + text.slice(at)
}

// slotsIn lists the places in a JSON value that hold text for the model, apart from its own words.
function slotsIn(holder, slots = [], call = undefined) {
  if (holder.role === "assistant" || holder.type === "base64") return slots
  if (holder.type === "tool_result") call = holder.tool_use_id
  for (const key of Object.keys(holder)) {
    const value = holder[key]
    if (typeof value === "string") {
      if (value !== "" && !NOT_TEXT.has(key)) slots.push({ holder, key, call, kept: "", text: value })
    } else if (value !== null && typeof value === "object" && !(holder.messages && NOT_SHOWN.has(key))) {
      slotsIn(value, slots, call)
    }
  }
  return slots
}

// unpassed leaves out the results that have been judged, but for a reminder that the client has folded into one.
async function unpassed($, slots) {
  if (slots.some(slot => slot.call && !passed.has(slot.call))) await readReceipts($)
  for (const { call, text } of slots) {
    if (passed.has(`${call} if marked`) && MARKER.test(text.split(REMINDER, 1)[0])) passed.add(call)
  }
  return slots.filter(slot => {
    if (!passed.has(slot.call)) return true
    const at = slot.text.indexOf(REMINDER)
    if (at < 0) return false
    slot.kept = slot.text.slice(0, at)
    slot.text = slot.text.slice(at)
    return true
  })
}

async function readReceipts($) {
  const list = receipts
  const offset = list.offset
  const added = list.path ? await $.fs.read(list.path, { offset }).catch(() => "") : ""
  const whole = added.slice(0, added.lastIndexOf("\n") + 1)
  for (const call of whole.split("\n")) passed.add(call)
  list.offset = offset + whole.length
}

function rememberCall($, e, next) {
  const { tool, tool_use_id, agentId, ...tool_input } = e
  if (!seesRequests) calls.set(tool_use_id, { tool_name: tool, tool_input })
  return next(e)
}

// cleanRow redacts a row before it is stored, where ov can be told what it comes from.
async function cleanRow($, e, next) {
  const { message } = e
  if (message.role !== "user" || STOCK_ATTACHMENT.test(message.name ?? "")) return next(e)
  const content = JSON.parse(JSON.stringify(message.content))
  const found = slotsIn(content)
  const call = found[0]?.call
  const origin = { attachment: message.name, agent_id: e.agentId, tool_use_id: call, ...calls.get(call) }
  calls.delete(call)

  const slots = await unpassed($, found)
  const sent = await judge($, slots.map(slot => slot.text), origin)
  if (call) passed.add(call)
  else recentRows = [...recentRows, ...sent.map(withoutTags)].slice(-MAX_RECENT_ROWS)
  if (!fill(slots, (_, i) => sent[i])) return next(e)
  return next({ ...e, message: { ...message, content } })
}

// withholdRow leaves a row whole where the check on requests will hold it back until ov works again.
function withholdRow($, e, next) {
  if (next.called || seesRequests || onlyMonitors()) return next(e)
  const content = JSON.parse(JSON.stringify(e.message.content))
  fill(slotsIn(content), () => `[Withheld] ov could not check this text. Tell the user: ${causeOf(next.error)}`)
  return next({ ...e, message: { ...e.message, content } })
}

// fill writes a text to each slot, and reports whether any is new.
function fill(slots, textFor) {
  let changed = false
  slots.forEach((slot, i) => {
    const text = textFor(slot, i)
    changed ||= text !== slot.text
    if (text !== slot.text) slot.holder[slot.key] = slot.kept + text
  })
  return changed
}

function withoutTags(text) {
  return text.replace(REMINDER_TAGS, "").trim()
}

function isMadeOfRows(text) {
  const longestFirst = recentRows.toSorted((a, b) => b.length - a.length)
  return withoutTags(longestFirst.reduce((rest, row) => rest.replace(row, ""), text)) === ""
}

// cleanRequest is the last gate, and the only one for side requests, tool descriptions and resumed history.
async function cleanRequest($, e, next) {
  const body = e.init?.body
  const request = next.origin.plugin === "engine" && typeof body === "string" ? takeApart(body) : undefined
  if (!request) return next(e)
  seesRequests = true

  const { messages, frame } = request
  const settled = Math.max(0, messages.length - UNSETTLED_MESSAGES)
  const before = frame ? around(frame) : request.thread
  const rawSettled = listed(messages.slice(0, settled))

  const slots = await unpassed($, slotsIn(frame ?? messages))
  const unknown = [...new Set(slots.map(slot => slot.text))].filter(text => !judged.has(text))
  const fresh = unknown.filter(text => !isMadeOfRows(text))
  const sent = await judge($, fresh, {})
  if (isSigned(e) && sent.some((text, i) => text !== fresh[i])) {
    return {
      deny:
        "ov held back this request: it has a credential in it, and is signed, so it cannot be redacted. " +
        "Start again with /clear; or if `ov log` shows no real credential, run `ov allow` with its ID.",
    }
  }
  fresh.forEach((text, i) => judged.has(text) || judged.set(text, sent[i]))
  for (const text of unknown) if (!judged.has(text)) judged.set(text, text)
  const edited = fill(slots, slot => judged.get(slot.text)) || request.thread?.edited === true

  const after = frame ? around(frame) : request.thread.sent
  const head = after.head + listed(messages.slice(0, settled))
  // A body that is not spelled as JSON.stringify spells it is read whole each time.
  const isExact = body.startsWith(before.head) && body.startsWith(rawSettled, before.head.length)
  if (isExact) {
    const rawHead = body.slice(0, before.head.length + rawSettled.length)
    const thread = { head: rawHead, tail: before.tail, edited, sent: { head, tail: after.tail } }
    threads = [thread, ...threads.filter(other => other !== request.thread)].slice(0, MAX_THREADS)
  }
  if (!edited) return next(e)
  const rest = JSON.stringify(messages.slice(settled)).slice(1, -1)
  return next({ ...e, init: { ...e.init, body: head + rest + after.tail } })
}

// takeApart returns a request's messages with either its frame, which is all else in it, or the thread
// that it continues. Only the last messages of a thread are read, so the cost does not grow with it.
function takeApart(body) {
  const thread = threads.find(({ head, tail }) => body.endsWith(tail) && body.startsWith(head))
  const messages = thread && parse(`[${body.slice(thread.head.length, -thread.tail.length)}]`)
  if (messages) return { thread, messages }
  const frame = parse(body)
  return Array.isArray(frame?.messages) ? { frame, messages: frame.messages } : undefined
}

function parse(json) {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}

// around returns the JSON before and after a request's messages.
function around(frame) {
  const members = Object.entries(frame).map(([key, value]) =>
    key === "messages" ? undefined : `${JSON.stringify(key)}:${JSON.stringify(value)}`,
  )
  const at = members.indexOf(undefined)
  return {
    head: `{${[...members.slice(0, at), '"messages":['].join(",")}`,
    tail: `${["]", ...members.slice(at + 1)].join(",")}}`,
  }
}

function listed(messages) {
  return messages.map(message => `${JSON.stringify(message)},`).join("")
}

function isSigned(e) {
  return Object.keys(e.init.headers ?? {}).some(name => name.toLowerCase() === "x-amz-date")
}

function refuseRequest($, e, next) {
  if (next.called || onlyMonitors()) return next(e)
  return { deny: `ov held back this request, since it could not check it: ${causeOf(next.error)}` }
}

function onlyMonitors() {
  return COMMAND.includes("--monitor")
}

function causeOf(error) {
  return error?.message ?? "the check took too long. Try again, or run `ov doctor`."
}

// restore puts the real values behind a call's markers before the client validates it.
// If it fails the call goes on, and the command hook keeps a marker from the disk.
async function restore($, e, next) {
  const { tool, tool_use_id, agentId, ...tool_input } = e
  const { refusal, input } = await ask($, { tool_name: tool, tool_input, tool_use_id, agent_id: agentId })
  if (refusal) return { deny: refusal }
  const outcome = await next({ ...e, ...input })
  if (!input || !outcome.isError) return outcome
  // An error may quote the arguments, and a value may not look like a credential there.
  const restored = Object.keys(input).filter(key => input[key] !== tool_input[key] && typeof input[key] === "string")
  return { deny: restored.reduce((text, key) => text.replaceAll(input[key], () => tool_input[key]), outcome.text ?? "") }
}
