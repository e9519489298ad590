//! Completions and the man page.

use crate::support::{Scratch, assert_contains};

#[test]
fn completions_know_commands_and_flags_in_every_shell() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Scratch::new().mipsmaze(&format!("completions {shell}"), "").expect_status(0).stdout;
        for word in ["mipsmaze", "generate", "max-steps", "gradescope"] {
            assert_contains(&script, word);
        }
    }
    assert_contains(&Scratch::new().mipsmaze("completions cmd", "").expect_status(2).stderr, "powershell");
}

#[test]
fn the_man_page_covers_every_command_with_its_flags_and_examples() {
    let scratch = Scratch::new();
    let page = scratch.mipsmaze("man", "").expect_status(0).stdout;
    assert_eq!(page.matches("\n.TH mipsmaze 1").count(), 1);
    for command in ["RUN", "ASSEMBLE", "DEBUG", "REFERENCE", "DIFF", "TEST", "GRADE", "NEW", "MAZE SOLVE", "MAN"] {
        assert_contains(&page, &format!("\n.SH \"MIPSMAZE {command}\"\n"));
    }
    for part in [r"max\-steps", "mipsmaze run maze.asm", "Exit status:"] {
        assert_contains(&page, part);
    }
    scratch.mipsmaze("man --dir share/man1", "").expect_status(0);
    assert_eq!(scratch.read("share/man1/mipsmaze.1"), page);
}
