import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Reply, start } from "./start.ts";

const SOURCES = { startup: "startup", reload: "resume", resume: "resume", new: "clear", fork: "fork" };

export default function (pi: ExtensionAPI): void {
  // Of the user's copy and the project's, the one that loads first does the work.
  const probe = { isTaken: false };
  pi.events.emit("aowlcode-mode", probe);
  if (probe.isTaken) return;
  const release = pi.events.on("aowlcode-mode", (other) => Object.assign(other as object, { isTaken: true }));

  // A subagent is a process of its own, which inherits the session that started it.
  const { AOWLCODE_PI_SESSION: inherited, AOWLCODE_PI_PROCESS: owner } = process.env;
  const parent = owner === String(process.pid) ? undefined : inherited;
  let unsaid: string[] = [];

  const show = (ctx: ExtensionContext, text: string) => (ctx.hasUI ? ctx.ui.notify(text, "info") : console.error(text));

  async function send(ctx: ExtensionContext, event: string, fields: object = {}): Promise<Reply> {
    const own = ctx.sessionManager.getSessionId();
    const reply = await start(event, { session_id: parent ?? own, agent_id: parent && own, cwd: ctx.cwd, ...fields });
    if (reply.systemMessage) show(ctx, reply.systemMessage);
    if (reply.additionalContext) unsaid.push(reply.additionalContext);
    return reply;
  }

  function tell(): void {
    if (unsaid.length) pi.sendMessage({ customType: "aowlcode-mode", content: unsaid.join("\n\n"), display: false });
    unsaid = [];
  }

  /** Whether the hook has answered the prompt itself. */
  async function isAnswered(ctx: ExtensionContext, prompt: string): Promise<boolean> {
    const transcript_path = ctx.sessionManager.getSessionFile();
    const { reason } = await send(ctx, "UserPromptSubmit", { prompt, transcript_path });
    if (reason) show(ctx, reason);
    return reason !== undefined;
  }

  pi.on("session_start", async ({ reason }, ctx) => {
    if (!parent) {
      process.env.AOWLCODE_PI_SESSION = ctx.sessionManager.getSessionId();
      process.env.AOWLCODE_PI_PROCESS = String(process.pid);
    }
    unsaid = [];
    await send(ctx, parent ? "SubagentStart" : "SessionStart", { source: SOURCES[reason] });
  });

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    release();
    if (reason === "new") await send(ctx, "SessionEnd", { reason: "clear" });
  });

  pi.on("session_compact", async (_, ctx) => {
    await send(ctx, parent ? "SubagentStart" : "SessionStart", { source: "compact" });
    tell();
  });

  pi.on("input", async ({ text, source }, ctx) => {
    if (source !== "extension" && (await isAnswered(ctx, text))) return { action: "handled" };
    tell();
    return { action: "continue" };
  });

  pi.registerCommand("aowl-mode", {
    description: "Show or change the aowlcode-mode lock and work mode",
    async handler(words, ctx) {
      const [prompt, before] = [`/aowl-mode ${words}`, unsaid.length];
      if (await isAnswered(ctx, prompt)) return;
      if (unsaid.length === before) return show(ctx, "The hook did not answer; `aowlcode-mode doctor` names the fix.");
      tell();
      pi.sendMessage({ customType: "aowlcode-mode", content: prompt, display: true }, { triggerTurn: true });
      // With no screen, the process ends as soon as this returns.
      if (!ctx.hasUI) await ctx.waitForIdle();
    },
  });

  pi.on("tool_call", async ({ toolName, toolCallId, input }, ctx) => {
    const reply = await send(ctx, "PreToolUse", { tool_name: toolName, tool_use_id: toolCallId, tool_input: input });
    tell();
    const reason = reply.permissionDecisionReason ?? "";
    const isApproved = reply.permissionDecision === "ask" && ctx.hasUI && (await ctx.ui.confirm(toolName, reason));
    return reply.permissionDecision && !isApproved ? { block: true, reason } : undefined;
  });

  pi.on("agent_end", async ({ messages }, ctx) => {
    const last = messages.at(-1);
    if (last?.role !== "assistant" || last.stopReason !== "stop") return;
    const said = last.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    const { reason: content } = await send(ctx, "Stop", { last_assistant_message: said });
    const delivery = { triggerTurn: true, deliverAs: "followUp" } as const;
    if (content) pi.sendMessage({ customType: "aowlcode-mode", content, display: true }, delivery);
  });
}
