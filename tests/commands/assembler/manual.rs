//! The manual's links lead somewhere, and its pages for users need no checkout.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn read(page: &Path) -> String {
    fs::read_to_string(page).unwrap_or_else(|error| panic!("{}: {error}", page.display()))
}

fn pages() -> Vec<PathBuf> {
    let all = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    all.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

fn prose(text: &str) -> String {
    text.split("```").step_by(2).collect()
}

/// What the links and pictures of a text lead to in the repository.
fn targets(text: &str) -> Vec<String> {
    let (text, mut found) = (prose(text), Vec::new());
    for (open, close) in [("](", ')'), ("src=\"", '"'), ("href=\"", '"')] {
        found.extend(text.split(open).skip(1).filter_map(|rest| rest.split(close).next()));
    }
    found.into_iter().filter(|it| !it.starts_with("https://")).map(String::from).collect()
}

/// As GitHub makes them of headings.
fn anchors(text: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = heading.matches(|it: char| it.is_alphanumeric() || " -_".contains(it));
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    prose(text).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain([root().join("README.md")]) {
        for target in targets(&read(&page)) {
            let (file, anchor) = target.split_once('#').unwrap_or((&target, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !path.exists()
                || !(anchor.is_empty() || anchors(&read(&path)).contains(&anchor.into()))
            {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn every_page_is_listed_and_only_the_maintainers_need_cargo() {
    let contents = read(&root().join("docs/README.md"));
    let (for_users, _) = contents.split_once("## Maintain").unwrap();
    for page in pages().iter().filter(|page| !page.ends_with("README.md")) {
        let name = page.file_name().unwrap().to_str().unwrap().to_owned();
        assert!(targets(&contents).contains(&name), "{name} is not in docs/README.md");
        let needs_cargo =
            ["cargo xtask", "cargo test", "cargo bench"].iter().any(|it| read(page).contains(it));
        assert!(
            !(needs_cargo && targets(for_users).contains(&name)),
            "{name} tells users to run cargo"
        );
    }
}
