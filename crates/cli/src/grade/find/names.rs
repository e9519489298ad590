//! What the name of a file or a folder says about it.

/// Words that name the work and not its author.
const WORK_WORDS: &str = "a asm assignment backup bin build code copy cs doc docs draft final helper helpers homework hw \
    inc include lab lib macro macros main maze mips my new notes old out output p pa part prog program proj project \
    readme report routines screenshot screenshots solution solver source src starter submission test tests util utils \
    v writeup";
const CLASS_WORDS: &str = "class export section students submissions";
const PAPERWORK_STEMS: &str = "gradebook grades handout index instructions license makefile readme roster rubric";

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// `alice` for `alice.asm`, and for the `alice.asm.txt` that some editors make of it.
pub(super) fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, _)) if is_source(stem) && !is_source(name) => self::stem(stem),
        Some((stem, _)) if !stem.is_empty() => stem,
        _ => name,
    }
}

pub(super) fn has_extension(name: &str, extensions: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| is_among(extension, extensions))
}

pub(super) fn is_source(name: &str) -> bool {
    has_extension(name, "asm s mips spim")
}

/// A file that is only ever included, and so is nobody's submission.
pub(super) fn is_header(name: &str) -> bool {
    has_extension(name, "inc h mac")
}

pub(super) fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || is_among(name, "__MACOSX Thumbs.db desktop.ini")
}

/// A file that an instructor keeps beside the submissions.
pub(super) fn is_paperwork(name: &str) -> bool {
    has_extension(name, "csv tsv xls xlsx ods json toml xml yml yaml md log sh py in out bak")
        || !is_source(name) && is_among(stem(name), PAPERWORK_STEMS)
}

/// Whether a name such as `maze`, `part2` or `lab3_final` could be anyone's.
pub(super) fn is_impersonal(stem: &str) -> bool {
    words(stem).any(|word| word.len() > 1) && words(stem).all(|word| is_among(word, WORK_WORDS))
}

/// Whether a name such as `submissions` or `cs200-section2` is that of a group.
pub(super) fn is_collective(stem: &str) -> bool {
    words(stem).any(|word| is_among(word, CLASS_WORDS))
        && words(stem).all(|word| is_among(word, CLASS_WORDS) || is_among(word, WORK_WORDS))
}

/// Whether `stem` is `owner`, perhaps with more such as `_report`.
pub(super) fn belongs_to(stem: &str, owner: &str) -> bool {
    stem.split_at_checked(owner.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(owner)
            && (rest.is_empty() || !rest.starts_with(char::is_alphanumeric) && is_impersonal(rest))
    })
}

/// `maze.asm` for the `maze-2.asm` that Canvas makes of a second upload.
pub(super) fn before_resubmission(name: &str) -> Option<String> {
    let (stem, extension) = name.rsplit_once('.')?;
    stem.rsplit_once('-').filter(|(_, count)| is_number(count)).map(|(stem, _)| format!("{stem}.{extension}"))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The parts of a name that Canvas or Moodle made.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Exported<'a> {
    pub(super) student: &'a str,
    pub(super) id: &'a str,
    pub(super) is_late: bool,
    /// The name that the student gave the file. Empty for Moodle's folders.
    pub(super) file: &'a str,
}

impl<'a> Exported<'a> {
    pub(super) fn parse(name: &'a str) -> Option<Exported<'a>> {
        Exported::moodle(name).or_else(|| Exported::canvas(name))
    }

    /// `First Last_12345_assignsubmission_file_maze.asm`
    fn moodle(name: &'a str) -> Option<Exported<'a>> {
        let (person, rest) = name.split_once("_assignsubmission_")?;
        let (student, id) = person.rsplit_once('_').filter(|(_, id)| is_number(id))?;
        let file = rest.split_once('_').map_or("", |(_, file)| file);
        Some(Exported { student: student.trim_end_matches('_'), id, is_late: false, file })
    }

    /// `lastfirst_LATE_12345_67890_maze-1.asm`, or `lastfirst_12345_text.html` for what was typed into the page.
    fn canvas(name: &'a str) -> Option<Exported<'a>> {
        let found = name.match_indices('_').find_map(|(at, _)| {
            let (id, rest) = name[at + 1..].split_once('_').filter(|(id, _)| is_number(id))?;
            let upload = rest.split_once('_').filter(|(upload, file)| is_number(upload) && !file.is_empty());
            let file = upload.map(|(_, file)| file).or(matches!(rest, "text.html" | "link.html").then_some(rest))?;
            Some((&name[..at], id, file))
        });
        let (person, id, file) = found?;
        let on_time = person.strip_suffix("_LATE").or_else(|| person.strip_suffix("_late"));
        let student = on_time.unwrap_or(person);
        // Otherwise `hw_2026_01_alice.asm` and `hw_2026_02_bob.asm` would be one student.
        (!student.is_empty() && !is_impersonal(student)).then_some(Exported {
            student,
            id,
            is_late: on_time.is_some(),
            file,
        })
    }
}
