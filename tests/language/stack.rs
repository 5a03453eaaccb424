//! The deepest input that is allowed, and one level more, on a small stack.

use symphony_files::Memory;
use symphony_language::{BuildOptions, analyze};

/// Windows's main thread and a browser have 1 MiB. This holds even without optimisation.
const STACK_BYTES: usize = 1 << 20;

type Project = Vec<(String, String)>;

/// The bytes of `main.asm`, or the report. It takes `spec.isa` if there is one.
fn outcome(project: Project) -> Result<Vec<u8>, String> {
    let work = || {
        let (files, mut options) = (Memory::from_iter(project), BuildOptions::default());
        options.isa = files.get("spec.isa").map(|_| "spec.isa".into());
        let program = analyze(&files, "main.asm".as_ref(), &options).into_program();
        program.map(|program| program.bytes).map_err(|errors| errors.to_string())
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap()
}

fn source(text: String) -> Project {
    vec![("main.asm".into(), text)]
}

/// At `depth` the project gives the byte 7, and one deeper it is refused with `phrase`.
#[track_caller]
fn assert_limit(depth: usize, phrase: &str, project: impl Fn(usize) -> Project) {
    assert_eq!(outcome(project(depth)), Ok(vec![7]));
    let report = outcome(project(depth + 1)).unwrap_err();
    assert!(report.contains(phrase), "{report}");
}

fn nest(open: &str, inside: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inside + &close.repeat(depth)
}

#[test]
fn expressions() {
    const LONG: &str = "the limit is 1000";
    const DEEP: &str = "the limit is 32";
    let shapes = [
        ("+", "", 999, LONG),
        ("--", "", 499, LONG),
        ("0+", "", 499, LONG),
        ("0?1:", "", 249, LONG),
        ("(", ")", 32, DEEP),
        ("0+(", ")", 32, DEEP),
        ("abs(", ")", 32, DEEP),
        ("max(0,", ")", 32, DEEP),
        ("1?", ":1/0", 32, DEEP),
    ];
    for (open, close, depth, phrase) in shapes {
        assert_limit(depth, phrase, |depth| {
            source(format!("U8 {}\nconst N = 7", nest(open, "N", close, depth)))
        });
    }
}

#[test]
fn a_deep_part_fails_and_depends_on_addresses_only_if_it_is_needed() {
    let deep = |inside| source(format!("x:\n.if {}\nU8 7\n.endif", nest("----(", inside, ")", 32)));
    assert_eq!(outcome(deep("1 || 1 / 0 || x || nothing")), Ok(vec![7]));
    assert!(outcome(deep("0 || 1 / 0")).unwrap_err().contains("division by zero"));
    assert!(outcome(deep("1 + x")).unwrap_err().contains("it depends on an address"));
}

#[test]
fn macros() {
    // Each call and each `.if` is a level, and so is the file.
    assert_limit(498, "the limit is 1000", |depth| {
        let value = nest("+", "7", "", 999);
        source(format!(
            ".macro m n\n.if n\nm n - 1\n.else\nU8 {value}\n.endif\n.endmacro\nm {depth}"
        ))
    });
    assert_limit(999, "the limit is 1000", |depth| {
        let calls = (1..depth).map(|n| format!(".macro m{n} v\nm{} v\n.endmacro\n", n - 1));
        let last = depth - 1;
        source(calls.collect::<String>() + &format!(".macro m0 v\nU8 v\n.endmacro\nm{last} 7"))
    });
}

#[test]
fn blocks() {
    for (open, close) in [(".if 1\n", ".endif\n"), (".repeat 1\n", ".endrepeat\n")] {
        assert_limit(64, "the limit is 64", |depth| source(nest(open, "U8 7\n", close, depth)));
    }
    assert_limit(63, "the limit is 64", |depth| {
        let fields = nest(".if 1\n", "x: U8[7]\n", ".endif\n", depth);
        source(format!(".record R\n{fields}.endrecord\nU8 R.size"))
    });
}

/// Files that each include the next from within `blocks` blocks.
fn chain(name: &str, length: usize, blocks: usize, last: &str) -> Project {
    let file = |n: usize| {
        let line = nest(".if 0\n", &format!("include {name}{} as a\n", n + 1), ".endif\n", blocks);
        (format!("{name}{n}.asm"), if n == length { last.into() } else { line })
    };
    (1..=length).map(file).collect()
}

#[test]
fn includes() {
    assert_limit(64, "more than 64 deep", |depth| {
        let main = format!("include f1 as a\nU8 {}N", "a.".repeat(depth));
        [source(main), chain("f", depth, 0, "pub const N = 7")].concat()
    });
    assert_limit(64, "more than 64 deep", |depth| {
        let last = format!("U8 {}", nest("0?0:0+max(0,+", "7", ")", 32));
        [source("include f1".into()), chain("f", depth, 0, &last)].concat()
    });
}

#[test]
fn includes_in_deep_blocks_that_lead_to_one_another() {
    let mut project = source("include a1\ninclude b1\ninclude c1\nU8 7".into());
    for (name, last) in [("a", ""), ("b", "include a1"), ("c", "include b1")] {
        project.extend(chain(name, 63, 64, last));
    }
    assert_eq!(outcome(project), Ok(vec![7]));
}

#[test]
fn chains_of_constants_and_records_have_no_limit() {
    const LENGTH: usize = 5000;
    let constants: String = (0..LENGTH).map(|n| format!("const C{n} = C{}\n", n + 1)).collect();
    let record = |n| format!(".record R{n}\nx: R{}\n.endrecord\n", n + 1);
    let records: String = (0..LENGTH).map(record).collect();
    let ends = |end| source(format!("U8 C0\n{constants}const C{LENGTH} = {end}"));
    assert_eq!(outcome(ends("7")), Ok(vec![7]));
    assert!(outcome(ends("C0")).unwrap_err().contains("depends on itself"));
    let text = format!("U8 R0.size\n{records}.record R{LENGTH}\nx: U8[7]\n.endrecord");
    assert_eq!(outcome(source(text)), Ok(vec![7]));
}

fn with_isa(isa: String) -> Project {
    vec![("spec.isa".into(), isa), ("main.asm".into(), "go 7".into())]
}

#[test]
fn an_isas_expressions() {
    assert_limit(100, "100 levels", |depth| {
        let value = nest("0||1&&1<1+1*(", "1", ")", depth);
        with_isa(format!(
            "[instructions]\ngo %a:U8(immediate)\n%t = {value}\n%v = %t * %a\nvvvvvvvv"
        ))
    });
}

#[test]
fn an_isas_patterns() {
    // 254 patterns can nest, and operands side by side make up the rest of the 300 levels.
    assert_limit(300, "300 levels", |depth| {
        let mut isa = String::from("[patterns]\npattern p0()\n%a:U8(immediate)\naaaaaaaa\n\n");
        isa.extend((1..253).map(|n| format!("pattern p{n}()\n%a[p{}()]\n%a\n\n", n - 1)));
        let empty: String = (253..depth).map(|n| format!("%e{n}[none() | ]")).collect();
        with_isa(format!("{isa}pattern none()\n?\n0\n\n[instructions]\ngo {empty}%v[p252()]\n%v\n"))
    });
}
