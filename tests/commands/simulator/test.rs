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
        ("ball.y = 'seven'", "expected a whole number"),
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
