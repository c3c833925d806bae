//! Round numbers to mark on a scale.

/// Numbers longer than this are written with a power of ten, if that is shorter.
const LONGEST_PLAIN: usize = 6;

/// Up to `most` multiples of 1, 2 or 5 times a power of ten from `low` to `high`, each with its text.
pub(super) fn between(low: f64, high: f64, most: usize) -> Vec<(f64, String)> {
    let span = high - low;
    if !span.is_normal() {
        return Vec::new();
    }
    let multiples = |(digit, power): (f64, i32)| {
        // The slack takes in an end that was rounded to single precision.
        let step = digit * libm::exp10(power.into());
        ((low / step - 1e-4).ceil(), (high / step + 1e-4).floor(), step, power)
    };
    let steps = (power_of(span) - 1..).take(3).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit, power)));
    let mut choices = steps.map(multiples).peekable();
    // A single tick gives no scale, so rather have too many.
    let (first, last, step, power) = loop {
        let Some(choice) = choices.next() else { return Vec::new() };
        if choice.1 - choice.0 < most as f64 || choices.peek().is_none_or(|next| next.1 <= next.0) {
            break choice;
        }
    };
    let values: Vec<_> = (0..=(last - first) as u32).map(|at| (first + f64::from(at)) * step).collect();

    let written = |exponent: i32| -> Vec<_> { values.iter().map(|&value| text(value, exponent, power)).collect() };
    let longest = |texts: &[String]| texts.iter().map(|text| text.chars().count()).max();
    let plain = written(0);
    let scientific = written(power_of(first.abs().max(last.abs()) * step));
    let is_plain = longest(&plain) <= longest(&scientific).max(Some(LONGEST_PLAIN));
    values.iter().copied().zip(if is_plain { plain } else { scientific }).collect()
}

/// The greatest 1, 2 or 5 times a power of ten that is no more than `most`.
pub(super) fn round_down(most: f64) -> f64 {
    let unit = libm::exp10(power_of(most).into());
    [5.0, 2.0].into_iter().find(|digit| digit * unit <= most).unwrap_or(1.0) * unit
}

/// The power of ten of the first of `value`'s six leading digits, and that of the last which is not zero.
pub(super) fn powers(value: f64) -> [i32; 2] {
    let written = format!("{:.5e}", value.abs());
    let Some((digits, first)) = written.split_once('e') else { return [0; 2] };
    let first: i32 = first.parse().unwrap_or(0);
    [first, first + 2 - digits.trim_end_matches('0').len() as i32]
}

/// Whether `value` is written with no power of ten.
pub(super) fn is_plain(value: f64) -> bool {
    value == 0.0 || (-4..9).contains(&powers(value)[0])
}

/// `value` to six digits, without zeros at the end of its decimals.
pub(super) fn number(value: f64) -> String {
    let [first, last] = powers(value);
    text(value, if is_plain(value) { 0 } else { first }, last)
}

fn power_of(value: f64) -> i32 {
    libm::floor(libm::log10(value) + 1e-9) as i32
}

/// `value` as a multiple of ten to the `exponent`, down to the digit for ten to the `last`.
fn text(value: f64, exponent: i32, last: i32) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    let decimals = (exponent - last).max(0) as usize;
    let number = format!("{:.decimals$}", value / libm::exp10(exponent.into())).replace('-', "−");
    let raise = |letter: char| letter.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
    let raised: String = exponent.to_string().chars().map(|letter| raise(letter).unwrap_or('⁻')).collect();
    if exponent == 0 { number } else { format!("{number}×10{raised}") }
}

#[cfg(test)]
mod tests {
    use super::between;

    fn texts(low: f64, high: f64) -> String {
        between(low, high, 7).into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(texts(0.0, 1.0), "0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(texts(-3.7, 9.2), "−2 0 2 4 6 8");
        assert_eq!(texts(0.1, f64::from(0.7f32)), "0.1 0.2 0.3 0.4 0.5 0.6 0.7");
        assert_eq!(texts(0.0, 3e-12), "0 0.5×10⁻¹² 1.0×10⁻¹² 1.5×10⁻¹² 2.0×10⁻¹² 2.5×10⁻¹² 3.0×10⁻¹²");
        assert_eq!(texts(5_648_340.5, 5_648_381.9), "5648350 5648360 5648370 5648380");
    }

    #[test]
    fn every_range_gets_at_least_two_ticks_inside_it() {
        for (at, most) in (1..3000).zip((3..9).cycle()) {
            let low = f64::from(at % 97 - 48) * 10f64.powi(at % 41 - 20);
            let span = f64::from(at) * 10f64.powi(at % 41 - 22);
            let ticks = between(low, low + span, most);
            assert!((2..=most + 2).contains(&ticks.len()), "{low} {span} {ticks:?}");
            assert!(ticks.iter().all(|(value, _)| (-1e-3..1.001).contains(&((value - low) / span))));
        }
    }
}
