//! The reports that other programs read: the gradebook, JSON and Gradescope's results.

use std::io::{self, Write};

use mipsmaze_grader::TestResult;
use serde_json::{Value, json};

use super::{Graded, one_line, summary};
use crate::assess::debug_command;
use crate::output::{JSON_VERSION, write_json};
use crate::render::harmless;

const MAX_GRADESCOPE_MESSAGES: usize = 20;

/// Text that a spreadsheet will not take for a formula.
fn cell(text: &str) -> String {
    let text = one_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

pub(super) fn csv(class: &[Graded], out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::WriterBuilder::new().flexible(true).from_writer(out);
    let tests = class[0].assessment.tests.iter().map(|test| cell(&test.name));
    let [before, after] = [["name", "score", "max_score", "verdict"], ["id", "late", "path", "comment"]];
    table.write_record(before.map(String::from).into_iter().chain(tests).chain(after.map(String::from)))?;
    for graded in class {
        let Graded { student, assessment, .. } = graded;
        let before =
            [cell(&student.name), assessment.score().to_string(), assessment.max_score().to_string(), graded.verdict()];
        let tests = assessment.tests.iter().map(|test| test.score.to_string());
        let late = if student.is_late { "late" } else { "" };
        let after = [student.id.as_deref().unwrap_or(""), late, &student.path, &summary::reason(graded)].map(cell);
        table.write_record(before.into_iter().chain(tests).chain(after))?;
    }
    table.flush()
}

pub(super) fn json(class: &[Graded], out: &mut dyn Write) -> io::Result<()> {
    let submission = |graded: &Graded| {
        let mut object = graded.json.clone();
        object["name"] = json!(graded.student.name);
        object["id"] = json!(graded.student.id);
        object["late"] = json!(graded.student.is_late);
        object["path"] = json!(graded.student.path);
        object["file"] = json!(graded.file);
        object["mistakes"] = json!(graded.mistakes());
        object["remarks"] = json!(graded.remarks);
        object
    };
    let submissions: Vec<_> = class.iter().map(submission).collect();
    write_json(out, &json!({ "version": JSON_VERSION, "submissions": submissions }))
}

pub(super) fn gradescope(class: &[Graded], out: &mut dyn Write) -> io::Result<()> {
    let is_alone = class.len() == 1;
    let test = |graded: &Graded, test: &TestResult| {
        let command = graded.file.as_ref().and_then(|file| debug_command(file, test));
        let hint = command.map(|command| format!("\nTo debug it: {command}")).unwrap_or_default();
        json!({
            "name": one_line(&if is_alone { test.name.clone() } else { format!("{}: {}", graded.student.name, test.name) }),
            "score": test.score,
            "max_score": test.max_score,
            "status": if test.passed { "passed" } else { "failed" },
            "output": harmless(&format!("{}{hint}", test.message)),
            // No student may see a classmate's results.
            "visibility": if test.hidden || !is_alone { "hidden" } else { "visible" },
        })
    };
    let tests: Vec<Value> =
        class.iter().flat_map(|graded| graded.assessment.tests.iter().map(move |one| test(graded, one))).collect();
    let (score, output) = match class {
        [only] => {
            let messages = only.messages.iter().take(MAX_GRADESCOPE_MESSAGES);
            let parts = [&only.assessment.explanation].into_iter().chain(&only.remarks).chain(messages);
            (only.assessment.score(), parts.map(String::as_str).collect::<Vec<_>>().join("\n\n"))
        }
        _ => (summary::mean(class), summary::headline(class)),
    };
    // Without the three formats, Gradescope may show a program's output as HTML.
    let results = json!({
        "version": JSON_VERSION,
        "score": score,
        "output": harmless(&output),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    });
    write_json(out, &results)
}
