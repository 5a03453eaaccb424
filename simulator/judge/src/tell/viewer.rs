//! One self-contained page of HTML: some text, beside the boards that its links lead to.

use std::fmt::{self, Display, Formatter};

use html_escape::encode_text;
use symphony_circuit::Origin;
use symphony_files::printable;

use super::draw::{Drawing, Drawings};

/// How far the view reaches from the first suspect until the script has run, in cells.
const CLOSE: (f32, f32) = (14.0, 8.0);

pub struct Viewer<'a> {
    /// As plain text.
    pub title: &'a str,
    /// As HTML. The page opens on its [`link`] to the first suspect, if it has one.
    pub text: &'a dyn Display,
    pub all: &'a Drawings<'a>,
}

/// A link that brings a component of an instance into view.
pub fn link(all: &Drawings, origin: Origin, text: &dyn Display) -> String {
    let (index, area) = (all.drawing_of(origin.instance), all.view(origin));
    let (component, text) = (origin.component, printable(&text.to_string()));
    let class = if all.first_suspect() == Some(origin) { " class=start" } else { "" };
    let text = encode_text(&text);
    format!(r##"<a href="#part{index}-{component}" data-area="{area}"{class}>{text}</a>"##)
}

/// Links to the suspects whose names `is_listed` accepts, each with its number on the board.
pub fn list_suspects(
    f: &mut Formatter<'_>,
    all: &Drawings,
    heading: &str,
    is_listed: impl Fn(&str) -> bool,
) -> fmt::Result {
    let places = all.suspects().iter().map(|&id| (id, all.snapshot.design.place(id).to_string()));
    let mut listed = (1..).zip(places).filter(|(_, (_, place))| is_listed(place)).peekable();
    if listed.peek().is_none() {
        return Ok(());
    }
    write!(f, "<h3>{heading}</h3><ol>")?;
    for (rank, (id, place)) in listed {
        writeln!(f, "<li value={rank}>{}", link(all, all.origin_of(id), &place))?;
    }
    f.write_str("</ol>")
}

impl Viewer<'_> {
    fn name(&self, index: usize) -> &str {
        self.all.snapshot.schematic(index).name.as_deref().unwrap_or("Main circuit")
    }

    fn section(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        let (all, instance) = (self.all, &self.all.snapshot.instances[index]);
        let drawing = Drawing { all, index };
        let first = all.first_suspect();
        let (overview, is_shown) = (drawing.overview(), index == first.map_or(0, |it| it.instance));
        let hidden = if is_shown { "" } else { " hidden" };
        write!(f, r#"<section id="use{index}" data-area="{overview}"{hidden}>"#)?;
        write!(f, "<h3>{}", encode_text(&printable(self.name(index))))?;
        // With nothing on its wires, a drawing stands for every use.
        if let Some(parent) = instance.parent.filter(|_| !instance.signals.is_empty()) {
            let at = all.snapshot.schematic(parent.instance).components[parent.component].position;
            let outer = link(all, parent, &self.name(parent.instance));
            write!(f, " <small>at {at} in {outer}</small>")?;
        }
        f.write_str("</h3>")?;
        let close = first.filter(|_| is_shown).map(|it| all.view(it).grown(CLOSE.0, CLOSE.1));
        drawing.svg(f, close.unwrap_or(overview))?;
        f.write_str("</section>\n")
    }
}

impl Display for Viewer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (title, text) = (encode_text(self.title), self.text);
        let (style, script) = (include_str!("style.css"), include_str!("viewer.mjs"));
        write!(
            f,
            r##"<!DOCTYPE html>
<html lang=en>
<meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
<aside><h1>{title}</h1>
{text}<p class=note>Drag to move the board, and scroll or pinch to zoom. Click a component for its
details, or a blue one to go into it.</p></aside>
<main><nav><button class=back disabled>Back</button><a href="#use0">Main circuit</a>
<button class=whole>Whole board</button>
<button class=out aria-label="Zoom out">&minus;</button><button class=in aria-label="Zoom in">+</button></nav>
<div class=boards tabindex=0>
"##
        )?;
        self.all.drawn.iter().try_for_each(|&index| self.section(f, index))?;
        f.write_str("</div><output></output></main>\n")?;
        write!(f, "<script type=module>\n{script}view(document);\n</script>\n</html>\n")
    }
}
