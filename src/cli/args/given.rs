//! Arguments that remember how they were typed, so that a command can be written out again.

use clap::{ArgMatches, Args, Command, FromArgMatches, parser::ValueSource};
use std::{ffi::OsString, ops::Deref};

/// The arguments `A`, and what was typed for them.
pub struct Given<A> {
    args: A,
    matches: ArgMatches,
}

impl<A: Args> Given<A> {
    /// Words that give `A` again, but without the arguments whose field names are in `except`.
    ///
    /// Options come first, each as one word. The rest follow a `--` if they could be taken for options.
    pub fn words(&self, except: &[&str]) -> Vec<OsString> {
        let mut options = Vec::new();
        let mut rest = Vec::new();
        for arg in A::augment_args(Command::new("")).get_arguments() {
            let id = arg.get_id().as_str();
            if except.contains(&id) || self.matches.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            let values = self.matches.get_raw(id).into_iter().flatten();
            match arg.get_long() {
                None => rest.extend(values.map(OsString::from)),
                Some(long) if !arg.get_action().takes_values() => options.push(format!("--{long}").into()),
                Some(long) => {
                    options.extend(values.map(|value| [format!("--{long}=").as_ref(), value].into_iter().collect()))
                }
            }
        }
        if rest.iter().any(|word| word.as_encoded_bytes().starts_with(b"-")) {
            options.push("--".into());
        }
        [options, rest].concat()
    }
}

impl<A> Deref for Given<A> {
    type Target = A;

    fn deref(&self) -> &A {
        &self.args
    }
}

impl<A: FromArgMatches> FromArgMatches for Given<A> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { args: A::from_arg_matches(matches)?, matches: matches.clone() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

impl<A: Args> Args for Given<A> {
    fn augment_args(command: Command) -> Command {
        A::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        A::augment_args_for_update(command)
    }
}
