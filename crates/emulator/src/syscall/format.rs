//! Floating-point numbers as each peer prints them: SPIM by C's `%.8f` and `%.18g`, MARS by Java's `toString`.

use mipsmaze_isa::Dialect;

use super::java_digits::{self, Binary};

pub(super) fn single(value: f32, dialect: Dialect) -> String {
    match dialect {
        Dialect::Mars => java(value.into(), Binary::new(value.abs().to_bits().into(), 23, 127)),
        _ => c_special(value.into(), value.is_sign_negative()).unwrap_or_else(|| format!("{value:.8}")),
    }
}

pub(super) fn double(value: f64, dialect: Dialect) -> String {
    match dialect {
        Dialect::Mars => java(value, Binary::new(value.abs().to_bits(), 52, 1023)),
        _ => c_special(value, value.is_sign_negative()).unwrap_or_else(|| c_general(value)),
    }
}

fn c_special(value: f64, negative: bool) -> Option<String> {
    (!value.is_finite())
        .then(|| format!("{}{}", if negative { "-" } else { "" }, if value.is_nan() { "nan" } else { "inf" }))
}

fn c_general(value: f64) -> String {
    let scientific = format!("{value:.17e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    match exponent {
        -4..18 => trimmed(&format!("{value:.*}", (17 - exponent) as usize)),
        _ => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

fn java(value: f64, magnitude: Binary) -> String {
    if value.is_nan() {
        return "NaN".into();
    }
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if value.is_infinite() || value == 0.0 {
        return format!("{sign}{}", if value == 0.0 { "0.0" } else { "Infinity" });
    }
    let (digits, exponent) = java_digits::decimal(magnitude);
    let with_point = |whole: usize| {
        let padded = format!("{digits:0<width$}", width = whole + 1);
        format!("{sign}{}.{}", &padded[..whole], &padded[whole..])
    };
    match exponent {
        0..7 => with_point(exponent as usize + 1),
        -3..0 => format!("{sign}0.{}{digits}", "0".repeat((-1 - exponent) as usize)),
        _ => format!("{}E{exponent}", with_point(1)),
    }
}
