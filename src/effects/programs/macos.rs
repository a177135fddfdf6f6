//! The system tools of macOS.

use super::roles::{changes_elsewhere, only_reads, unknown};
use super::{Args, Program, Run, guarded, is_among, plain, raw, tool};
use crate::call::Text;

pub const ROWS: &[Program] = &[
    tool("launchctl", "; reads: list print print-* version getenv; alters: *")
        .examples(&["launchctl list => reads"]),
    tool("defaults", "-g; reads: read read-type domains find; alters: *")
        .examples(&["defaults read a => reads"]),
    tool("diskutil", "; reads: list info apfs/list; alters: *").examples(&["diskutil list => reads"]),
    tool("csrutil fdesetup", "; reads: status; alters: *").examples(&["csrutil status => reads"]),
    guarded("xcode-select", "-p|--print-path -v -s|--switch=*^ --install|-r|--reset*^", only_reads)
        .examples(&["xcode-select -p => reads"]),
    guarded(
        "xcrun",
        "-f|--find|--show-sdk-path|--show-sdk-version|--show-sdk-platform-path --sdk= -r|--run",
        |run, args| match args.rest {
            _ if args.has("-f") && !args.has("-r") => {}
            command => run.start(command),
        },
    )
    .leading()
    .examples(&[
        "xcrun --show-sdk-path => reads",
        "xcrun simctl list => reads",
        "xcrun rm a => writes a",
    ]),
    tool("simctl", "-j|--json; reads: list listapps; alters: erase delete create")
        .examples(&["simctl erase all => alters"]),
    // With a command it runs that, as one of the machine's architectures.
    raw("arch", |run, args| {
        let is_choice = |word: &&Text| is_among("-arm64 -arm64e -x86_64 -x86_64h -i386 -32 -64 -c", word);
        match &args.all[args.all.iter().take_while(is_choice).count()..] {
            [option, _, command @ ..] if option.starts_with('-') => run.start_tool(command),
            command => run.start(command),
        }
    })
    .examples(&[
        "arch => reads",
        "arch -arm64 rm a => writes a",
        "arch -arch arm64 rm a => writes a, unknown",
    ]),
    plain("mdls", "-p=!", only_reads).examples(&["mdls -name a b => reads", "mdls -plist a b => unknown"]),
    raw("plutil", |run, args| match args.all {
        [verb, files @ ..] if is_among("-p -lint", verb) && files.iter().all(is_operand) => {}
        [verb, .., file] if is_among("-convert -insert -replace -remove -extract", verb) => {
            unknown(run, args);
            let output = args.all.windows(2).find(|pair| pair[0].as_str() == "-o").map(|pair| &pair[1]);
            let prints = output
                .map_or(args.all.iter().any(|word| word.as_str() == "raw"), |path| path.as_str() == "-");
            if !prints {
                run.write(output.unwrap_or(file))
            }
        }
        _ => unknown(run, args),
    })
    .examples(&["plutil -p a => reads", "plutil -convert json a => writes a, unknown"]),
    guarded("codesign", "-d|--display|-v|--verify --verbose? --deep --strict", |run, args| {
        if !args.has("-d") {
            unknown(run, args)
        }
    })
    .examples(&["codesign -dv a => reads", "codesign -s a b => unknown"]),
    guarded("scutil", "--dns|--proxy|--nwi --get= --set=*^", |run, args| {
        if args.options.is_empty() {
            unknown(run, args)
        }
    })
    .examples(&["scutil --dns => reads"]),
    guarded("pkgutil", "--pkgs? --pkg-info|--files|--file-info= --forget=*^", only_reads)
        .examples(&["pkgutil --pkgs => reads"]),
    raw("pmset networksetup", settings).examples(&[
        "pmset -g batt => reads",
        "networksetup -listallhardwareports => reads",
        "networksetup -setairportpower en0 off => alters",
    ]),
];

fn is_operand(word: &Text) -> bool {
    !word.starts_with('-') && !word.may_hide_option()
}

fn settings(run: &mut Run, args: &Args) {
    let asks = |verb: &Text| verb.as_str() == "-g" || verb.starts_with("-get") || verb.starts_with("-list");
    if args.all.split_first().is_some_and(|(verb, rest)| !asks(verb) || !rest.iter().all(is_operand)) {
        changes_elsewhere(run, args)
    }
}
