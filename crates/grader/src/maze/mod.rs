//! The CS 200 maze assignment: routine tests, and verdicts on the whole maze.

mod answers;
mod contract;
mod departure;
mod helpers;
mod routine;
mod trace;
mod visit;
mod whole;

use std::sync::Arc;

use mipsmaze_isa::Program;
use mipsmaze_maze::cs200::Seed;

pub use contract::Setting;
use contract::{Contract, Routine};

use crate::assessment::{Assessment, Assignment, OutOfTime, Submission, TestResult};
use crate::setup::Setup;

/// The name of the test of the whole program.
const WHOLE: &str = "maze";

/// Which half of the assignment is handed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The helpers.
    One,
    /// The helpers, `Visit` and the whole program.
    Two,
}

/// The maze assignment, with an instructor's choices.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MazeAssignment {
    /// The seeds that the whole program is run on.
    pub seeds: Vec<Seed>,
    /// The program's input, with `{seed}`, `{width}` and `{height}` to fill in. `None` answers each prompt by its words.
    pub input_template: Option<String>,
    /// Data words to change before each run.
    pub settings: Vec<Setting>,
    weights: Vec<(&'static str, f64)>,
}

impl MazeAssignment {
    /// The assignment with its usual 20 points and five fixed seeds.
    pub fn new(part: Part) -> MazeAssignment {
        let weights = match part {
            Part::One => {
                vec![("ResetGrid", 0.0), ("XYToIndex", 5.0), ("IsInBounds", 5.0), ("rand", 5.0), ("PrintGrid", 5.0)]
            }
            Part::Two => {
                vec![
                    ("ResetGrid", 1.0),
                    ("XYToIndex", 2.0),
                    ("IsInBounds", 2.0),
                    ("rand", 2.0),
                    ("PrintGrid", 2.0),
                    ("Visit", 7.0),
                    (WHOLE, 4.0),
                ]
            }
        };
        MazeAssignment {
            seeds: MazeAssignment::fixed_seeds().take(5).collect(),
            input_template: None,
            settings: Vec::new(),
            weights,
        }
    }

    /// An endless list of seeds that is always the same.
    pub fn fixed_seeds() -> impl Iterator<Item = Seed> {
        let spread = (1..=u32::MAX).map(|index| Seed::from_bits(index.wrapping_mul(0x9e37_79b9)));
        [1_234_567_891, 1_999_999_999].into_iter().filter_map(|number| Seed::new(number).ok()).chain(spread)
    }

    /// Sets what a routine, or `maze`, is worth. The error says what is wrong with the request.
    pub fn set_weight(&mut self, name: &str, points: f64) -> Result<(), String> {
        let names = self.weights.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        let (_, weight) = self
            .weights
            .iter_mut()
            .find(|(known, _)| *known == name)
            .ok_or(format!("there is no test `{name}`; the tests are {names}"))?;
        *weight = Some(points)
            .filter(|points| (0.0..=1e6).contains(points))
            .ok_or("a weight is a number from 0 to 1000000")?;
        Ok(())
    }

    fn weight(&self, name: &str) -> Option<f64> {
        self.weights.iter().find(|(known, _)| *known == name).map(|&(_, points)| points)
    }
}

impl Assignment for MazeAssignment {
    fn assess(&self, submission: &Submission, out_of_time: OutOfTime<'_>) -> Assessment {
        let mut assessment = submission.blank_assessment();
        let Some(program) = submission.program() else {
            let untested = |&(name, points): &(&str, f64)| TestResult {
                is_routine: name != WHOLE,
                ..TestResult::fail(
                    name,
                    points,
                    "does not assemble",
                    "not tested, because the program does not assemble",
                )
            };
            assessment.tests = self.weights.iter().map(untested).collect();
            return assessment;
        };
        let contract = Contract::read(program, &self.settings);
        // Broken helpers that correct ones can stand in for, so that one mistake costs marks once.
        let mut broken = Vec::new();
        let mut messages = Vec::new();
        for (routine, points) in
            Routine::ALL.into_iter().filter_map(|routine| Some((routine, self.weight(routine.name())?)))
        {
            let outcome = match routine {
                Routine::Visit => visit::test(&contract, &broken, out_of_time),
                helper => helpers::test(helper, &contract, out_of_time),
            };
            let test = match outcome {
                Ok(message) => TestResult::pass(routine.name(), points, message),
                Err(failure) => {
                    broken.extend(Some(routine).filter(|routine| routine.has_result()));
                    messages.extend(failure.messages);
                    let test = TestResult::fail(
                        routine.name(),
                        points,
                        format!("{} {}", routine.name(), failure.mistake),
                        failure.message,
                    );
                    let score = if failure.mistake == routine::CHANGES_REGISTERS { points / 2.0 } else { 0.0 };
                    TestResult { score, debug_arguments: failure.debug_arguments, ..test }
                }
            };
            assessment.tests.push(TestResult { is_routine: true, ..test });
        }
        let failed: Vec<_> = assessment.tests.iter().filter(|test| !test.passed).map(|test| &*test.name).collect();
        let failed =
            if failed.is_empty() { "Every routine passed.".into() } else { format!("Failed: {}.", failed.join(", ")) };
        if let Some(points) = self.weight(WHOLE) {
            whole::judge(self, &contract, &broken, points, &mut assessment, out_of_time);
            assessment.explanation += "\n";
        }
        assessment.explanation += &failed;
        assessment.add_messages(messages);
        assessment
    }
}

impl Setup {
    /// The set-up of a run with some data words changed, and perhaps with one call, such as `IsInBounds(3, 23)`, in
    /// place of `main`. The assignment's routines are called as their tests call them, and others by o32's rules.
    /// The error says what is wrong with the request.
    pub fn custom(program: &Arc<Program>, settings: &[Setting], call: Option<&str>) -> Result<Setup, String> {
        if let Some(unknown) = settings.iter().find(|setting| program.symbol(&setting.label).is_none()) {
            return Err(format!("there is no label `{}` to set", unknown.label));
        }
        let contract = Contract::read(program, settings);
        call.map_or_else(|| Ok(contract.setup()), |call| contract.parse_call(call))
    }
}
