//! The programs in asm/examples. Each `.out` file is what SPIM or MARS printed for the `.in` file.

use std::fs;
use std::path::Path;

use crate::support::{command, finish};

#[test]
fn every_example_prints_its_expected_output_and_no_warning() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("asm/examples");
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let programs: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "asm")).collect();
    assert!(programs.len() >= 5);
    for program in programs {
        let beside = |extension| fs::read_to_string(program.with_extension(extension)).unwrap();
        let finished =
            finish(command(&folder).args(["run", "--checks", "strict"]).arg(&program), beside("in")).expect_status(0);
        assert_eq!((finished.stdout, finished.stderr), (beside("out"), String::new()), "{}", program.display());
    }
}
