//! `simulator test`.

use crate::Folder;

/// Sends its input doubled, and then counts key events down in `count` and shows that as a pixel.
const PROGRAM: &str = "
    screen zr, 2
    mov r1, 1
    screen r1, 0x1000
    in r1
    add r1, r1, r1
    out r1
frame:
    keyboard r1
    cmp r1, 0
    je .idle
    sub r2, r2, 1
    store_16 [count], r2
    store_8 [0x1000], r2
.idle:
    .repeat 200
        nop
    .endrepeat
    wait
    jmp frame
.ram
    count: S16
    row: U8[2]
.endram";

fn project(test: &str) -> Folder {
    let folder = Folder::with_program(PROGRAM);
    let header = "name = 'a'\nsources = ['a.asm']\n[[test]]\nname = 'first'\nseconds = 2";
    folder.write("rom.toml", format!("{header}\ninput = [21]\nkeys = ['0.5 tap up']\n{test}"));
    folder
}

#[test]
fn a_test_passes_when_all_is_as_expected() {
    let folder = project("out = [42]\nvariables = { count = -2, row = [0, 0] }\nbudget = 300");
    assert_eq!(folder.run("test .").success().stdout, "ok     first\n1 passed, 0 failed\n");
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let cases = [
        ("out = [41]", "`out` is 42, not 41"),
        ("out = []", "`out` is [42], not []"),
        ("out = [42, 1]", "`out` is [42], not [42, 1]"),
        ("variables = { count = 2 }", "`count` is -2, not 2"),
        ("variables = { row = [0, 1] }", "`row` is [0, 0], not [0, 1]"),
        ("variables = { row = [0, 0, 0] }", "`row` has 2 values"),
        ("variables = { cuont = 2 }", "did you mean `count`?"),
        ("budget = 200", "more than the budget of 200"),
        ("screenshot = 's.png'", "--update makes it"),
        ("[[test]]\nname = 'second'", "it has no input at a.asm:5"),
    ];
    for (test, phrase) in cases {
        project(test).run("test .").failure(&["FAILED", phrase]);
    }
}

const RECORDS: &str = "
    li r1, 0xFFFE0007
    store_32 [ball], r1
    store_32 [ghosts + Ghost.size + Ghost.home], r1
end:
    jmp end
.record Point
    x: S16
    y: U16
.endrecord
.record Size
    y: U16
    x: U16
.endrecord
.record Ghost
    mood: U8[4]
    home: Point
.endrecord
.ram
    ball: Point
    ghosts: Ghost[2]
.endram";

fn with_records(variables: &str) -> crate::Outcome {
    let folder = Folder::with_program(RECORDS);
    let header = "name = 'a'\nsources = ['a.asm']\n[[test]]\nname = 'first'";
    folder.write("rom.toml", format!("{header}\nvariables = {{ {variables} }}"));
    folder.run("test .")
}

#[test]
fn fields_and_elements_can_be_expected() {
    let right = [
        "ball.x = -2, 'ball.y' = 7",
        "ball = { x = -2, y = 7 }",
        "'ghosts[1].home.y' = 7, 'ghosts[1]'.home.x = -2, 'ghosts[0].mood' = [0, 0]",
        "ghosts = [{ home.y = 0 }, { home.y = 7 }]",
        "ball = 0xFFFE0007, ghosts = [0]",
    ];
    for variables in right {
        with_records(variables).success();
    }
    let wrong = [
        ("ball.y = 8", "`ball.y` is 7, not 8"),
        ("ghosts = [{ home.x = 0 }, { home.x = 0 }]", "`ghosts[1].home.x` is -2, not 0"),
        ("'ghosts[1].hmoe.x' = 0", "did you mean `home`?"),
        ("blal.y = 7", "did you mean `ball`?"),
        ("'ghosts[2].home.x' = 0", "the index must be below 2"),
        ("ghosts.home.x = 0", "needs an index"),
        ("Point.y = 2", "`Point.y` is not a variable"),
        ("ball = {}", "a table of fields"),
        ("ball.y = 'seven'", "nothing is called `seven`"),
        ("ball.y = 7.5", "expected a whole number"),
    ];
    for (variables, phrase) in wrong {
        with_records(variables).failure(&[phrase]);
    }
}

#[test]
fn a_screenshot_is_made_on_request_and_then_compared() {
    let folder = project("screenshot = 's.png'");
    folder.run("test . --update").success();
    folder.run("test .").success();
    let expected = folder.read("s.png");
    folder.write(
        "a.asm",
        String::from_utf8(folder.read("a.asm")).unwrap().replace("r2, r2, 1", "r2, r2, 9"),
    );
    folder.run("test .").failure(&["1 pixels differ", "(0, 0)", "s.actual.png"]);
    assert_eq!(folder.read("s.png"), expected);
}

#[test]
fn running_no_tests_is_not_a_pass() {
    project("").run("test a.asm").failure(&["has no tests"]);
    project("").run("test . --only second").failure(&["no test's name"]);
}

#[test]
fn a_line_of_keys_outside_a_list_is_explained() {
    let manifest = "sources = ['a.asm']\n[[test]]\nname = 'a'\nkeys = '0.1 tap up'";
    let folder = Folder::with(&[("rom.toml", manifest), ("a.asm", "jmp $")]);
    folder.run("test .").failure(&["go in a list"]);
}

#[test]
fn a_test_that_runs_away_says_from_where() {
    let manifest = "sources = ['a.asm']\n[[test]]\nname = 'a'";
    let folder = Folder::with(&[("rom.toml", manifest), ("a.asm", "nop\njmp 4000\nnop")]);
    folder.run("test .").failure(&["empty memory", "last instruction was at a.asm:2"]);
}

/// Each frame, `sweep` empties the cells that are not 0, scores POINTS for each, and gives their count.
const SWEEPER: &str = "
main:
    mov r1, 7
    store_32 [score], r1
frame:
    call sweep
    wait
    jmp frame
sweep:
    mov r1, 0
    mov r2, cells
.cell:
    load_8 r3, [r2]
    cmp r3, 0
    je .next
    store_8 [r2], zr
    add r1, r1, 1
    load_32 r3, [score]
    add r3, r3, POINTS
    store_32 [score], r3
    call burn
.next:
    add r2, r2, 1
    cmp r2, cells + 20
    jne .cell
    ret
burn:
    mov r3, 1000
.again:
    sub r3, r3, 1
    cmp r3, 0
    jne .again
    ret
stuck:
    nop
    jmp stuck
const FULL = 3
.ram
    score: U32
    cells: S8[20]
.endram";

/// `sweep` with no full cell, and what each adds: 5 of its own, the call, and `burn` with its `ret`.
pub const SWEEP_CYCLES: u64 = 2 + 20 * 6 + 3;
pub const CELL_CYCLES: u64 = 5 + 5 + 1 + 3000 + 3;

pub fn sweeper(test: &str) -> Folder {
    let folder = Folder::with_program(SWEEPER);
    let header = "name = 'a'\nsources = ['a.asm']\ncheck.seconds = 2\n\
                  settings.POINTS = { default = 10, range = [1, 50] }";
    folder.write(
        "rom.toml",
        format!("{header}\n[[test]]\nname = 'first'\n{}", test.replace(" / ", "\n")),
    );
    folder
}

#[test]
fn a_test_sets_variables_chooses_settings_and_calls_a_routine() {
    let budget =
        format!("call = 'sweep' / set.cells = [1] / budget = {}", SWEEP_CYCLES + CELL_CYCLES);
    let cases = [
        "call = 'sweep' / set.cells = [1, 0, -1] / variables = { r1 = 2, score = 20, cells = [0, 0, 0] }",
        "call = 'sweep' / set = { 'cells[18]' = ['FULL', 1], score = 5 } / variables.score = 25",
        "call = 'sweep' / set.cells = [1] / settings.POINTS = 50 / variables.score = 'POINTS'",
        "call = 'sweep' / at = 0.5 / set.cells = [1] / variables.score = 17",
        "call = 'burn' / set = { r9 = -2, r8 = 'cells' } / variables = { r9 = -2, r8 = '&score + 4', sp = 0 }",
        "set.score = 100 / seconds = 0.1 / variables.score = 7",
        "set.score = 100 / at = 'frame' / seconds = 0.1 / variables.score = 100",
        "set.cells = [1, 1] / at = 1 / seconds = 1.1 / variables.score = 27",
        &budget,
    ];
    for test in cases {
        sweeper(test).run("test .").success();
    }
    // The test's own setting wins, and holds for no other test.
    let tests = "call = 'sweep' / set.cells = [1] / settings.POINTS = 2 / variables.score = 2 / \
                 [[test]] / name = 'second' / call = 'sweep' / set.cells = [1] / variables.score = 3";
    sweeper(tests).run("test . -D POINTS=3").success();
}

#[test]
fn a_test_that_cannot_do_as_it_says_fails() {
    let budget = format!("call = 'sweep' / budget = {}", SWEEP_CYCLES - 1);
    let cases = [
        ("call = 'sweep' / variables.r1 = 1", "`r1` is 0, not 1"),
        (&budget, "`sweep` took 125 cycles, more than the budget of 124"),
        ("call = 'swep'", "did you mean `sweep`?"),
        ("call = 'score'", "`score` is not a label"),
        (
            "call = 'stuck' / seconds = 0.1",
            "`stuck` did not return: after 0.10 s the program is at a.asm:",
        ),
        ("set.scroe = 1", "did you mean `score`?"),
        ("set.cells = [256]", "256 does not fit in 8 bits"),
        ("set.'cells[19]' = [1, 1]", "has 1 values, fewer than the test gives"),
        ("set.zr = 1", "not a variable"),
        ("set.score = 1 / at = 'stuck' / seconds = 0.1", "`stuck` was not reached"),
        ("set.score = 1 / at = 2 / seconds = 1", "the test is over by then"),
        ("set.score = 1 / at = -1", "or from 0 to 86400 seconds"),
        ("set.score = 1 / at = 2 / keys = ['1 end']", "before `at`, the key file ended the run"),
        ("at = 1", "nothing happens at this moment"),
        ("settings.PIONTS = 1", "did you mean `POINTS`?"),
        ("settings.POINTS = 51", "`POINTS` can be 1 to 50, not 51"),
    ];
    for (test, phrase) in cases {
        sweeper(test).run("test .").failure(&[phrase]);
    }
}
