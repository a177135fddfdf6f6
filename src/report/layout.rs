//! Figures and tables for a terminal. All text passes through `printable` here.

use std::fmt::Write;

use anstyle::Style;
use indicatif::{DecimalBytes, HumanCount};

use crate::terminal::printable;

#[derive(Default)]
pub struct Page(pub String);

impl Page {
    pub fn line(&mut self, text: &str) {
        self.styled(Style::new(), text);
    }

    pub fn heading(&mut self, text: &str) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.styled(Style::new().bold(), text);
    }

    /// A table under a heading, or nothing if it has no rows. `sides` has a `<` or `>` for each column.
    pub fn table(&mut self, heading: &str, sides: &str, rows: impl IntoIterator<Item = Vec<String>>) {
        let rows: Vec<_> = rows.into_iter().collect();
        if rows.is_empty() {
            return;
        }
        self.heading(heading);
        let width = |column| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max()
        };
        let widths: Vec<usize> = (0..sides.len()).filter_map(width).collect();
        for row in &rows {
            let cells = row.iter().zip(&widths).zip(sides.chars()).map(|((cell, &width), side)| {
                if side == '>' { format!("  {cell:>width$}") } else { format!("  {cell:<width$}") }
            });
            self.line(cells.collect::<String>().trim_end());
        }
    }

    fn styled(&mut self, style: Style, text: &str) {
        let _ = writeln!(self.0, "{style}{}{style:#}", printable(text.as_bytes(), usize::MAX));
    }
}

pub fn number(count: u64) -> String {
    HumanCount(count).to_string()
}

/// `1 call`, `1,200 calls`.
pub fn so_many(count: u64, noun: &str) -> String {
    crate::terminal::counted(count as usize, noun).replacen(&count.to_string(), &number(count), 1)
}

pub fn size(bytes: u64) -> String {
    DecimalBytes(bytes).to_string()
}

pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole.max(1) as f64)
}
