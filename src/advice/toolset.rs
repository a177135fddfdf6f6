//! Toolsets are data: each row is a question and a call template (see [`super::template`]).

use super::question::Question::{self, *};
use super::{Adviser, template};
use crate::call::{Action, Call};

const AOWLCODE: &[(Question, &str)] = &[
    (Text, "search(pattern={pattern}<, root={folder}><, glob={glob}><, fixed={fixed}>)"),
    (Files, "search(pattern={pattern}, files=true<, root={folder}>)"),
    (Symbol, "symbols(name={name})"),
    (Uses, "defs_uses(file={file}, line={line}, col={column})"),
    (Body, "decl_of(symbol={name})"),
    (Outline, "outline(file={file})"),
    (Api, "api(module={file})"),
    (NifOutline, "nif_outline(nif_file={file})"),
    (NifQuery, "nif_query(nif_file={file}, needle={name})"),
    (NifRender, "nif_render(nif_file={file}, needle={name})"),
    (NifDiff, "nif_diff(file_a={file}, file_b={file})"),
    (Phases, "phase_report(file={file})"),
    (Check, "compile(file={file}<, extra_args={options}>)"),
    (Build, "build(file={file}<, run={run}><, release={release}><, extra_args={options}>)"),
    (Failure, "explain_failure(file={file})"),
    (Shrink, "shrink(file={file})"),
    (Debug, "debug_session()"),
    (Changes, "changes()"),
    (Run, "run(command={command})"),
];

const BUILT_IN: &[(Question, &str)] = &[
    (
        Text,
        "{self} search< -i{ignore_case}>< -F{fixed}>< -w{word}>< -v{invert}>< -C {context}>< -g {glob}>< --{dashes}> {pattern}< {paths}>",
    ),
    (Files, "{self} search --files< --{dashes}> {pattern}< {paths}>"),
    (Symbol, "{self} symbols {name}< {paths}>< --uses{uses}>"),
    (Uses, "{self} symbols {name} --uses"),
    (Body, "{self} show {name}< {paths}>"),
    (Outline, "{self} outline {files}"),
    (Window, "{self} show {file}:{first}-{last}"),
    (Api, "{self} outline {file} --public"),
    (NifOutline, "{self} outline {files}"),
    (NifQuery, "{self} show {name} {file}"),
    (Check, "<cd {cwd} && >{self} compile -- {command}"),
    (Build, "<cd {cwd} && >{self} compile -- {command}"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Toolset {
    #[default]
    Aowlcode,
    BuiltIn,
    Custom {
        name: String,
        rows: Vec<(Question, String)>,
    },
}

impl Toolset {
    pub fn shipped(name: &str) -> Option<Self> {
        [Self::Aowlcode, Self::BuiltIn].into_iter().find(|toolset| toolset.name() == name)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Aowlcode => "aowlcode",
            Self::BuiltIn => "builtin",
            Self::Custom { name, .. } => name,
        }
    }

    fn own_row(&self, question: Question) -> Option<&str> {
        match self {
            Self::Aowlcode => row_in(AOWLCODE, question),
            Self::BuiltIn => None,
            Self::Custom { rows, .. } => row_in(rows, question),
        }
    }

    /// How Claude Code names this toolset's MCP tools.
    pub fn tool_prefix(&self) -> String {
        match self {
            Self::Aowlcode => "mcp__plugin_aowlcode_nimlang__".to_owned(),
            other => format!("mcp__{}__", other.name()),
        }
    }
}

fn row_in<T: AsRef<str>>(rows: &[(Question, T)], question: Question) -> Option<&str> {
    rows.iter().find(|row| row.0 == question).map(|row| row.1.as_ref())
}

/// Who answers a question.
#[derive(Clone, Copy, PartialEq)]
pub enum Answerer {
    Server,
    Host,
    Shell,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub template: &'a str,
    pub answerer: Answerer,
}

impl Row<'_> {
    pub fn tool(&self) -> &str {
        self.template.split('(').next().unwrap_or("")
    }
}

impl Adviser<'_> {
    /// The toolset's row, else the host's windowed read, else the built-in command; each only if the
    /// work mode passes it.
    pub fn row(&self, question: Question) -> Option<Row<'_>> {
        let own = self.toolset.own_row(question).map(|template| Row {
            template,
            answerer: if template::is_call(template) { Answerer::Server } else { Answerer::Shell },
        });
        let hosts = self
            .window
            .filter(|_| question == Window)
            .map(|(_, template)| Row { template, answerer: Answerer::Host });
        own.into_iter().chain(hosts).find(|row| self.is_usable(row)).or_else(|| self.built_in_row(question))
    }

    pub fn built_in_row(&self, question: Question) -> Option<Row<'_>> {
        let row = Row { template: row_in(BUILT_IN, question)?, answerer: Answerer::Shell };
        let is_usable = match question {
            Check | Build => self.is_usable(&row),
            _ => *self.passes_own_reads.get_or_init(|| self.is_usable(&row)),
        };
        is_usable.then_some(row)
    }

    fn is_usable(&self, row: &Row) -> bool {
        let Some(passes) = self.passes else { return true };
        let name = row.tool().to_owned();
        passes(&match row.answerer {
            Answerer::Shell => Call::shell(self.shell_tool, template::blank(row.template, crate::NAME)),
            Answerer::Host => Call {
                tool: name,
                aliases: &["read"],
                action: Action::Read { path: String::new(), windowed: true, first: 1 },
            },
            Answerer::Server => Call {
                tool: self.toolset.tool_prefix() + &name,
                aliases: &[],
                action: Action::Mcp { name, command: None },
            },
        })
    }

    /// One line for each of `questions` that something answers, with the calls left blank.
    pub fn table(&self, questions: impl Iterator<Item = Question>) -> Vec<String> {
        let mut lines: Vec<(&str, String)> = Vec::new();
        for (question, row) in questions.filter_map(|question| Some((question, self.row(question)?))) {
            let call = template::blank(row.template, crate::NAME);
            match lines.last_mut() {
                Some((wording, calls)) if *wording == question.wording() => {
                    if *calls != call {
                        calls.extend([if question == Window { ", then " } else { ", " }, &call]);
                    }
                }
                _ => lines.push((question.wording(), call)),
            }
        }
        lines.iter().map(|(wording, calls)| ["- ", wording, ": ", calls, "\n"].concat()).collect()
    }
}
