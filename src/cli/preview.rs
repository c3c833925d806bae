//! The picture in a terminal: two pixels to a character, in 24-bit colour, which needs nothing of SSH.

use super::tell;
use crate::{
    output::{Look, thumbnail},
    render::Film,
};
use console::Term;
use std::fmt::Write;

/// Wider pictures would be slow over a thin connection.
const MOST_COLUMNS: u16 = 120;
/// Lines that are left for the bar and the summary.
const MARGIN: u16 = 3;

#[derive(Default)]
pub struct Preview {
    /// The lines of the picture on the screen, which the next one covers.
    lines: usize,
    /// A log cannot be drawn over, so it gets only the last picture.
    held_back: Option<String>,
}

impl Preview {
    pub fn draw(&mut self, film: &Film, look: &Look) {
        let terminal = Term::stderr();
        let (lines, columns) = terminal.size();
        let most = [columns.clamp(1, MOST_COLUMNS), 2 * lines.saturating_sub(MARGIN).clamp(1, 1000)];
        let rows = thumbnail(film, look, most.map(u32::from));
        let text = rows.chunks(2).map(line).collect::<Vec<_>>().join("\n");
        if !terminal.is_term() {
            self.held_back = Some(text);
            return;
        }
        terminal.move_cursor_up(self.lines).ok();
        tell(text);
        self.lines = rows.len().div_ceil(2);
    }

    /// Leaves the picture on the screen where it is.
    pub fn leave(&mut self) {
        self.lines = 0;
    }

    pub fn finish(&mut self) {
        self.held_back.take().into_iter().for_each(tell);
    }
}

/// Upper half blocks, with the first row as their ink and the second as their paper.
fn line(rows: &[Vec<[u8; 3]>]) -> String {
    let mut text = String::new();
    for x in 0..rows[0].len() {
        for (row, layer) in rows.iter().zip([38, 48]).filter(|(row, _)| x == 0 || row[x] != row[x - 1]) {
            let [red, green, blue] = row[x];
            write!(text, "\x1b[{layer};2;{red};{green};{blue}m").ok();
        }
        text.push('▀');
    }
    text + "\x1b[0m"
}
