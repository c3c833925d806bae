//! The step and the time of a frame, from a line of free text.

use super::Frame;

/// The words before a step, best first. `timestep` may also be the length of one, and `i` is CP2K's.
const STEPS: [&str; 6] = ["step", "nstep", "istep", "timestep", "iter", "i"];
const UNITS: [&str; 3] = ["fs", "ps", "ns"];

impl Frame {
    /// Takes its step and time from a `title` such as `Water t= 10.0 step= 5000` or `i = 20, time = 5.0`.
    pub(super) fn read_moment(&mut self, title: &str) {
        let parts = title.split(|c: char| c.is_whitespace() || "=:,;\"()[]".contains(c));
        let words: Vec<&str> = parts.filter(|word| !word.is_empty()).collect();
        let step_after = |key: &str| {
            words.windows(2).filter(|two| two[0].eq_ignore_ascii_case(key)).find_map(|two| two[1].parse().ok())
        };
        self.step = STEPS.into_iter().find_map(step_after);
        // A capital T is a temperature.
        let mut keys = (0..words.len()).filter(|&at| words[at] == "t" || words[at].eq_ignore_ascii_case("time"));
        self.time = keys.find_map(|at| time(&words[at + 1..]));
        if words.first() == Some(&"i") {
            self.timed_in("fs");
        }
    }

    /// Gives its time the `unit` of the format, unless the file has named one.
    pub(super) fn timed_in(&mut self, unit: &'static str) {
        if let Some((_, own)) = &mut self.time {
            own.get_or_insert(unit);
        }
    }
}

/// The number that `words` start with, and any unit before it, stuck to it or after it.
fn time(words: &[&str]) -> Option<(f64, Option<&'static str>)> {
    let unit = UNITS.into_iter().find(|unit| words.iter().take(2).any(|word| is_in_unit(word, unit)));
    let mut numbers = words.iter().take(2).map(|word| word.trim_end_matches(unit.unwrap_or_default()));
    let value: f64 = numbers.find(|word| !word.is_empty())?.parse().ok()?;
    value.is_finite().then_some((value, unit))
}

fn is_in_unit(word: &str, unit: &str) -> bool {
    word.strip_suffix(unit).is_some_and(|number| !number.ends_with(char::is_alphabetic))
}

/// The shortest decimal that `value` stands for, so that 0.1 is not shown as 0.100000001.
pub(super) fn as_decimal(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}
