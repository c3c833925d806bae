//! The range of the numbers that give colours, and whether they are only a few whole ones.

use super::{data::Values, model::Kept, spacing::sample};
use crate::parallel;

/// So many whole numbers can be told apart by their colours.
pub(super) const MOST_CLASSES: usize = 12;
/// How many values show where the bulk lies.
const SAMPLE: usize = 4096;
/// Among fewer values than this, none is wild.
const LEAST_VALUES: usize = 8;
/// At each end, one value in so many may be wild.
const WILD_SHARE: usize = 50;
/// A value is wild if a gap of this many times the range of the rest parts it from them.
const GAP: f64 = 4.0;
/// This many different values beyond a gap are a rare signal, and not wild,
const SIGNAL_VALUES: usize = 4;
/// if the farthest of them is within this factor of the nearest.
const SIGNAL_SPREAD: f64 = 10.0;
/// A repeated value of this size that is far from the rest stands for no data, even if most rows have it.
const LARGE_CODE: f64 = 999.0;

/// The smallest range that holds both.
pub(super) fn cover(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// Some of the finite values of the kept particles, in rising order.
pub(super) fn sorted_sample(values: &Values, count: usize, kept: &Kept) -> Vec<f64> {
    let particles: Vec<usize> = match kept {
        Kept::All => sample(count, SAMPLE).collect(),
        Kept::Only(mask) => {
            let all = parallel::gather(count, |at| mask[at].then_some(at as u32));
            sample(all.len(), SAMPLE).map(|at| all[at] as usize).collect()
        }
    };
    let mut found: Vec<_> = particles.into_iter().map(|at| values.stored(at)).filter(|it| it.is_finite()).collect();
    found.sort_by(f64::total_cmp);
    found
}

/// The middle of a sorted `sample`, without the codes that stand for no data.
pub(super) fn bulk(sample: &[f64]) -> Option<[f64; 2]> {
    let is_code = |value: &f64| [999.0, 9999.0, 99_999.0, 999_999.0].contains(&value.abs().trunc());
    let is_repeated = |at: usize| sample.get(at + 1) == Some(&sample[at]) || at > 0 && sample[at - 1] == sample[at];
    let data = (0..sample.len()).filter(|&at| !(is_repeated(at) && (is_code(&sample[at]) || sample[at].abs() >= 1e20)));
    let data: Vec<_> = data.map(|at| sample[at]).collect();
    let data = if 2 * data.len() > sample.len() { &data } else { sample };
    middle(without_far_repeats(data))
}

/// The ends of a sorted `sample` without the share that may be wild.
fn middle(sample: &[f64]) -> Option<[f64; 2]> {
    let trimmed = if sample.len() < LEAST_VALUES { 0 } else { sample.len().div_ceil(WILD_SHARE) };
    Some([*sample.get(trimmed)?, sample[sample.len() - 1 - trimmed]])
}

/// A sorted `sample` without the value at either end, if that is repeated and far from many others. Zero is data.
fn without_far_repeats(sample: &[f64]) -> &[f64] {
    let runs: Vec<_> = sample.chunk_by(|a, b| a == b).collect();
    let [first, between @ .., last] = &runs[..] else { return sample };
    let inner = middle(&sample[first.len()..sample.len() - last.len()]);
    let Some([low, high]) = inner.filter(|_| between.len() >= LEAST_VALUES) else { return sample };
    let dropped = |run: &[f64], gap: f64| {
        let may_be_code = run[0].abs() >= LARGE_CODE || run[0] != 0.0 && 2 * run.len() < sample.len();
        if run.len() > 1 && may_be_code && gap > GAP * (high - low) { run.len() } else { 0 }
    };
    let start = dropped(first, between[0][0] - first[0]);
    let end = sample.len() - dropped(last, last[0] - between[between.len() - 1][0]);
    &sample[start..end]
}

/// The range of the kept values without the wild ones, and how many those are. `bulk` is of the stored values.
pub(super) fn range(values: &Values, count: usize, kept: &Kept, bulk: Option<[f64; 2]>) -> Option<([f64; 2], usize)> {
    let whole = values.range(count, kept)?;
    let offset = values.offset();
    // The sample may be of a finer precision than the values.
    let Some([mut low, mut high]) = bulk.map(|ends| ends.map(|end| (end + offset).clamp(whole[0], whole[1]))) else {
        return Some((whole, 0));
    };
    if (low - whole[0]).max(whole[1] - high) <= GAP * (high - low) {
        return Some((whole, 0));
    }
    let mut rest = parallel::gather(count, |at| {
        let value = values.stored(at) + offset;
        (kept.has(at) && value.is_finite() && !(low..=high).contains(&value)).then_some(value)
    });
    let distance = move |value: f64| (low - value).max(value - high);
    rest.sort_unstable_by(|a, b| distance(*a).total_cmp(&distance(*b)).then(a.total_cmp(b)));
    let runs: Vec<_> = rest.chunk_by(|a, b| a == b).collect();
    // A long tail has no gaps, and stays.
    let mut wild = 0;
    for (at, run) in runs.iter().enumerate() {
        let value = run[0];
        let is_alike = |other: &&[f64]| distance(other[0]) <= SIGNAL_SPREAD * distance(value);
        let is_signal = runs.get(at + SIGNAL_VALUES - 1).is_some_and(is_alike);
        if high > low && (low - value).max(value - high) > GAP * (high - low) && !is_signal {
            wild += run.len();
        } else {
            [low, high] = cover([low, high], [value; 2]);
        }
    }
    Some(([low, high], wild))
}

/// `value` as a whole number, if it is one.
#[inline]
pub(super) fn whole(value: f64) -> Option<i64> {
    Some(value as i64).filter(|&whole| whole as f64 == value && value.abs() < 1e15)
}

/// The kept values in rising order if they are a few whole numbers and some repeat, and otherwise none.
pub(super) fn classes(values: &Values, count: usize, kept: &Kept, sample: &[f64]) -> Vec<i64> {
    let repeats = few(&mut sample.iter().copied()).is_some_and(|found| found.len() < sample.len());
    repeats.then(|| classes_with(&[], values, count, kept)).flatten().unwrap_or_default()
}

/// The `known` classes and the kept values in rising order, if together they are a few whole numbers.
pub(super) fn classes_with(known: &[i64], values: &Values, count: usize, kept: &Kept) -> Option<Vec<i64>> {
    let runs = parallel::map(count, |run| few(&mut run.filter(|&at| kept.has(at)).map(|at| values.stored(at))));
    let found = runs.into_iter().collect::<Option<Vec<_>>>()?.concat();
    few(&mut known.iter().chain(&found).map(|&class| class as f64))
}

fn few(values: &mut dyn Iterator<Item = f64>) -> Option<Vec<i64>> {
    let mut found = Vec::new();
    for value in values.filter(|value| !value.is_nan()) {
        let class = whole(value)?;
        if let Err(at) = found.binary_search(&class) {
            found.insert(at, class);
            (found.len() <= MOST_CLASSES).then_some(())?;
        }
    }
    Some(found)
}
