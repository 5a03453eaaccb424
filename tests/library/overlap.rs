use crate::bench::{Bench, Dice, refusal};

const SOURCE: &str = "
.use overlap
.ram
    a: Box
    b: Box
.endram
by_macros:
    jump_if_overlap a, b, .yes
    jump_unless_overlap b, a, .no
    jmp $
.yes:
    jump_unless_overlap b, a, .no
    mov r1, 1
    ret
.no:
    mov r1, 0
    ret
place:
    box_set a, -3, 70_000, 5, 6
    ret";

/// Whether some point is in both, by trying each.
fn share_a_point(a: [i32; 4], b: [i32; 4]) -> bool {
    let span = |it: [i32; 4], axis: usize| it[axis]..it[axis] + it[axis + 2];
    (0..2).all(|axis| span(a, axis).any(|point| span(b, axis).contains(&point)))
}

#[test]
fn boxes_overlap_if_they_share_a_point_in_any_unit() {
    let mut bench = Bench::new(SOURCE, &["boxes_overlap", "by_macros"], &[]);
    let (mut dice, mut overlaps, mut worst) = (Dice::new(), 0, 0);
    for round in 0..3000 {
        let [a, b] = [(); 2].map(|()| dice.roll([-4..4, -4..4, -1..8, -1..8]));
        let unit = [1, 256, 1 << 26][round % 3];
        let bytes = |it: [i32; 4]| it.map(|number| (number * unit).to_be_bytes()).concat();
        let addresses = [bench.write("a", &bytes(a)), bench.write("b", &bytes(b))];
        let expected = i32::from(share_a_point(a, b));
        assert_eq!(bench.call("boxes_overlap", &addresses)[1], expected, "{a:?} {b:?}");
        worst = worst.max(bench.cycles);
        assert_eq!(bench.call("by_macros", &[])[1], expected, "{a:?} {b:?}");
        overlaps += expected;
    }
    assert!((300..2700).contains(&overlaps), "{overlaps}");
    assert_eq!(worst, 40);
}

#[test]
fn box_set_fills_the_fields_in_order() {
    let mut bench = Bench::new(SOURCE, &["place"], &[]);
    bench.call("place", &[]);
    assert_eq!(bench.game.bytes("a"), [-3, 70_000, 5, 6].map(i32::to_be_bytes).concat());
}

#[test]
fn a_register_that_would_be_overwritten_is_refused() {
    assert!(refusal(".use overlap\nx: jump_if_overlap r2, r1, x", &[]).contains("swap them"));
}
