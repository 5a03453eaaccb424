//! The names of one form's operands.

use crate::scan::{Problem, Scanner, show};
use symphony_files::diagnostic::closest;

/// The most operands of one form, virtual ones included.
const MOST_OPERANDS: usize = 255;

/// The operands and virtual operands declared so far. A name's position is that of its value.
#[derive(Default)]
pub(super) struct Names(pub Vec<String>);

impl Names {
    /// Reads a new `%name`.
    pub fn declare(&mut self, scanner: &mut Scanner) -> Result<String, Problem> {
        let start = scanner.at;
        let name = percent_name(scanner)?;
        if self.0.contains(&name) {
            return Err(Problem::new(
                start..scanner.at,
                format!("this form already has a `%{name}`"),
            )
            .help("give each operand its own name"));
        }
        if self.0.len() == MOST_OPERANDS {
            return Err(Problem::new(start..scanner.at, "this form has too many operands")
                .help(format!("the limit is {MOST_OPERANDS}, virtual ones included")));
        }
        self.0.push(name.clone());
        Ok(name)
    }

    /// Reads a `%name` that is already declared.
    pub fn refer(&self, scanner: &mut Scanner) -> Result<usize, Problem> {
        let start = scanner.at;
        let name = percent_name(scanner)?;
        self.0.iter().position(|known| *known == name).ok_or_else(|| {
            let problem = Problem::new(start..scanner.at, format!("this form has no `%{name}`"));
            match closest(&name, self.0.iter().map(String::as_str)) {
                Some(similar) => problem.did_you_mean(&format!("%{similar}")),
                None => problem.label("not declared above"),
            }
        })
    }
}

pub(super) fn percent_name(scanner: &mut Scanner) -> Result<String, Problem> {
    scanner.expect("%")?;
    Ok(show(scanner.name().ok_or_else(|| scanner.expected("an operand's name"))?).into())
}
