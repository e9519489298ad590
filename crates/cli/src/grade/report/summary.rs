//! The class as a whole, and its summary for the terminal.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use mipsmaze_grader::Verdict;
use mipsmaze_isa::plural;

use super::{Graded, one_line};
use crate::output::{BAD, GOOD};

const MAX_MISTAKES: usize = 10;
const MAX_NAME_COLUMNS: usize = 32;
const MAX_REASON_COLUMNS: usize = 160;

pub(super) fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

pub(super) fn mean(class: &[Graded]) -> f64 {
    rounded(class.iter().map(|graded| graded.assessment.score()).sum::<f64>() / class.len() as f64)
}

/// The class's figures in a sentence.
pub(super) fn headline(class: &[Graded]) -> String {
    let mut scores: Vec<_> = class.iter().map(|graded| graded.assessment.score()).collect();
    scores.sort_by(f64::total_cmp);
    let median = rounded(f64::midpoint(scores[(scores.len() - 1) / 2], scores[scores.len() / 2]));
    format!(
        "{}: mean {} and median {median} of {} points; {} with full marks",
        plural(class.len(), "submission"),
        mean(class),
        class[0].assessment.max_score(),
        class.iter().filter(|graded| graded.has_full_marks()).count()
    )
}

/// The commonest mistakes, each with the number of students who made it.
pub(super) fn common_mistakes<'a>(class: &'a [Graded]) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    for mistake in class.iter().flat_map(Graded::mistakes) {
        *counts.entry(mistake).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.truncate(MAX_MISTAKES);
    counts
}

/// Why a student lost marks, in a line.
pub(super) fn reason(graded: &Graded) -> String {
    one_line(&match graded.assessment.verdict {
        Some(Verdict::NotAssembled) => graded.assessment.explanation.replacen("it does not assemble: ", "", 1),
        _ => graded.mistakes().join("; "),
    })
}

fn shortened(reason: String) -> String {
    match reason.char_indices().nth(MAX_REASON_COLUMNS) {
        Some((end, _)) => format!("{}...", &reason[..end]),
        None => reason,
    }
}

pub(super) fn write(class: &[Graded], out: &mut dyn Write) -> io::Result<()> {
    let widest = |text: fn(&Graded) -> String| class.iter().map(|one| text(one).chars().count()).max().unwrap_or(0);
    let points = |graded: &Graded| format!("{}/{}", graded.assessment.score(), graded.assessment.max_score());
    let name_width = widest(|graded| graded.student.name.clone()).min(MAX_NAME_COLUMNS);
    let (points_width, verdict_width) = (widest(points), widest(|graded| graded.verdict()));
    for graded in class {
        let style = if graded.has_full_marks() { GOOD } else { BAD };
        let line = format!(
            "{:name_width$}  {style}{:>points_width$}{style:#}  {:verdict_width$}  {}",
            one_line(&graded.student.name),
            points(graded),
            graded.verdict(),
            shortened(reason(graded))
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "\n{}", headline(class))?;
    let mistakes = common_mistakes(class);
    if !mistakes.is_empty() {
        writeln!(out, "\nMost common mistakes:")?;
    }
    mistakes.iter().try_for_each(|(mistake, count)| writeln!(out, "{count:>5}  {}", one_line(mistake)))
}
