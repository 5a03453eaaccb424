//! The debugger's screen, drawn on ratatui's test backend.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use crossterm::event::KeyCode;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::style::Color;
use symphony_files::Memory;
use symphony_machine::{Engine, Picture};
use symphony_session::debug::{Activity, Debugger, Host};
use symphony_session::{Hardware, Script, Session};

use super::{Focus, View};

const SOURCE: &str = "\
main:
    const .lives = r3
    mov .lives, 3
    earn 10
    call rest
.end:
    jmp .end
rest:
    const .naps = r9
    mov .naps, 2
    ret
.macro earn points
    load_32 r2, [score]
    add r2, r2, points
    store_32 [score], r2
.endmacro
.record Ball
    x: S16
    y: S16
    speed: U8
.endrecord
.ram
    score: U32
    scroll: U32
    level: U32
    balls: Ball[3]
.endram";

impl Host for View {
    fn say(&mut self, line: &str) {
        self.log(line);
    }

    fn output(&mut self, _: &str) {}

    fn save(&mut self, _: &str, _: &Picture) -> Result<(), String> {
        Ok(())
    }

    fn poll(&mut self, _: &mut Debugger, _: Activity) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

struct Bench {
    debugger: Debugger,
    view: View,
}

impl Bench {
    fn after(commands: &[&str]) -> Bench {
        let program = Arc::new(
            symphony_language::analyze_text(
                &Memory::default(),
                "a.asm",
                SOURCE.as_bytes(),
                &Default::default(),
            )
            .into_program()
            .unwrap(),
        );
        let session =
            Session::start(program, &Script::default(), Engine::Interpreter, &Hardware::Ideal)
                .unwrap();
        let (mut debugger, mut view) = (Debugger::new(session), View::new(VecDeque::new()));
        for command in commands {
            view.begin_command(&debugger, command);
            _ = debugger.execute(command, &mut view).unwrap();
        }
        view.follow(&debugger);
        Bench { debugger, view }
    }

    fn draw(&mut self, width: u16, height: u16) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| self.view.draw(&self.debugger, frame)).unwrap();
        terminal.backend().buffer().clone()
    }

    fn rows(&mut self, width: u16, height: u16) -> Vec<String> {
        let buffer = self.draw(width, height);
        let row = |y| (0..width).map(|x| buffer[(x, y)].symbol()).collect();
        (0..height).map(row).collect()
    }

    /// Whether one row has these words in this order, with nothing but spaces between them.
    fn shows(&mut self, (width, height): (u16, u16), words: &str) -> bool {
        let squeezed = |row: &String| row.split_whitespace().collect::<Vec<_>>().join(" ");
        self.rows(width, height).iter().any(|row| squeezed(row).contains(words))
    }

    fn type_and_tab(&mut self, text: &str) -> String {
        text.chars().for_each(|character| self.view.prompt.edit(KeyCode::Char(character)));
        self.view.tab(&self.debugger);
        self.view.prompt.text()
    }
}

#[test]
fn the_screen_at_three_sizes() {
    for (width, height) in [(80, 24), (120, 36), (200, 40)] {
        let rows = Bench::after(&["break rest", "next", "stepi"]).rows(width, height);
        insta::assert_snapshot!(format!("{width}x{height}"), rows.join("\n"));
    }
}

#[test]
fn any_size_can_be_drawn() {
    let mut bench = Bench::after(&["next"]);
    bench.type_and_tab("print s");
    for width in (0..40).chain([79, 119, 120, 121, 500]) {
        for height in [0, 1, 2, 3, 9, 12, 31, 32, 90] {
            bench.draw(width, height);
        }
    }
    assert!(bench.shows((80, 24), "> print s"));
}

#[test]
fn what_the_last_command_changed_is_yellow() {
    let mut bench = Bench::after(&["next", "next"]);
    let buffer = bench.draw(80, 24);
    let yellow = buffer.content.iter().filter(|cell| cell.fg == Color::Yellow);
    assert_eq!(yellow.map(|cell| cell.symbol()).collect::<String>(), "0000000a 10 (0xa)");
}

#[test]
fn a_registers_name_is_shown_while_it_is_in_scope() {
    let mut bench = Bench::after(&["next"]);
    assert!(bench.shows((160, 40), "r3 00000003 .lives r11"));
    assert!(bench.shows((80, 24), ".lives (r3) 3"));
    let mut bench = Bench::after(&["until rest", "next"]);
    assert!(bench.shows((160, 40), "r9 00000002 .naps"));
    assert!(bench.shows((160, 40), "r3 00000003 r11"));
}

#[test]
fn a_wide_terminal_gives_its_room_to_the_variables() {
    let mut bench = Bench::after(&[]);
    assert!(!bench.shows((80, 24), "score 0 scroll 0") && bench.shows((80, 30), "…"));
    assert!(bench.shows((260, 40), "score 0 scroll 0 level 0"));
    let balls = bench.rows(200, 40).concat();
    assert_eq!(balls.matches("speed: 0}").count(), 3);
}

#[test]
fn a_tall_terminal_shows_what_the_chosen_line_became() {
    let mut bench = Bench::after(&["next", "stepi"]);
    assert!(bench.shows((160, 40), "000008▶ add r2, r2, 10 a.asm:14: add r2, r2, points"));
    bench.view.focus = Focus::Source;
    bench.view.scroll(&bench.debugger, -1);
    assert!(
        bench.shows((160, 40), "Line 3 became") && bench.shows((160, 40), "000000 or r3, zr, 3")
    );
}

#[test]
fn tab_completes_commands_names_and_fields() {
    let cases = [
        ("unt", "until "),
        ("BACK-R", "back-run "),
        ("wa", "watch"),
        ("help last", "help last-write"),
        ("p 1 + sco", "p 1 + score"),
        ("p LEV", "p level"),
        ("p balls[r1 + 1].sp", "p balls[r1 + 1].speed"),
        ("p balls[lev", "p balls[level"),
        ("p Ball.sp", "p Ball.speed"),
        ("watch .li", "watch .lives"),
        ("watch .na", "watch .na"),
        ("set fl", "set flags"),
        ("break re", "break rest"),
        ("break .e", "break .end"),
        ("break main.", "break main.end"),
        ("break a.", "break a.asm:"),
        ("break sco", "break sco"),
        ("break rest if sco", "break rest if score"),
        ("trap c", "trap code"),
        ("key ent", "key enter"),
        ("p é", "p é"),
        ("nonsense sco", "nonsense sco"),
    ];
    let mut bench = Bench::after(&[]);
    for (typed, expected) in cases {
        bench.view.prompt.clear();
        assert_eq!(bench.type_and_tab(typed), expected);
    }
}

#[test]
fn tab_lists_a_choice_keeps_the_rest_of_the_line_and_still_chooses_panes() {
    let mut bench = Bench::after(&[]);
    assert_eq!(bench.type_and_tab("p sc"), "p sc");
    assert_eq!(bench.rows(80, 24)[23].trim_end(), "score  scroll");
    bench.view.prompt.clear();
    bench.type_and_tab("p ");
    assert!(bench.rows(80, 24)[23].trim_end().ends_with(" more"));
    bench.type_and_tab("lev+1");
    (0..2).for_each(|_| bench.view.prompt.edit(KeyCode::Left));
    assert_eq!(bench.type_and_tab(""), "p level+1");
    bench.view.prompt.clear();
    bench.type_and_tab("");
    assert!(bench.view.focus == Focus::Source);
}
