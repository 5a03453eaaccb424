//! How a programming level stands, in words and small pictures.

use symphony_files::number::counted;
use symphony_machine::Standing;
use symphony_session::Ending;

use crate::campaign::Level;
use crate::task::programming::games::{Nim, Tower};
use crate::task::programming::maze::{GOAL, Ground, Maze, Tile};
use crate::task::programming::quiz::Quiz;
use crate::task::programming::stack::POPS;
use crate::task::programming::{Exam, Game, Log, Mistake, Tests};
use crate::verdict::Outcome;

pub const NO_OUTPUT: &str = "The circuit has no switched output, so it cannot answer.";
pub const OTHER_PINS: &str = "The circuit has pins that this level has not, so it was saved for \
    another level or by an older build of the game.";
pub const NEEDS_ISA: &str = "this is built for Symphony; for an Overture, give its spec.isa \
    with `--isa`, or name it with `--circuit`";
pub const NO_PROGRAM: &str = "The save has no program for this level, so name one if the \
    circuit needs it. Without one it loses:";
/// How many values of a list are shown.
const SHOWN_VALUES: usize = 16;

/// Such as "test 3 of 64".
pub fn test_name(exam: &Exam) -> String {
    match exam.rules.tests.count() {
        1 => "the test".to_owned(),
        count => format!("test {} of {count}", exam.test + 1),
    }
}

/// A clause on how the level stands after so many ticks of its present test.
pub fn headline(exam: &Exam, ticks: u64) -> String {
    let test = test_name(exam);
    match (exam.standing_after(ticks), exam.mistake()) {
        (Standing::Open { .. }, _) if ticks == 0 => format!("{test} begins"),
        (Standing::Open { .. }, _) => format!("{test} is not finished"),
        (Standing::Passed, _) => format!("{test} is passed"),
        (Standing::Won, _) => "the level is won".to_owned(),
        (Standing::Lost { cycle }, Some(mistake)) => {
            format!("{test} fails in tick {cycle}: {}", explain(exam, mistake))
        }
        (Standing::Lost { cycle }, None) => {
            let silence =
                if exam.sent.count == 0 { ", and the program has sent nothing" } else { "" };
            format!("{test} is not finished after {}{silence}", counted(cycle, "tick"))
        }
    }
}

fn explain(exam: &Exam, mistake: Mistake) -> String {
    let last = exam.sent.latest.back().copied().unwrap_or(0);
    let is_text = matches!(&exam.game, Game::Quiz(quiz) if quiz.is_text);
    let name = |value: u32| match char::from(value as u8) {
        letter @ ' '..='~' if is_text => format!("{value} ('{letter}')"),
        _ => value.to_string(),
    };
    let sent = name(last);
    match (mistake, &exam.game) {
        (Mistake::Wrong { .. }, Game::Stack(stack)) if stack.is_pop_buried() => format!(
            "the program sent {sent} too late: a popped value must be sent before the next push is read"
        ),
        (Mistake::Wrong { expected }, _) => {
            format!("the program sent {sent}, but the level expects {}", name(expected))
        }
        (Mistake::Unread { needed }, _) => format!(
            "the program sent {sent} after reading {}, but it must read {needed} first",
            counted(exam.read.count as u64, "input")
        ),
        (Mistake::Late { last_tick }, _) => {
            format!(
                "the program sent the right value, {sent}, but it must do so by tick {last_tick}"
            )
        }
        (Mistake::Unasked, _) => {
            format!("the program sent {sent}, but no pop has asked for a value")
        }
        (Mistake::Unanswered, _) => {
            "the program read a second pop before it sent the value of the first".to_owned()
        }
        (Mistake::NoMove, _) => {
            format!("the program sent {sent}, but it must take 1, 2 or 3 cards")
        }
        (Mistake::LastCard { is_taken: true }, _) => {
            format!("the program sent {sent}, and so took the last card")
        }
        (Mistake::LastCard { is_taken: false }, _) => {
            format!("the program took {sent}, and then the opponent left it the last card")
        }
        (Mistake::Misplaced { disc, onto }, _) => format!(
            "the program sent {sent}, and so dropped disc {} on the smaller disc {}",
            disc + 1,
            onto + 1
        ),
    }
}

/// The lines that show what was read and sent, and the level's state.
pub fn state(exam: &Exam) -> Vec<String> {
    let mut lines = match &exam.game {
        Game::Quiz(quiz) => return quiz_lines(exam, quiz),
        _ => vec![row("Read", logged(&exam.read, false)), row("Sent", logged(&exam.sent, false))],
    };
    let ignored = |is_command: fn(u32) -> bool, commands: &str| {
        let value = exam.sent.latest.iter().find(|&&value| !is_command(value))?;
        Some(format!("Sending {value} does nothing: {commands}."))
    };
    match &exam.game {
        Game::Quiz(_) => {}
        Game::CodeBreaker(game) => lines.push(row(
            "Code",
            match game.lowest == game.highest {
                true => game.lowest.to_string(),
                false => format!("from {} to {}", game.lowest, game.highest),
            },
        )),
        Game::Maze(maze) => {
            lines.extend(maze_lines(maze));
            lines.extend(ignored(|it| it <= 2, "0 turns left, 1 goes forward and 2 turns right"));
        }
        Game::Stack(stack) => {
            let values = list(stack.values(), stack.values().len(), false);
            lines.push(row("Stack", format!("{values} (the top is last)")));
            lines.push(row("Pops", format!("{} of {POPS}", stack.pops)));
        }
        Game::Nim(nim) => lines.extend(nim_lines(nim)),
        Game::Tower(tower) => {
            lines.extend(tower_lines(tower));
            let commands = "0, 1 and 2 move the crane, and 5 turns its magnet on or off";
            lines.extend(ignored(|it| it <= 2 || it == Tower::MAGNET, commands));
        }
    }
    lines
}

/// The outputs that were due up to the last that was sent, or to the next if the test goes on.
pub fn expected_so_far<'a>(exam: &Exam, quiz: &'a Quiz) -> &'a [u32] {
    &quiz.outputs[..exam.sent.count + usize::from(exam.end.is_none())]
}

fn quiz_lines(exam: &Exam, quiz: &Quiz) -> Vec<String> {
    let mut input = list(&quiz.inputs, quiz.inputs.len(), quiz.is_text);
    if exam.read.count != quiz.inputs.len() {
        input += &format!("; the program has made {}", counted(exam.read.count as u64, "read"));
    }
    let expected = expected_so_far(exam, quiz);
    vec![
        row("Input", input),
        row("Sent", logged(&exam.sent, quiz.is_text)),
        row("Expected", list(expected, expected.len(), quiz.is_text)),
    ]
}

fn maze_lines(maze: &Maze) -> impl Iterator<Item = String> {
    let letter = move |tile: Tile, ground| match ground {
        _ if tile == maze.robot => ['^', '>', 'v', '<'][maze.facing],
        _ if tile == (Tile { y: 0, ..GOAL }) => 'E',
        Ground::Wall => '#',
        Ground::Floor => ' ',
        Ground::Visited => '.',
    };
    let rows = maze.rows.iter().enumerate().map(move |(y, row)| {
        row.iter().enumerate().map(|(x, &ground)| letter(Tile { x, y }, ground)).collect()
    });
    let key =
        "The arrow is the robot, and it has been on the dots. It must stand below E and face it.";
    rows.chain([key.to_owned()])
}

fn nim_lines(nim: &Nim) -> Vec<String> {
    let rounds = nim.rounds.iter().map(|round| {
        let (cards, taken, reply) = (round.cards, round.taken, round.reply);
        let better = Nim::winning_move(cards).filter(|&count| count != taken);
        let better = better.map_or(String::new(), |count| format!(" Taking {count} would win."));
        format!("{cards:>2} cards: the program takes {taken}, the opponent {reply}.{better}")
    });
    rounds.chain([format!("{:>2} left: {}", nim.cards, "|".repeat(nim.cards as usize))]).collect()
}

fn tower_lines(tower: &Tower) -> Vec<String> {
    let pegs = (0..3).map(|peg| {
        let discs = (0..tower.pegs.len()).rev();
        let discs = discs.filter(|&disc| tower.pegs[disc] == peg && tower.lifted != Some(disc));
        let discs: String = discs.map(|disc| format!("{} ", disc + 1)).collect();
        let role = match peg {
            _ if peg == tower.source => "source",
            _ if peg == tower.destination => "destination",
            _ => "spare",
        };
        row(&format!("Peg {peg}"), format!("|{discs:-<12} {role}"))
    });
    let load = tower.lifted.map_or("nothing".to_owned(), |disc| format!("disc {}", disc + 1));
    pegs.chain([row("Crane", format!("over peg {}, holding {load}", tower.crane))]).collect()
}

/// The sentence for a win, given the ticks of each test.
pub fn victory(title: &Level, ticks: &[u64]) -> String {
    let (most, total) = (ticks.iter().copied().max().unwrap_or(0), ticks.iter().sum::<u64>());
    match ticks.len() {
        1 => format!("The level {title} is won in {}.", counted(most, "tick")),
        tests => format!(
            "The level {title} is won: all {tests} tests pass. The slowest takes {}, and all \
             together {total}.",
            counted(most, "tick")
        ),
    }
}

/// What the verdict rests on, once the level is over after so many ticks of its last test.
pub fn notes(exam: &Exam, ticks: u64) -> Vec<String> {
    let (standing, mut notes) = (exam.standing_after(ticks), Vec::new());
    if let Some(data) = exam.rules.made_up {
        let is_won = standing == Standing::Won;
        let doubt = if is_won { " So a win in the game is likely, not certain." } else { "" };
        notes.push(format!("The {data} are not the game's but ours, of the same kind.{doubt}"));
    }
    if let Tests::Chosen(count @ 2..) = exam.rules.tests
        && exam.test > 0
    {
        notes.push(format!("How many tests the game runs is not known, so {count} is our choice."));
    }
    match (standing, exam.mistake(), &exam.game) {
        (Standing::Lost { .. }, None, _) => notes.push(
            "That limit is ours: the game would wait for ever. `--max-ticks N` allows more."
                .to_owned(),
        ),
        (Standing::Lost { cycle }, Some(Mistake::Late { last_tick }), _)
            if cycle == last_tick + 1 =>
        {
            notes.push(
                "Ticks count from 0. Some versions of the game may allow this one more.".to_owned(),
            );
        }
        (.., Game::Quiz(quiz)) if quiz.is_text && exam.read.count > quiz.inputs.len() => notes
            .push(
                "Past the sentence's end the input is 0 here, but the game may differ.".to_owned(),
            ),
        _ => {}
    }
    notes
}

/// A clause on a test that the program has left unfinished, by ending as `how` says.
pub fn unfinished(exam: &Exam, how: &str) -> String {
    format!("{} is never finished: {how}", test_name(exam))
}

/// What to write under the source line of a mistake, or of a test's last tick.
pub fn remark(exam: &Exam) -> String {
    let sent = exam.sent.latest.back().copied().unwrap_or(0);
    match exam.mistake() {
        Some(Mistake::Unanswered) => "this read the second pop".to_owned(),
        Some(Mistake::Wrong { expected }) => {
            format!("this sent {sent}, and {expected} was expected")
        }
        Some(_) => format!("this sent {sent}"),
        None => "the program was here when the time ran out".to_owned(),
    }
}

/// Where the game would go on after a run has ended here.
pub fn ending_note(ending: Ending) -> Option<String> {
    let note = "The game would run on through the empty memory, and only after that start the program again.";
    matches!(ending, Ending::EmptyMemory { .. }).then(|| note.to_owned())
}

/// What it tells if a program that loses on a circuit ends so on an ideal CPU, with the
/// same failure or another.
pub fn comparison(ideal: Outcome, is_alike: bool) -> Option<String> {
    let note = match ideal {
        Outcome::NotJudged => return None,
        Outcome::Won => {
            "On an ideal CPU the same program wins, so look for the cause in the circuit."
        }
        _ if is_alike => {
            "The program loses on an ideal CPU too, in the same way, so start with it."
        }
        _ => "The program loses on an ideal CPU too, but in another way, so both may be wrong.",
    };
    Some(note.to_owned())
}

/// How to go on from the verdict on a level to the CPU itself, which `circuit` names.
pub fn next_steps(level: &Level, circuit: Option<&str>) -> String {
    let debug = format!("`simulator debug --level {}` steps through the program.", level.id);
    let Some(circuit) = circuit else { return debug };
    // A scheme's folder would make the same level the default again.
    let stage = match level.id {
        _ if level.takes_architecture() => "",
        "symphony_10_stack" => " --level io",
        _ => " --level overture_5_conditionals",
    };
    format!("{debug} `simulator diagnose \"{circuit}\"{stage}` checks the CPU itself.")
}

fn row(name: &str, text: String) -> String {
    format!("{:<10}{text}", format!("{name}:"))
}

fn logged(log: &Log, is_text: bool) -> String {
    list(&Vec::from(log.latest.clone()), log.count, is_text)
}

/// The end of a list of `count` values, whose `latest` are known.
fn list(latest: &[u32], count: usize, is_text: bool) -> String {
    if count == 0 {
        return "nothing".to_owned();
    } else if is_text {
        let letters = latest.iter().flat_map(|&value| (value as u8).escape_ascii().map(char::from));
        return format!("\"{}\"", letters.collect::<String>());
    }
    let shown = latest[latest.len().saturating_sub(SHOWN_VALUES)..].iter().map(u32::to_string);
    let shown = shown.collect::<Vec<_>>().join(", ");
    if count > SHOWN_VALUES { format!("..., {shown} ({count} values)") } else { shown }
}
