import type { Plugin } from "@opencode-ai/plugin";
import { type Reply, start } from "./start.ts";

interface Session {
  /** The user's session, of which this may be a subagent. */
  root: string;
  agent?: string;
  hasStarted?: boolean;
  isBusy?: boolean;
  /** Whether the turn of a prompt that the hook has answered itself is yet to end. */
  isEnding?: boolean;
  /** Context for the model, which goes with the next prompt or result. */
  unsaid: string[];
}

/** The client sends these, although its published types lack them. */
type WithRules = { parentID?: string; permission?: unknown[] } | undefined;

const TAKEN = Symbol.for("aowlcode-mode");
const IS_HEADLESS = process.argv.includes("run");

export const AowlcodeMode: Plugin = async (host) => {
  // Of the user's copy and the project's, the one that loads first does the work.
  if (TAKEN in host) return {};
  Object.assign(host, { [TAKEN]: true });

  const { client, directory, worktree } = host;
  const sessions = new Map<string, Session>();
  const rules = new Map<string, string>();
  const commands = new Set<string>();
  const nothing = () => undefined;
  const facts = async (id: string) => (await client.session.get({ path: { id } }).catch(nothing))?.data as WithRules;

  async function session(id: string): Promise<Session> {
    const parent = sessions.has(id) ? undefined : (await facts(id))?.parentID;
    const found = sessions.get(id) ?? { root: parent ? (await session(parent)).root : id, unsaid: [] };
    sessions.set(id, found);
    return found;
  }

  /** The session's permission rules as the client has resolved them, for the hook and the built-in commands. */
  async function variables(id: string): Promise<Record<string, string>> {
    const { root, agent } = await session(id);
    if (!rules.has(id)) {
      const own = (await client.app.agents().catch(nothing))?.data?.find(({ name }) => name === agent)?.permission;
      const all = Array.isArray(own) ? [...own, ...((await facts(id))?.permission ?? [])] : null;
      rules.set(id, JSON.stringify({ root: worktree, rules: all }));
    }
    return { AOWLCODE_OPENCODE_SESSION: root, AOWLCODE_OPENCODE_RULES: rules.get(id) ?? "" };
  }

  async function show(message: string): Promise<void> {
    if (IS_HEADLESS) console.error(message);
    else await client.tui.showToast({ body: { message, variant: "info", duration: 10_000 } }).catch(nothing);
  }

  async function send(id: string, event: string, fields: object = {}): Promise<Reply> {
    const { root, unsaid } = await session(id);
    const payload = { session_id: root, agent_id: root === id ? undefined : id, cwd: directory, ...fields };
    const reply = await start(event, payload, await variables(id));
    if (reply.systemMessage) await show(reply.systemMessage);
    if (reply.additionalContext) unsaid.push(reply.additionalContext);
    return reply;
  }

  /** With no screen, the client ends with its first stop, so nothing could follow. */
  async function stop(id: string): Promise<void> {
    if (IS_HEADLESS) return;
    const last = (await client.session.messages({ path: { id }, query: { limit: 1 } })).data?.at(-1);
    if (last?.info.role !== "assistant" || last.info.error) return;
    const said = last.parts.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    const { reason: text } = await send(id, "Stop", { last_assistant_message: said });
    const { providerID, modelID, mode: agent } = last.info;
    if (!text) return;
    const parts = [{ type: "text" as const, text, synthetic: true }];
    await client.session.promptAsync({ path: { id }, body: { agent, model: { providerID, modelID }, parts } });
  }

  return {
    async config(config) {
      const description = "Show or change the aowlcode-mode lock and work mode";
      config.command = { "aowl-mode": { description, template: "/aowl-mode $ARGUMENTS" }, ...config.command };
    },

    async "chat.message"({ sessionID: id }, { message, parts }) {
      const own = await session(id);
      // A prompt that joined the turn of an answered one would be ended with it.
      for (let waits = 0; own.isEnding && waits < 600; waits++) await new Promise((go) => setTimeout(go, 50));
      own.agent = message.agent;
      rules.delete(id);
      const typed = parts.flatMap((part) => (part.type === "text" && !part.synthetic && !part.ignored ? part : []));
      if (!own.hasStarted) {
        own.hasStarted = true;
        await send(id, own.root === id ? "SessionStart" : "SubagentStart");
      }
      if (!typed.length) return;
      const { reason } = await send(id, "UserPromptSubmit", { prompt: typed.map(({ text }) => text).join("\n") });
      const place = { id: `${parts.at(-1)?.id}0`, sessionID: id, messageID: message.id, type: "text" as const };
      if (reason) {
        // The user sees an ignored part, and the model never does.
        for (const part of typed) part.ignored = true;
        parts.push({ ...place, text: `\n${reason}`, ignored: true });
        own.isEnding = !own.isBusy;
        if (own.isEnding) commands.add(message.id);
        if (IS_HEADLESS) console.error(reason);
      } else if (own.unsaid.length) {
        parts.push({ ...place, text: own.unsaid.splice(0).join("\n\n"), synthetic: true });
      }
    },

    // Every prompt starts a turn, so the turn of one that has its answer is ended before its request.
    async "chat.params"({ sessionID: id, agent, message }) {
      if (!commands.has(message.id)) return;
      if (agent !== message.agent) throw new Error("A command gets no title.");
      await client.session.abort({ path: { id } });
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const reply = await send(sessionID, "PreToolUse", { tool_name: tool, tool_use_id: callID, tool_input: args });
      if (reply.permissionDecision) throw new Error(reply.permissionDecisionReason);
    },

    async "tool.execute.after"({ sessionID }, result) {
      const { unsaid } = await session(sessionID);
      if (typeof result?.output === "string") result.output = [result.output, ...unsaid.splice(0)].join("\n\n");
    },

    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) Object.assign(env, await variables(sessionID));
    },

    async event({ event }) {
      if (event.type === "session.status") {
        const own = sessions.get(event.properties.sessionID);
        if (own) own.isBusy = event.properties.status.type !== "idle";
        if (own && !own.isBusy) own.isEnding = false;
      }
      if (event.type === "session.compacted") await send(event.properties.sessionID, "PreCompact");
      if (event.type === "session.idle") await stop(event.properties.sessionID);
    },
  };
};
