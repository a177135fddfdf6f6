import { execFile } from "node:child_process";

const PROGRAM = "aowlcode-mode";
const HOST = "HOST";

/** What the hook says. To pass a call, it says nothing. */
export interface Reply {
  permissionDecision?: "ask" | "deny";
  permissionDecisionReason?: string;
  /** For the model. */
  additionalContext?: string;
  /** The answer to a prompt, or the next prompt at a stop. */
  reason?: string;
  /** For the user. */
  systemMessage?: string;
}

/** Runs the hook. One that is gone, fails or hangs has said nothing. */
export function start(event: string, payload: object, variables: Record<string, string> = {}): Promise<Reply> {
  const options = {
    // Inherited from another agent, it would name that agent's project.
    env: { ...process.env, CLAUDE_PROJECT_DIR: "", ...variables },
    timeout: event === "Stop" ? 600_000 : 10_000,
    windowsHide: true,
  };
  const output = new Promise<string>((resolve) => {
    const hook = execFile(PROGRAM, ["hook", "--host", HOST], options, (_, printed) => resolve(printed));
    hook.stdin?.on("error", () => {}).end(JSON.stringify({ hook_event_name: event, ...payload }));
  });
  return output.then((printed): Reply => JSON.parse(printed)).catch(() => ({}));
}
