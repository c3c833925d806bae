//! The numbers in a file's name.

/// A number as it is written, with the text before it.
pub(super) struct Numeral<'a> {
    /// Without the `+` or `-` that may be the number's sign.
    pub before: &'a str,
    pub has_minus: bool,
    /// With any points among them. Empty for the text that ends a name.
    pub digits: &'a str,
    /// Such as `e-05`.
    pub exponent: &'a str,
}

impl<'a> Numeral<'a> {
    /// All of `name`, in order.
    pub fn all(mut name: &'a str) -> Vec<Self> {
        let mut all = Vec::new();
        while !name.is_empty() {
            let (text, rest) = name.split_at(name.find(|letter: char| letter.is_ascii_digit()).unwrap_or(name.len()));
            // A hyphen between two numbers, as in a date, is no sign.
            let may_be_signed = !rest.is_empty() && (all.is_empty() || text.len() > 1);
            let before = text.strip_suffix(['-', '+']).filter(|_| may_be_signed).unwrap_or(text);
            let mut end = digit_count(rest);
            while let Some(more @ 1..) = rest[end..].strip_prefix('.').map(digit_count) {
                end += 1 + more;
            }
            let (digits, rest) = rest.split_at(end);
            let (exponent, rest) = rest.split_at(exponent_length(rest).unwrap_or(0));
            all.push(Self { before, has_minus: &text[before.len()..] == "-", digits, exponent });
            name = rest;
        }
        all
    }

    /// The digits after its last point.
    pub fn tail(&self) -> Option<&'a str> {
        self.digits.rsplit_once('.').map(|(_, tail)| tail)
    }
}

fn digit_count(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// That of the exponent that `text` starts with. The `e5` in a code such as `1e5a` is none.
fn exponent_length(text: &str) -> Option<usize> {
    let signed = text.strip_prefix(['e', 'E'])?;
    let digits = signed.strip_prefix(['-', '+']).unwrap_or(signed);
    let count = digit_count(digits);
    let is_code = digits.len() == signed.len() && digits[count..].starts_with(char::is_alphabetic);
    ((1..=3).contains(&count) && !is_code).then_some(text.len() - digits.len() + count)
}
