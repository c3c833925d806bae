//! The frame, the step and the time, as text.

use super::ticks;

/// The most digits of the latest time of a movie that the decimals of its earlier times can call for.
const MOST_DIGITS: i32 = 7;

/// When a frame is.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Clock {
    pub frame: usize,
    pub step: Option<i64>,
    /// With its unit, if that is known.
    pub time: Option<(f64, Option<&'static str>)>,
}

/// How a clock is read.
#[derive(Debug, Clone, Default)]
pub(crate) struct Timing {
    /// The time of a step, or of a frame if there are no steps. It replaces the file's time.
    pub time_step: Option<f64>,
    pub unit: Option<String>,
    /// The decimals of every time in a movie.
    pub decimals: Option<usize>,
}

impl Timing {
    pub fn time(&self, clock: Clock) -> Option<f64> {
        let counted = self.time_step.map(|each| each * clock.step.map_or(clock.frame as f64, |step| step as f64));
        counted.or(clock.time.map(|(time, _)| time))
    }

    /// `template` with its fields filled in. What is filled in is not searched again.
    pub(super) fn fill(&self, template: &str, clock: Clock) -> String {
        let fields = [
            ("frame}", Some(clock.frame.to_string())),
            ("step}", clock.step.map(|step| step.to_string())),
            ("time}", self.time_text(clock)),
        ];
        let mut pieces = template.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |text, piece| {
            let filled = fields.iter().find_map(|(name, value)| Some((value.as_ref()?, piece.strip_prefix(name)?)));
            match filled {
                Some((value, rest)) => text + value + rest,
                None => text + "{" + piece,
            }
        })
    }

    /// Settles the decimals that show the times of all `clocks`, and gives a clock whose texts are as long as any.
    pub(super) fn settle(&mut self, clocks: &[Clock]) -> Clock {
        let times = clocks.iter().filter_map(|&clock| self.time(clock)).filter(|&time| time != 0.0);
        let powers: Vec<_> = times.filter(|&time| ticks::is_plain(time)).map(ticks::powers).collect();
        let first = powers.iter().map(|[first, _]| *first).max().unwrap_or(0);
        let last = powers.iter().map(|[_, last]| *last).min().unwrap_or(0);
        self.decimals = Some((-last).min(MOST_DIGITS - 1 - first).max(0) as usize);
        let longest = |template: &str| {
            let longest = clocks.iter().max_by_key(|&&clock| self.fill(template, clock).chars().count());
            longest.copied().unwrap_or_default()
        };
        let step = longest(if self.time_step.is_some() { "{step}{time}" } else { "{step}" }).step;
        Clock { frame: longest("{frame}").frame, step, time: longest("{time}").time }
    }

    fn time_text(&self, clock: Clock) -> Option<String> {
        let time = self.time(clock)?;
        let number = match self.decimals.filter(|_| ticks::is_plain(time)) {
            Some(decimals) => format!("{time:.decimals$}").replace('-', "−"),
            None => ticks::number(time),
        };
        let files_unit = clock.time.filter(|_| self.time_step.is_none()).and_then(|(_, unit)| unit);
        let unit = self.unit.as_deref().or(files_unit).filter(|unit| !unit.is_empty());
        Some(unit.map_or(number.clone(), |unit| format!("{number} {unit}")))
    }
}
