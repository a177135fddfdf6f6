//! What each built-in work mode asks of the agent.

/// The prompt of a built-in mode. `build` has none.
pub fn built_in_prompt(mode: &str) -> &'static str {
    match mode {
        "ask" => {
            "Answer the user's questions about the code, citing paths and line numbers. If the user wants \
             an edit, describe it and mention `/aowl-mode build`."
        }
        "plan" => {
            "Explore before you design. Ask at most three questions, and only ones that block the design. \
             Then write the plan to {{PLAN_PATH}} under the headings Goal, Files, Tests and Verification, \
             and stop. The user accepts it with `/aowl-mode approve`."
        }
        "debug" => {
            "Reproduce the fault, trace it, and name its root cause in one sentence. Describe the fix \
             without making it."
        }
        "prepare" => {
            "Turn the plan in {{PLAN_PATH}} into a checklist of small steps, each with its check, and add \
             it to that file. Get the environment ready: dependencies, a branch, a passing baseline. Don't \
             start on the steps."
        }
        "execute" => {
            "Work through the checklist in {{PLAN_PATH}}. Make one change, verify it, tick it off, then \
             take the next."
        }
        "assess" => {
            "Run the tests and linters, and judge the work against the plan in {{PLAN_PATH}}, item by \
             item. Report what is met, what is not, and the evidence. Fix nothing."
        }
        _ => "",
    }
}
