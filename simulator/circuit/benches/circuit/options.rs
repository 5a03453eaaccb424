//! What the command line asks for.

use symphony_circuit::engine::Engine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contender {
    C,
    Verilator,
    Engine(Engine),
    /// Single ticks, as a debugger does them.
    Step,
}

pub const CONTENDERS: [(&str, Contender); 6] = [
    ("C", Contender::C),
    ("Verilator", Contender::Verilator),
    ("Plain", Contender::Engine(Engine::Plain)),
    ("Interpreter", Contender::Engine(Engine::Interpreter)),
    ("Native", Contender::Engine(Engine::Native)),
    ("Step", Contender::Step),
];

pub struct Options {
    /// Parts of the names of the rows; none means all.
    rows: Vec<String>,
    /// `--only c,native`
    pub contenders: Vec<(&'static str, Contender)>,
    /// `--ticks N`, in place of each row's own.
    pub ticks: Option<u64>,
    /// `--rounds N`
    pub rounds: u64,
    /// `--start`: short runs, in place of long ones.
    pub is_start: bool,
    /// `--counts`: how the engines did their ticks.
    pub shows_counts: bool,
}

impl Options {
    pub fn new(arguments: Vec<String>) -> Options {
        let mut options = Options {
            rows: Vec::new(),
            contenders: CONTENDERS.into(),
            ticks: None,
            rounds: 3,
            is_start: false,
            shows_counts: false,
        };
        let mut words = arguments.into_iter();
        while let Some(word) = words.next() {
            let mut value = || words.next().unwrap_or_else(|| panic!("{word} takes a value"));
            match word.as_str() {
                "--bench" => {}
                "--only" => options.contenders = value().split(',').map(contender).collect(),
                "--ticks" => options.ticks = Some(value().parse().expect("a number of ticks")),
                "--rounds" => options.rounds = value().parse().expect("a number of rounds"),
                "--start" => options.is_start = true,
                "--counts" => options.shows_counts = true,
                _ if word.starts_with('-') => panic!("there is no option {word}"),
                _ => options.rows.push(word),
            }
        }
        options
    }

    pub fn wants(&self, row: &str) -> bool {
        self.rows.is_empty() || self.rows.iter().any(|part| row.contains(part))
    }
}

fn contender(name: &str) -> (&'static str, Contender) {
    let found = CONTENDERS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.unwrap_or_else(|| panic!("there is no contender {name}"))
}
