//! The plot of cycles per frame against the budget.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use symphony_session::profile::Point;

const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 360.0;
const LEFT: f64 = 80.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = HEIGHT - 40.0;

/// A bar for each column of pixels: the worst frame at that time, red if it is over the budget.
pub fn svg(frames: &[Point], budget: u64) -> Result<String, fmt::Error> {
    let seconds = frames.last().map_or(1.0, |frame| frame.time.as_secs_f64());
    let worst = frames.iter().map(|frame| frame.cycles).max().unwrap_or(0);
    let cycles = 1.08 * worst.max(budget).max(1) as f64;
    let x = |time: f64| LEFT + (RIGHT - LEFT) * time / seconds;
    let y = |cost: f64| BOTTOM - (BOTTOM - TOP) * cost / cycles;

    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">
<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>
<text x="{LEFT}" y="24" font-size="16">Cycles per frame: worst {worst}, budget {budget}</text>
"#
    );
    for (cost, label) in marks(cycles) {
        let y = y(cost);
        writeln!(svg, r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="gainsboro"/>"#)?;
        writeln!(
            svg,
            r#"<text x="{}" y="{:.1}" text-anchor="end">{label}</text>"#,
            LEFT - 8.0,
            y + 4.0
        )?;
    }
    for (time, label) in marks(seconds) {
        let (x, y) = (x(time), BOTTOM + 20.0);
        writeln!(svg, r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{label} s</text>"#)?;
    }
    let mut columns: BTreeMap<u32, u64> = BTreeMap::new();
    for frame in frames {
        let cost = columns.entry(x(frame.time.as_secs_f64()) as u32).or_default();
        *cost = frame.cycles.max(*cost);
    }
    for (column, cost) in columns {
        let colour = if cost > budget { "crimson" } else { "steelblue" };
        let top = y(cost as f64);
        writeln!(svg, r#"<path d="M{column}.5 {BOTTOM}V{top:.1}" stroke="{colour}"/>"#)?;
    }
    let y = y(budget as f64);
    writeln!(svg, r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="crimson" stroke-dasharray="6 4"/>"#)?;
    writeln!(svg, r#"<text x="{}" y="{:.1}" fill="crimson">budget</text>"#, LEFT + 4.0, y - 6.0)?;
    Ok(svg + "</svg>\n")
}

/// Round values from 0 to `end`, with their labels.
fn marks(end: f64) -> impl Iterator<Item = (f64, String)> {
    const MOST: f64 = 10.0;
    let power = (end / MOST).log10().floor();
    let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * 10f64.powf(power));
    let step = steps.into_iter().find(|step| end / step <= MOST).unwrap_or(end);
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    (0..=(end / step) as u32).map(move |index| {
        let value = f64::from(index) * step;
        (value, format!("{value:.decimals$}"))
    })
}
