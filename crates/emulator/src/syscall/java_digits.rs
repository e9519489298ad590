//! The digits that Java 17 and earlier choose for a number. They identify it, but are not always the fewest that do:
//! 2^31 as a single is 2.14748365E9. Students compare their output with MARS's, so the quirks are kept.

use num_bigint::BigUint;

/// A positive number, `significand * 2^exponent`, whose neighbours lie `2^exponent` away.
#[derive(Clone, Copy)]
pub(super) struct Binary {
    significand: u64,
    exponent: i32,
}

impl Binary {
    pub(super) fn new(bits: u64, fraction_bits: u32, bias: i32) -> Binary {
        let (biased, fraction) = ((bits >> fraction_bits) as i32, bits & ((1 << fraction_bits) - 1));
        Binary {
            significand: fraction | u64::from(biased > 0) << fraction_bits,
            exponent: biased.max(1) - bias - fraction_bits as i32,
        }
    }
}

/// The digits, and the power of ten of the first.
pub(super) fn decimal(number: Binary) -> (String, i32) {
    let Binary { significand, exponent } = number;
    let is_small_integer =
        exponent + significand.trailing_zeros() as i32 >= 0 && exponent + (significand.ilog2() as i32) < 63;
    let (digits, scale) = if is_small_integer { whole_number(number) } else { generate(number) };
    let text = digits.to_string();
    (text.trim_end_matches('0').to_owned(), scale + text.len() as i32 - 1)
}

/// A whole number keeps every digit that is worth at least a fortieth of the gap to its neighbours.
fn whole_number(Binary { significand, exponent }: Binary) -> (u64, i32) {
    let value = if exponent < 0 { significand >> -exponent } else { significand << exponent };
    let dropped = if exponent > 2 { (1u64 << (exponent - 2)).ilog10() } else { 0 };
    let unit = 10u64.pow(dropped);
    ((value + unit / 2) / unit, dropped as i32)
}

/// Steele and White's method: gives digits until the rest is within half a gap of the number. The result is an integer
/// and the power of ten that scales it.
fn generate(Binary { significand, exponent }: Binary) -> (u64, i32) {
    let top_bit = exponent + significand.ilog2() as i32;
    // Java's estimate of the first digit's place, by a tangent to the logarithm. It may be one too high.
    let fraction = significand as f64 / f64::from(significand.ilog2()).exp2();
    let estimate = ((fraction - 1.5) * 0.289_529_654 + 0.176_091_259 + f64::from(top_bit) * std::f64::consts::LOG10_2)
        .floor() as i32;

    // The number is rest / unit, and the margin has the same denominator. A power of two has a nearer neighbour below.
    let margin_exponent = exponent - if significand.is_power_of_two() { 2 } else { 1 };
    let scaled = |twos: i32, fives: i32| {
        BigUint::from(5u32).pow(fives.max(0) as u32) << (twos - margin_exponent.min(estimate)) as usize
    };
    let mut rest = scaled(exponent, -estimate) * significand;
    let mut margin = scaled(margin_exponent, -estimate);
    let unit = scaled(estimate, estimate);
    // Java works in an `int` or a `long` if ten units fit one.
    let word_bits = [32, 64].into_iter().find(|&bits| (&unit * 10u32).bits() < bits);
    let overflows = |number: &BigUint| word_bits.is_some_and(|bits| (number * 10u32).bits() >= bits);

    let (mut digits, mut scale, mut first_place) = (0, estimate, estimate);
    loop {
        digits = 10 * digits + u64::try_from(&rest / &unit).unwrap_or(0);
        rest %= &unit;
        let may_round_down = rest < margin;
        let reach = &rest + &margin;
        // When its sum overflows but the margin does not, Java misses the chance to round up.
        let is_missed = overflows(&reach) && !overflows(&margin);
        let may_round_up = reach > unit && !is_missed || word_bits.is_none() && reach == unit;
        let is_first = scale == estimate;
        if is_first && digits == 0 && !may_round_up {
            first_place -= 1;
        }
        // Scientific notation always shows a digit after the point.
        let needs_another_digit = is_first && !(-3..8).contains(&first_place);
        if (may_round_down || may_round_up) && !needs_another_digit {
            let past_half = (&rest * 2u32).cmp(&unit).then((digits % 2).cmp(&0)).is_gt();
            return (digits + u64::from(may_round_up && (!may_round_down || past_half)), scale);
        }
        (rest, margin, scale) = (rest * 10u32, margin * 10u32, scale - 1);
    }
}
