//! The user's options for `sbatch`.

use crate::{Error, Result};
use std::ffi::OsString;

/// Options that would break the submission, their short forms, and what to do in their place.
const RESERVED: [(&str, &str, &str); 9] = [
    ("--array", "-a", "give --tasks before the --, and --throttle to run only some at a time"),
    ("--job-name", "-J", "leave it out: jobs are found again by their names"),
    ("--output", "-o", "leave it out: logs go to OUTPUT.slurm; options of spherule go before the --"),
    ("--error", "-e", "leave it out: logs go to OUTPUT.slurm"),
    ("--chdir", "-D", "change to that folder first"),
    ("--clusters", "-M", "set SLURM_CLUSTERS, which squeue reads too"),
    ("--ntasks", "-n", "give --tasks before the --, or --cpus-per-task after it"),
    ("--test-only", "--test-only", "give --dry-run before the --"),
    ("--wrap", "--wrap", "leave it out"),
];
/// The short options that take no value, so that others can follow them in one word.
const SWITCHES: [char; 6] = ['H', 'O', 'Q', 's', 'v', 'W'];

/// Options that `sbatch` can be given.
pub struct Options {
    pub words: Vec<OsString>,
    /// The partitions that they or the environment choose, with commas between them.
    pub partitions: Option<String>,
}

impl Options {
    pub fn new(given: &[OsString]) -> Result<Self> {
        let mut options = Self { words: Vec::new(), partitions: std::env::var("SBATCH_PARTITION").ok() };
        let mut words = given.iter().peekable();
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            if !text.starts_with('-') {
                return Err(Error::new(format!("`{text}` is not an option of sbatch"))
                    .help("only options such as --partition=long go after the --"));
            }
            let (switches, name, attached) = split(&text);
            if let Some((long, _, help)) = RESERVED.iter().find(|(long, short, _)| names(&name, long, short)) {
                return Err(Error::new(format!("sbatch's {long} cannot be given to submit")).help(help));
            }
            // It would keep back the job's number, and hide nothing else.
            if names(&name, "--quiet", "-Q") {
                continue;
            }
            match switches.contains('Q') {
                true => options.words.push(text.replacen('Q', "", switches.matches('Q').count()).into()),
                false => options.words.push(word.clone()),
            }
            let value = words.next_if(|next| attached.is_none() && !next.as_encoded_bytes().starts_with(b"-"));
            options.words.extend(value.cloned());
            if names(&name, "--partition", "-p") {
                options.partitions = attached.map(String::from).or(value.map(|value| value.display().to_string()));
            }
        }
        options.words.retain(|word| word != "-");
        Ok(options)
    }
}

/// A word's leading switches, the name of the option that follows them, and a value that is attached to it.
fn split(word: &str) -> (&str, String, Option<&str>) {
    if word.starts_with("--") {
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        return ("", name.into(), value);
    }
    let rest = word[1..].trim_start_matches(SWITCHES);
    let (letter, value) = rest.split_at(rest.ceil_char_boundary(1));
    (&word[1..word.len() - rest.len()], format!("-{letter}"), Some(value).filter(|value| !value.is_empty()))
}

/// Whether `name` is this option. `sbatch` also takes the start of a long name.
fn names(name: &str, long: &str, short: &str) -> bool {
    name == short || name.len() >= "--abc".len() && long.starts_with(name)
}
