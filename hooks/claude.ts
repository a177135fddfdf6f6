// Shows the answer to /aowl-mode as a command's output. Without this module the hook still answers, but
// Claude Code heads that "blocked by hook".

const PROGRAM = "aowlcode-mode";

interface Command {
  args: string;
  origin: { kind: string };
}

interface Output {
  text?: string;
  isTextDisplayOnly?: true;
}

/** The parts of the client's interface that are used here. */
interface Client {
  session: { id(): Promise<string>; cwd(): Promise<string>; info(): Promise<{ transcriptPath: string }> };
  process: {
    hookEnv(): Promise<Record<string, string>>;
    run(words: string[], options: { stdin: string; env: Record<string, string> }): Promise<{ stdout: string }>;
  };
}

type Handler = ($: Client, command: Command, next: (command: Command) => Promise<Output>) => Promise<Output>;
type On = (event: "command.run", matcher: { command: RegExp }, handler: Handler) => void;

export const register = (on: On): void => {
  on("command.run", { command: /(^|:)aowl-mode$/ }, async ($, command, next) => {
    if (!["composer", "sdk", "bridge"].includes(command.origin.kind)) return next(command);
    const stdin = JSON.stringify({
      hook_event_name: "Command",
      session_id: await $.session.id(),
      cwd: await $.session.cwd(),
      transcript_path: (await $.session.info()).transcriptPath,
      command_args: command.args,
    });
    const text = await $.process
      .run([PROGRAM, "hook"], { stdin, env: await $.process.hookEnv() })
      .then(({ stdout }): string | undefined => JSON.parse(stdout).reason)
      .catch(() => undefined);
    // Words that bring a model turn go on to the prompt's hooks.
    return text ? { text, isTextDisplayOnly: true } : next(command);
  });
};
