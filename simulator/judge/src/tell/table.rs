//! A truth table, or a run tick by tick.

use std::fmt;

use serde_json::{Value, json};

/// Values in columns. Its `Display` marks the wrong rows with `>`.
#[derive(Clone, Debug)]
pub struct Table {
    /// What it shows.
    pub title: String,
    /// One for each column.
    pub headings: Vec<String>,
    /// From the top.
    pub rows: Vec<Row>,
}

/// One input, or one tick.
#[derive(Clone, Debug)]
pub struct Row {
    /// One for each column.
    pub cells: Vec<String>,
    /// What should have been there; empty if the row is right.
    pub correction: String,
}

/// A line of a program or a table.
pub(super) struct ListedLine {
    pub text: String,
    pub is_wrong: bool,
}

impl Table {
    pub(super) fn lines(&self) -> Vec<ListedLine> {
        let headings = Row { cells: self.headings.clone(), correction: String::new() };
        let rows = || [&headings].into_iter().chain(&self.rows);
        let width = |column: usize| rows().map(|row| row.cells[column].chars().count()).max();
        let widths: Vec<usize> = (0..self.headings.len()).filter_map(width).collect();
        let line = |Row { cells, correction }: &Row| {
            let is_wrong = !correction.is_empty();
            let cells = cells.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}"));
            let (mark, cells) = (if is_wrong { '>' } else { ' ' }, Vec::from_iter(cells));
            let text = format!("{mark} {}  {correction}", cells.join("  "));
            ListedLine { text: text.trim_end().to_owned(), is_wrong }
        };
        rows().map(line).collect()
    }

    /// Its title, headings and rows.
    pub fn to_json(&self) -> Value {
        let row = |Row { cells, correction }: &Row| json!({ "cells": cells, "wrong": !correction.is_empty(), "correction": correction });
        let rows = Value::from_iter(self.rows.iter().map(row));
        json!({ "title": self.title, "headings": self.headings, "rows": rows })
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:", self.title)?;
        self.lines().iter().try_for_each(|line| writeln!(f, "{}", line.text))
    }
}
