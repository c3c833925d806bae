//! The settings of the 230 space groups, found by the names that people give them.

use std::sync::LazyLock;

/// One way to lay a space group's axes and origin.
pub(super) struct Setting {
    pub number: u8,
    /// Its Hermann-Mauguin symbol.
    pub name: &'static str,
    /// `1` or `2` for the origin, `H` or `R` for the axes, or nothing.
    pub choice: &'static str,
    pub hall: &'static str,
}

/// The tabulated ones and some centred cells, checked against gemmi. Each group's standard one is its first.
static SETTINGS: LazyLock<Vec<Setting>> = LazyLock::new(|| {
    let setting = |line: &'static str| {
        let (number, line) = line.split_once('|')?;
        let (name, hall) = line.split_once('|')?;
        let (name, choice) = name.split_once(':').unwrap_or((name, ""));
        Some(Setting { number: number.parse().ok()?, name, choice, hall })
    };
    include_str!("settings.txt").lines().filter_map(setting).collect()
});

/// What may follow a name, and the choice that it makes. The ICSD writes S and Z for the origins.
const ENDINGS: [(&str, &str); 12] = [
    ("", ""),
    (":1", "1"),
    (":2", "2"),
    (":h", "H"),
    (":r", "R"),
    ("s", "1"),
    ("z", "2"),
    ("o1", "1"),
    ("o2", "2"),
    ("h", "H"),
    ("hr", "H"),
    ("r", "R"),
];

/// The settings that a symbol or a number may mean, the most usual first.
pub(super) fn named(name: &str) -> Vec<&'static Setting> {
    let name = compact(name);
    for (ending, choice) in ENDINGS {
        let Some(stem) = name.strip_suffix(ending) else { continue };
        for spelling in [stem.to_owned(), shortened(stem)] {
            let found: Vec<_> = SETTINGS.iter().filter(|setting| setting.spellings().contains(&spelling)).collect();
            if !found.is_empty() {
                return with_choice(found, choice);
            }
        }
    }
    Vec::new()
}

/// Those of `settings` that make `choice`, or all if none does.
pub(super) fn with_choice(mut settings: Vec<&'static Setting>, choice: &str) -> Vec<&'static Setting> {
    let makes = |setting: &&Setting| !choice.is_empty() && setting.choice.eq_ignore_ascii_case(choice);
    if settings.iter().any(makes) {
        settings.retain(makes);
    }
    settings
}

impl Setting {
    /// As [`compact`] gives them.
    fn spellings(&self) -> Vec<String> {
        let name = self.name.to_lowercase();
        let mut words: Vec<_> = name.split(' ').collect();
        let mut all = vec![words.concat(), self.number.to_string()];
        match self.number {
            3..=15 => words.retain(|&word| word != "1"),
            // The glide plane along the centred face has been called e since 1992.
            39 | 41 | 64 | 67 | 68 => {
                let face = usize::from(name.as_bytes()[0] - b'a');
                // It glides along both edges of that face. In 67 and 68, the letter tells two settings apart.
                for edge in [1, 2].into_iter().filter(|_| self.number < 67) {
                    words[face + 1] = ["a", "b", "c"][(face + edge) % 3];
                    all.push(words.concat());
                }
                words[face + 1] = "e";
            }
            200..=206 | 221..=230 => words[2] = "3",
            _ if self.choice == "H" => words[0] = "h",
            _ => {}
        }
        all.push(words.concat());
        all
    }
}

/// `name` in lower case, without spaces, remarks and the marks of subscripts: `P2(1)/c (No. 14)` is `p21/c`.
fn compact(name: &str) -> String {
    let mut name = name.to_lowercase().replace("origin 1", ":1").replace("origin 2", ":2");
    for (remark, ending) in [("origin choice", ":"), ("hexagonal", ":h"), ("rhombohedral", ":r")] {
        if let Some((stem, rest)) = name.split_once(remark) {
            let origin = rest.trim_start().chars().next().filter(|_| ending == ":");
            name = format!("{stem}{ending}{}", String::from_iter(origin));
        }
    }
    let is_subscript =
        |inside: &str| inside.starts_with(|first: char| first.is_ascii_digit()) && inside.find(')') == Some(1);
    let remark = name.match_indices('(').find(|&(at, _)| !is_subscript(&name[at + 1..]));
    if let Some((at, _)) = remark.filter(|&(at, _)| !name[at..].contains(':')) {
        name.truncate(at);
    }
    let mut compact = String::new();
    for letter in name.chars() {
        match letter {
            '\u{2212}' | '\u{2013}' => compact.push('-'),
            // A bar over the digit before it.
            '\u{304}' | '\u{305}' => compact.insert(compact.len().saturating_sub(1), '-'),
            '₁'..='₅' => compact.extend(char::from_digit(letter as u32 - '₀' as u32, 10)),
            'a'..='z' | '0'..='9' | '-' | '/' | ':' => compact.push(letter),
            _ => {}
        }
    }
    compact
}

/// A full symbol without the axes that its planes imply: `p21/n21/m21/a` is `pnma`.
fn shortened(full: &str) -> String {
    if full.matches('/').count() < 2 && !full.contains('3') {
        return full.to_owned();
    }
    let has_main_axis = matches!(full.as_bytes().get(1), Some(b'4' | b'6'));
    let main_end = full.find('/').filter(|_| has_main_axis).map_or(1, |slash| slash + 1);
    let rest = full[main_end..].replace("21/", "").replace("2/", "");
    let is_cubic = rest.contains('3');
    format!("{}{rest}", &full[..if is_cubic { 1 } else { main_end }])
}
