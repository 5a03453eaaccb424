//! The libraries' messages, for a player who has no command line.

/// How the advice on a `spec.isa` in an older game's syntax begins.
pub const UPGRADE: &str = "`assembler upgrade";

/// What takes the place of a clause that has one of these. Any other that names an option or a
/// command is left out.
const ADVICE: [(&str, &str); 8] = [
    (UPGRADE, "the button gives the whole file in today's syntax, to put in its place"),
    ("`simulator draw`", "\"Scores and slowest path\" shows the slowest path"),
    ("`--input", "on \"My program\", type the values for `in` or drop a `.in` file"),
    ("`--isa", "for another instruction set, drop its `spec.isa` on this page"),
    ("`--circuit", "\"My CPU\" runs the CPU that you built, with the program in its save"),
    ("`--level", "say what it should be, under \"Judge it as\""),
    ("`--map` before", "to make a maze of it, drop it by itself"),
    ("`--define`", "the manifest or an asset gives this name too"),
];

/// `text`, with the page's own ways in place of options and commands. It may be empty.
pub fn for_page(text: &str) -> String {
    if !names_a_command(text) {
        return text.to_owned();
    }
    Vec::from_iter(text.lines().map(line)).join("\n")
}

fn line(text: &str) -> String {
    let (words, stop) = text.strip_suffix('.').map_or((text, ""), |words| (words, "."));
    let sentences = words.split(". ").map(sentence).filter(|it| !it.is_empty());
    let words = Vec::from_iter(sentences).join(". ");
    if words.is_empty() { words } else { words + stop }
}

fn sentence(text: &str) -> String {
    let mut words = Vec::from_iter(text.split("; ").filter_map(clause)).join("; ");
    if text.starts_with(char::is_uppercase)
        && let Some(first) = words.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
    words
}

fn clause(text: &str) -> Option<String> {
    if !names_a_command(text) {
        return Some(text.to_owned());
    }
    if let Some((before, rest)) = text.split_once(" (`")
        && let Some((_, after)) = rest.split_once(')')
        && !names_a_command(before)
    {
        return clause(&format!("{before}{after}"));
    }
    if text.contains("build it with") {
        let text = text.replace("no `--variant`", "the standard variant");
        return Some(text.replace("`--variant ", "the variant `"));
    }
    ADVICE.iter().find(|(sign, _)| text.contains(sign)).map(|&(_, advice)| advice.to_owned())
}

fn names_a_command(text: &str) -> bool {
    let is_option = |rest: &str| rest.starts_with(|it: char| it.is_ascii_lowercase());
    text.split("`--").skip(1).any(is_option)
        || ["`-D ", "`assembler ", "`simulator "].iter().any(|start| text.contains(start))
}
