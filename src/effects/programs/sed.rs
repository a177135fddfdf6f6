//! sed, and a reader for its scripts: which files they write, whether they run commands, what they print.

use super::text::{dump_of, reworded, some_lines};
use super::{Args, Program, Run, guarded};
use crate::call::{Doubt, Hole, Query, Reading, Text, Window};
use crate::effects::pattern::{Dialect, bracket_length, translate};

pub const ROWS: &[Program] = &[guarded(
    "sed gsed",
    "-n|--quiet|--silent -e|--expression= -E|-r|--regexp-extended -i|-I|--in-place? -f|--file=!
    -s|--separate -z|--null-data -u|--unbuffered -l|--line-length= -b|--binary -c|--copy --zero-terminated
    --posix --debug --sandbox --follow-symlinks --help|--version",
    sed,
)
.examples(&[
    "sed -n 1,5p a => reads",
    "sed -ni.bak p a => writes a, writes a.bak",
    "sed -i '' s/a/b/ a => writes a",
    "sed 's/a/b/w b' a => writes b",
    "sed '1e date' a => unknown",
])];

fn sed(run: &mut Run, args: &Args) {
    if args.asks_for_help() && !args.has("-i") {
        return;
    }
    // BSD sed takes the backup suffix as a word of its own: `-i ''`.
    let has_empty_suffix = args.has("-i") && args.operands.first().is_some_and(|first| first.is_empty());
    let operands = &args.operands[usize::from(has_empty_suffix)..];
    let (script, files) = match operands.split_first() {
        Some((script, files)) if !args.has_any(&["-e", "-f"]) => (String::from(script.as_str()), files),
        _ => (args.values(&["-e"]).map(|piece| piece.as_str()).collect::<Vec<_>>().join("\n"), operands),
    };
    let script = Text::marked(script);
    let likely = script.likely();
    let commands = run.walker.spend(likely.len() / 8).then(|| read(&likely)).flatten();
    if commands.is_none() || !script.is_known_but_for_numbers() {
        run.doubt(Doubt::Script);
    }
    let mut prints = !args.has("-n") || args.has("-f") || commands.is_none();
    let commands = commands.unwrap_or_default();
    for command in &commands {
        prints |= command.prints;
        if command.runs {
            run.doubt(Doubt::Script);
        }
        if let Some(path) = command.writes {
            prints |= run.open(&Text::marked(path)) == run.output();
        }
    }
    if args.has("-i") {
        // An unknown script may be several words, and the files among them.
        if files.is_empty() && script.is_loose() {
            run.write_anywhere();
        }
        let suffix = args.value(&["-i"]).map_or("", |suffix| suffix);
        files.iter().for_each(|file| edit_in_place(run, file, suffix));
    } else if prints {
        let window = window(&commands, args.has("-n")).unwrap_or_default();
        let dialect = if args.has("-E") { Dialect::Extended } else { Dialect::Basic };
        let query = commands
            .first()
            .filter(|_| args.has("-n"))
            .and_then(|first| first.from.strip_prefix('/')?.strip_suffix('/'));
        let query = query.map(|regex| Query {
            pattern: Text::marked(regex).literal().map(|regex| translate(regex, dialect)),
            ..Query::default()
        });
        dump_of(
            run,
            files,
            Reading { window, query, ..Reading::default() },
            if window == Window::Whole { reworded } else { some_lines },
        );
    }
}

/// Rewrites a file, and keeps the old one under its name and `suffix` if there is one.
pub fn edit_in_place(run: &mut Run, file: &Text, suffix: &str) {
    run.edit(file);
    // A `*` in the suffix stands for the file's name, and may put the backup anywhere.
    if suffix.contains(['*', '/']) {
        run.write_anywhere();
    } else if !suffix.is_empty() {
        run.write(&file.and(suffix));
    }
}

#[derive(Debug, Default)]
struct Command<'a> {
    from: &'a str,
    to: &'a str,
    is_negated: bool,
    letter: char,
    prints: bool,
    runs: bool,
    writes: Option<&'a str>,
}

/// The lines printed by `A,Bp` under `-n` or by `Bq` without it.
fn window(commands: &[Command], is_quiet: bool) -> Option<Window> {
    let mut commands =
        commands.iter().filter(|command| command.letter != '}' && !(is_quiet && command.letter == 'q'));
    let command = commands.next()?;
    let acting =
        if command.letter == '{' { commands.next().filter(|inner| inner.from.is_empty())? } else { command };
    let first: u32 = command.from.parse().ok().filter(|_| commands.next().is_none())?;
    let last = match command.to {
        "" => Some(first),
        "$" => None,
        count if count.starts_with('+') => Some(first.saturating_add(count.parse().ok()?)),
        last => Some(last.parse::<u32>().ok()?.max(first)),
    };
    match (acting.letter, is_quiet, command.is_negated) {
        ('p', true, false) | ('d', false, true) => Some(Window::Lines { first: first.max(1), last }),
        ('q', false, false) => Some(Window::first(first)),
        _ => None,
    }
}

/// The commands of a script in GNU sed's grammar, or `None` if it is not one.
fn read(script: &str) -> Option<Vec<Command<'_>>> {
    let (mut reader, mut commands) = (Reader(script), Vec::new());
    loop {
        reader.take_while(|next| next.is_ascii_whitespace() || next == ';');
        if reader.0.is_empty() {
            return Some(commands);
        }
        commands.push(reader.command()?);
    }
}

struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|next| !wanted(next)).unwrap_or(self.0.len()));
        taken
    }

    fn next(&mut self) -> Option<char> {
        let next = self.0.chars().next()?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }

    fn eat(&mut self, expected: char) -> bool {
        self.take_while(|next| next == ' ' || next == '\t');
        self.0.starts_with(expected) && self.next().is_some()
    }

    fn line(&mut self) -> &'a str {
        self.take_while(|next| next != '\n').trim_start()
    }

    fn command(&mut self) -> Option<Command<'a>> {
        let from = self.address()?;
        let to = if self.eat(',') { self.address()? } else { "" };
        let is_negated = self.eat('!');
        self.eat(' ');
        let mut command = Command { from, to, is_negated, letter: self.next()?, ..Command::default() };
        match command.letter {
            '{' | '}' | 'd' | 'D' | 'g' | 'G' | 'h' | 'H' | 'n' | 'N' | 'x' | 'z' | 'q' | 'Q' => {}
            'p' | 'P' | 'l' | '=' | 'F' => command.prints = true,
            '#' => drop(self.line()),
            ':' | 'b' | 't' | 'T' => {
                self.eat(' ');
                self.take_while(|next| !next.is_ascii_whitespace() && !";}#".contains(next));
            }
            'a' | 'i' | 'c' => {
                command.prints = true;
                self.text();
            }
            'r' | 'R' => command.prints = !self.line().is_empty(),
            'w' | 'W' => command.writes = Some(self.line()),
            'e' => {
                command.runs = true;
                self.line();
            }
            'y' | 's' => {
                let delimiter = self.next()?;
                self.delimited(delimiter, command.letter == 's')?;
                self.delimited(delimiter, false)?;
                let flags = self.take_while(|next| "gpiImMe \t".contains(next) || is_digit(next));
                (command.prints, command.runs) = (flags.contains('p'), flags.contains('e'));
                command.writes = self.eat('w').then(|| self.line());
            }
            _ => return None,
        }
        if matches!(command.letter, 'q' | 'Q' | 'l') {
            self.take_while(|next| next == ' ' || is_digit(next));
        }
        Some(command)
    }

    fn address(&mut self) -> Option<&'a str> {
        self.eat(' ');
        let start = self.0;
        if self.0.starts_with(['/', '\\']) {
            let delimiter =
                self.next().and_then(|first| if first == '\\' { self.next() } else { Some(first) })?;
            self.delimited(delimiter, true)?;
            self.take_while(|next| next == 'I' || next == 'M');
        } else {
            self.take_while(|next| is_digit(next) || "$~+".contains(next));
        }
        Some(&start[..start.len() - self.0.len()])
    }

    /// Passes text up to and past `delimiter`, which does not count inside a regex's brackets.
    fn delimited(&mut self, delimiter: char, is_regex: bool) -> Option<()> {
        if !delimiter.is_ascii() || matches!(delimiter, '\n' | '\\' | '[' | ']') {
            return None;
        }
        loop {
            if is_regex && self.0.starts_with('[') {
                self.0 = &self.0[bracket_length(self.0)?..];
                continue;
            }
            match self.next()? {
                '\\' => drop(self.next()?),
                next if next == delimiter => return Some(()),
                _ => {}
            }
        }
    }

    /// The text of `a`, `i` or `c`: up to a newline that no backslash continues.
    fn text(&mut self) {
        while let Some(next) = self.next().filter(|&next| next != '\n') {
            if next == '\\' {
                self.next();
            }
        }
    }
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit() || character == Hole::Number.mark()
}
