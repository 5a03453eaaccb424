//! The `[patterns]` section: templates for pieces of syntax, filled in when first needed.

use super::{Context, Form};
use crate::scan::{Comments, Problem, Scanner, show};
use crate::spec::Fields;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

const MOST_PATTERNS: usize = 254;
/// The most text that filling in an ISA's patterns may make, in bytes.
const MOST_EXPANDED: usize = 16 << 20;
/// What each use counts for on top of its text.
const COST_OF_A_USE: usize = 64;

struct Pattern {
    name: Vec<u8>,
    parameters: Vec<Vec<u8>>,
    /// Without comments.
    body: Vec<u8>,
}

/// A pattern's number and its arguments.
type Call = (usize, Vec<Vec<u8>>);

/// A pattern with its arguments. Equal uses share one, so that a line is matched against it once.
pub struct Use {
    pub id: usize,
    call: Call,
    form: OnceLock<Result<Form, Unusable>>,
}

/// Why a use of a pattern gives no form.
pub(crate) enum Unusable {
    /// Its text has this mistake. The game just goes on to the next form.
    Faulty(String),
    /// The patterns have grown past [`MOST_EXPANDED`].
    TooLarge,
}

#[derive(Default)]
pub(crate) struct Patterns {
    definitions: Vec<Pattern>,
    uses: Mutex<FxHashMap<Call, Arc<Use>>>,
    expanded: AtomicUsize,
}

impl Patterns {
    pub(in crate::spec) fn read(scanner: &mut Scanner) -> Result<Self, Problem> {
        let mut patterns = Self::default();
        scanner.blanks_and_line_ends();
        while !matches!(scanner.peek(), None | Some(b'[')) {
            if patterns.definitions.len() == MOST_PATTERNS {
                let message = format!("an ISA has at most {MOST_PATTERNS} patterns");
                return Err(Problem::new(scanner.next_item(), message));
            }
            patterns.definitions.push(Pattern::read(scanner)?);
        }
        Ok(patterns)
    }

    /// The names of the patterns, with how many arguments each takes.
    pub(in crate::spec) fn signatures(&self) -> impl Iterator<Item = (&[u8], usize)> {
        self.definitions.iter().map(|pattern| (&pattern.name[..], pattern.parameters.len()))
    }

    pub(in crate::spec) fn intern(&self, pattern: usize, arguments: Vec<Vec<u8>>) -> Arc<Use> {
        let mut uses = self.uses.lock().unwrap_or_else(PoisonError::into_inner);
        let id = uses.len();
        let new = |call: &Call| Arc::new(Use { id, call: call.clone(), form: OnceLock::new() });
        uses.entry((pattern, arguments)).or_insert_with_key(new).clone()
    }

    /// The form that a use stands for.
    pub fn form<'a>(&self, used: &'a Use, fields: &Fields) -> &'a Result<Form, Unusable> {
        used.form.get_or_init(|| {
            let (number, arguments) = &used.call;
            let pattern = &self.definitions[*number];
            let room = MOST_EXPANDED.saturating_sub(self.expanded.load(Ordering::Relaxed));
            let text = pattern.fill_in(arguments, room).ok_or(Unusable::TooLarge)?;
            self.expanded.fetch_add(text.len() + COST_OF_A_USE, Ordering::Relaxed);
            let context = Context { fields, patterns: self, inside_pattern: Some(*number) };
            Form::read_pattern(&mut Scanner::new(&text, Comments::standard()), &context).map_err(
                |problem| {
                    let name = show(&pattern.name);
                    Unusable::Faulty(format!("the pattern `{name}` is faulty: {}", problem.message))
                },
            )
        })
    }
}

impl Pattern {
    fn read(scanner: &mut Scanner) -> Result<Self, Problem> {
        if !scanner.eat("pattern") {
            return Err(scanner.expected("`pattern`"));
        }
        scanner.blanks();
        let name = scanner.name().ok_or_else(|| scanner.expected("the pattern's name"))?.to_vec();
        scanner.blanks();

        let parameters = parameters(scanner)?;
        scanner.expect_line_end()?;

        let mut body = Vec::new();
        while !scanner.at_end() {
            if scanner.comment().is_some() {
                continue;
            }
            body.extend(scanner.peek());
            scanner.at += 1;
            let rest = scanner.rest();
            if body.ends_with(b"\n") && (rest.starts_with(b"pattern") || rest.starts_with(b"[")) {
                break;
            }
        }
        Ok(Self { name, parameters, body })
    }

    /// The body with each `{parameter}` replaced, or `None` if that takes `room` bytes or more.
    fn fill_in(&self, arguments: &[Vec<u8>], room: usize) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        let mut body = Scanner::new(&self.body, Comments::standard());
        while !body.at_end() && text.len() < room {
            text.extend(body.take_while(|byte| byte != b'{'));
            if body.eat("{") {
                let mut after = body;
                let name = after.name().filter(|_| after.eat("}"));
                match self.parameters.iter().position(|parameter| Some(&parameter[..]) == name) {
                    Some(parameter) => {
                        text.extend(&arguments[parameter]);
                        body = after;
                    }
                    None => text.push(b'{'),
                }
            }
        }
        (text.len() < room).then_some(text)
    }
}

/// Reads `(name, name)`, in which a blank may only come before a name.
fn parameters(scanner: &mut Scanner) -> Result<Vec<Vec<u8>>, Problem> {
    let mut names = Vec::new();
    scanner.expect("(")?;
    while !scanner.eat(")") {
        if !names.is_empty() && !scanner.eat(",") {
            return Err(scanner.expected("`,` or `)`"));
        }
        scanner.blanks();
        names.push(scanner.name().ok_or_else(|| scanner.expected("a parameter's name"))?.to_vec());
    }
    Ok(names)
}
