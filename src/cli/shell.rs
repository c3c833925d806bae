//! Commands for the user to paste into a shell.

/// PowerShell takes any of these for a single quote.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

/// A line that the system's shell splits into `words`: PowerShell on Windows, and a POSIX shell elsewhere.
pub fn quote(words: &[impl AsRef<str>]) -> String {
    let words = words.iter().map(AsRef::as_ref);
    if cfg!(windows) {
        words.map(for_powershell).collect::<Vec<_>>().join(" ")
    } else {
        shlex::try_join(words).expect("arguments and the environment hold no NUL")
    }
}

fn for_powershell(word: &str) -> String {
    // It splits a word that starts with a dash at a dot or a colon.
    let marks = if word.starts_with('-') { "-_=" } else { "-_=./\\:" };
    let is_plain = word.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter));
    if is_plain && !matches!(word, "" | "--") {
        return word.to_owned();
    }
    let copies = |letter| std::iter::repeat_n(letter, 1 + usize::from(SINGLE_QUOTES.contains(&letter)));
    format!("'{}'", word.chars().flat_map(copies).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::for_powershell;

    #[test]
    fn words_stay_text_in_powershell() {
        for plain in ["render", "--size", "640x360", r"C:\data\a.pdb"] {
            assert_eq!(for_powershell(plain), plain);
        }
        for special in ["", "--", "a b", "1,2", "$(calc)", "a;b", "a`n", "@all", "-o.png", "\"a\""] {
            assert_eq!(for_powershell(special), format!("'{special}'"));
        }
        assert_eq!(for_powershell("it's ’"), "'it''s ’’'");
    }
}
