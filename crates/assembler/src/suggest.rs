//! Finds what a mistyped name was meant to be.

use mipsmaze_isa::{FloatRegister, Register};

/// Longer names are not compared, because the cost grows with the square of the length.
const MAX_NAME_BYTES: usize = 64;

/// The candidate that `typed` most likely stands for, if any is close. A difference in letter case counts least.
///
/// ```
/// assert_eq!(mipsmaze_assembler::nearest("Vist", ["main", "Visit"]), Some("Visit"));
/// ```
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > MAX_NAME_BYTES {
        return None;
    }
    let lower = typed.to_lowercase();
    let tolerance = (typed.len() / 3).clamp(1, 3);
    let sorted = |name: &str| {
        let mut letters = name.as_bytes().to_vec();
        letters.sort_unstable();
        letters
    };
    let ranked =
        candidates.into_iter().filter(|name| name.len().abs_diff(typed.len()) <= tolerance).filter_map(|name| {
            let distance = strsim::osa_distance(&lower, &name.to_lowercase());
            (distance <= tolerance).then(|| {
                let shared_prefix =
                    lower.bytes().zip(name.bytes()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
                ((distance, sorted(typed) != sorted(name), usize::MAX - shared_prefix), name)
            })
        });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, name)| name)
}

/// The register that `typed`, with or without a `$`, most likely stands for.
pub(crate) fn nearest_register(typed: &str) -> Option<String> {
    let bare = typed.trim_start_matches('$').to_lowercase();
    // The letters o and l are easily typed for the digits 0 and 1.
    let spellings = [bare.clone(), bare.replace('o', "0").replace('l', "1"), bare.trim_start_matches('r').to_owned()];
    let is_register = |name: &String| Register::from_name(name).is_some() || FloatRegister::from_name(name).is_some();
    let exact = spellings.iter().map(|bare| format!("${bare}")).find(is_register);
    let near = || nearest(&format!("${bare}"), Register::all().map(Register::name)).map(str::to_owned);
    exact.or_else(|| typed.starts_with('$').then(near).flatten())
}

pub(crate) fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}
