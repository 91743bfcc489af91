//! `printf`, as Vulkan's debug layer has it: C's conversions, and `%v3f` and the like for vectors.

use ir::Number;
use ir::fold::Numbers;

use super::Wave;
use crate::code::{Operand, each};

/// No width or precision counts for more.
const WIDEST: usize = 256;

impl Wave<'_> {
    pub(super) fn print(&mut self, format: &str, operands: &[Operand]) {
        for invocation in each(self.live()) {
            let line =
                format_line(format, &mut operands.iter().map(|operand| self.registers.numbers(operand, invocation)));
            self.log.printed.push(line);
        }
    }
}

/// A conversion that is unknown, or that has no argument, stays as it is written.
fn format_line(mut format: &str, arguments: &mut dyn Iterator<Item = Numbers>) -> String {
    let mut line = String::new();
    while let Some((text, rest)) = format.split_once('%') {
        line.push_str(text);
        if let Some((conversion, after)) = Conversion::parse(rest)
            && let Some(lanes) = arguments.next()
        {
            let texts: Vec<String> = lanes.iter().map(|&lane| conversion.apply(lane)).collect();
            line.push_str(&texts.join(", "));
            format = after;
        } else {
            line.push('%');
            format = rest.strip_prefix('%').unwrap_or(rest);
        }
    }
    line + format
}

/// What one `%` asks for.
struct Conversion<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

impl<'a> Conversion<'a> {
    /// Reads what follows a `%`, and gives the rest too.
    fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let split = |text: &'a str, set: &str| text.split_at(text.find(|c| !set.contains(c)).unwrap_or(text.len()));
        let number = |text| {
            let (digits, rest) = split(text, "0123456789");
            (digits.parse().unwrap_or(0).min(WIDEST), rest)
        };
        let (flags, rest) = split(text, "-+0");
        let (width, rest) = number(rest);
        let (precision, rest) = match rest.strip_prefix('.').map(number) {
            Some((precision, rest)) => (Some(precision), rest),
            None => (None, rest),
        };
        // The argument's own type says how wide it is, and how many lanes it has.
        let (_, rest) = split(rest, "v234lh");
        let letter = rest.chars().next().filter(|&letter| "diuoxXfFeEgG".contains(letter))?;
        Some((Self { flags, width, precision, letter }, &rest[1..]))
    }

    /// One lane as text, padded to the width.
    fn apply(&self, number: Number) -> String {
        let value = number.to_float();
        let precision = self.precision.unwrap_or(6);
        let mut text = match self.letter.to_ascii_lowercase() {
            'd' | 'i' => Number::from_bits(number.scalar().to_signed(), number.bits())
                .to_integer()
                .to_string(),
            'u' => number.bits().to_string(),
            'o' => format!("{:o}", number.bits()),
            'x' => format!("{:x}", number.bits()),
            _ if !value.is_finite() => value.to_string().to_ascii_lowercase(),
            'f' => format!("{value:.precision$}"),
            'e' => scientific(value, precision)
                .map_or_else(String::new, |(digits, exponent)| with_exponent(&digits, exponent)),
            _ => shortest(value, precision.max(1)).unwrap_or_default(),
        };
        if self.letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        if self.flags.contains('+') && !text.starts_with('-') {
            text.insert(0, '+');
        }
        let (at, filler) = if self.flags.contains('-') {
            (text.len(), " ")
        } else if self.flags.contains('0') {
            (usize::from(text.starts_with(['+', '-'])), "0")
        } else {
            (0, " ")
        };
        text.insert_str(at, &filler.repeat(self.width.saturating_sub(text.len())));
        text
    }
}

/// The digits of `value`, rounded to `precision` places after the first, and its exponent.
fn scientific(value: f64, precision: usize) -> Option<(String, i32)> {
    let text = format!("{value:.precision$e}");
    let (digits, exponent) = text.split_once('e')?;
    Some((digits.into(), exponent.parse().ok()?))
}

fn with_exponent(digits: &str, exponent: i32) -> String {
    format!("{digits}e{exponent:+03}")
}

/// `%g`.
fn shortest(value: f64, significant: usize) -> Option<String> {
    let (digits, exponent) = scientific(value, significant - 1)?;
    Some(match usize::try_from(significant as i32 - 1 - exponent) {
        Ok(precision) if exponent >= -4 => trim_fraction(&format!("{value:.precision$}")).into(),
        _ => with_exponent(trim_fraction(&digits), exponent),
    })
}

/// Drops the zeros at the end of a fraction, and its point if nothing is left.
fn trim_fraction(digits: &str) -> &str {
    if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        digits
    }
}

#[cfg(test)]
mod tests {
    use ir::Number;
    use ir::fold::Numbers;

    #[test]
    fn conversions_are_those_of_c() {
        let cases: [(&str, &[Number], &str); 9] = [
            ("%d%%", &[(-3).into()], "-3%"),
            ("%+05d|", &[7.into()], "+0007|"),
            ("%-4X|", &[255u32.into()], "FF  |"),
            ("%.2v2f", &[1.5f32.into(), (-2f32).into()], "1.50, -2.00"),
            ("%e", &[1500f32.into()], "1.500000e+03"),
            ("%g", &[0.25f32.into()], "0.25"),
            ("%g", &[1e7f32.into()], "1e+07"),
            ("%u %u", &[1u32.into()], "1 %u"),
            ("%é %", &[1u32.into()], "%é %"),
        ];
        for (format, lanes, expected) in cases {
            assert_eq!(super::format_line(format, &mut std::iter::once(Numbers::from_slice(lanes))), expected);
        }
    }
}
