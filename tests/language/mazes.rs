//! The refusal of maps that cannot be played.

use crate::{project, seeded};
use proptest::prelude::*;
use symphony_language::BuildOptions;
use symphony_tests::load;

/// Builds a map whose rows are separated by `/`.
fn check(map: &str) -> Result<(), String> {
    let colour = |tile| match tile {
        '#' => "255 0 0",
        '.' => "255 255 0",
        'o' => "255 255 255",
        'H' => "0 0 255",
        '-' => "255 0 255",
        'P' => "0 255 0",
        'G' => "255 128 0",
        'F' => "128 0 128",
        _ => "0 0 0",
    };
    let rows: Vec<_> = map.split('/').collect();
    let pixels: Vec<_> = rows.concat().chars().map(colour).collect();
    let picture = format!("P3 {} {} 255 {}", rows[0].len(), rows.len(), pixels.join(" "));
    let manifest = "sources = ['m.asm']\n[assets]\nmap = 'm.ppm'\nmaze = true\nmap_limit = [8, 6]";
    let folder = project(&[
        ("rom.toml", manifest.as_bytes()),
        ("m.asm", b""),
        ("m.ppm", picture.as_bytes()),
    ]);
    load(folder.path(), &BuildOptions::default()).map(drop).map_err(|errors| errors.to_string())
}

#[test]
fn playable_maps_are_accepted() {
    for map in [
        "..",
        ".#.",
        "#.#/###/#.#",
        "#..#   #/########",
        "#PP.FFo#/########",
        "..GG../#--##G/#HH##G/#HH##P",
    ] {
        assert_eq!(check(map), Ok(()), "{map}");
    }
}

#[test]
fn an_unplayable_map_is_refused_with_its_tile() {
    let cases = [
        (".........", "the tile at (8, 0) is the first outside"),
        ("././././././.", "the tile at (0, 6) is the first outside"),
        ("# o#", "no coins"),
        ("#.#...#", "the coin at (1, 0) is out of reach"),
        ("#P.#...#", "the coin at (4, 0) is out of reach of the player's start at (1, 0)"),
        ("#..#o#", "the energizer at (4, 0) is out"),
        ("#..#G#", "the ghost's start at (4, 0) is out"),
        ("#..#F#", "the fruit at (4, 0) is out"),
        ("#.#", "shut in at (1, 0)"),
        ("P.P", "the player's start at (2, 0) is one too many"),
        (".P/P.", "the player's start at (0, 1) is one too many"),
        ("FFF.", "the fruit at (2, 0) is one too many"),
        (".GGGGG", "the ghost's start at (5, 0) is one too many"),
        ("..H", "the house at (2, 0) has no door"),
        ("..-", "the door at (2, 0) has no house"),
        (".../#-#/#HH/#H#", "lacks the tile (2, 3)"),
        (".../H-#", "the door at (1, 1) must have the house directly below"),
        (".#./#-#/#H#", "the door at (1, 1) must have an open tile directly above"),
        ("..# #/###-#/###H#", "the tile above the door, (3, 0), is out of reach"),
    ];
    for (map, expected) in cases {
        let report = check(map).unwrap_err();
        assert!(report.contains(expected), "{map}: {report}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_plain_map_is_playable_if_its_coins_share_one_area(map in "([# .#]{4}/){3}[# .#]{4}") {
        let tiles: Vec<_> = map.chars().filter(|&tile| tile != '/').collect();
        // Each open tile takes the lowest number among its neighbours', until they agree.
        let mut areas: Vec<_> = (0..16).collect();
        for at in (0..16).cycle().take(256) {
            for next in [(at + 4) % 16, at / 4 * 4 + (at + 1) % 4] {
                if tiles[at] != '#' && tiles[next] != '#' {
                    let lowest = areas[at].min(areas[next]);
                    (areas[at], areas[next]) = (lowest, lowest);
                }
            }
        }
        let coins: Vec<_> = (0..16).filter(|&at| tiles[at] == '.').map(|at| areas[at]).collect();
        let playable = coins.first().is_some_and(|first| {
            coins.iter().all(|area| area == first) && areas.iter().filter(|&it| it == first).count() > 1
        });
        prop_assert_eq!(check(&map).is_ok(), playable);
    }
}
