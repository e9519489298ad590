//! One student's files, and which of them is the program.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use mipsmaze_assembler::{Assembly, Files, Options, assemble};
use mipsmaze_grader::Submission;

use super::entry::{Entry, Readable};
use super::{Neighbours, Student, names};

const MAX_FILE_BYTES: usize = 4 << 20;
const MAX_ENTRIES: usize = 2000;
const MAX_ZIPS: usize = 8;
/// How many files are assembled in search of the program, and how many equally likely ones are graded.
const MAX_TRIED: usize = 24;
const MAX_GRADED: usize = 4;

/// A file that may be the student's program.
pub(in crate::grade) struct Candidate {
    /// Its path within the student's work, unless nothing there is source.
    pub(in crate::grade) file: Option<String>,
    pub(in crate::grade) submission: Submission,
}

impl Candidate {
    pub(in crate::grade) fn unusable(reason: String) -> Candidate {
        Candidate { file: None, submission: Submission::unusable(reason) }
    }
}

/// Everything that `.include` can reach.
pub(in crate::grade) struct Work<'a> {
    files: BTreeMap<String, Entry>,
    /// Folders and zips that could not be opened.
    problems: Vec<String>,
    neighbours: &'a Neighbours,
}

impl<'a> Work<'a> {
    pub(in crate::grade) fn of(student: &'a Student) -> Work<'a> {
        let mut work = Work { files: BTreeMap::new(), problems: Vec::new(), neighbours: &student.neighbours };
        // Breadth first, so that the limits cut off what is buried deepest.
        let mut level: Vec<_> = student.entries.iter().map(|entry| (None, entry.clone())).collect();
        let (mut count, mut zips) = (0, 0);
        while !level.is_empty() {
            for (folder, entry) in std::mem::take(&mut level) {
                let path = format!("{}{}", folder.as_deref().unwrap_or(""), entry.name);
                if !entry.has_children() {
                    work.insert(path, entry);
                    continue;
                }
                zips += usize::from(entry.is_zip());
                let children = match entry.is_zip() && zips > MAX_ZIPS {
                    true => Err(format!("the submission exceeds the limit of {MAX_ZIPS} zips")),
                    false => entry.children(),
                };
                let mut children = children.unwrap_or_else(|why| {
                    work.problems.push(format!("cannot open {path}: {why}"));
                    Vec::new()
                });
                if count + children.len() > MAX_ENTRIES {
                    work.problems.push(format!("{path} exceeds the limit of {MAX_ENTRIES} files"));
                    children.sort_by_key(|child| !child.is_source());
                    children.truncate(MAX_ENTRIES - count);
                }
                count += children.len();
                let inside = if folder.is_some() { format!("{path}/") } else { String::new() };
                level.extend(children.into_iter().map(|child| (Some(inside.clone()), child)));
            }
        }
        work
    }

    fn insert(&mut self, path: String, entry: Entry) {
        let (stem, extension) = path.split_at(names::stem(&path).len());
        let mut paths = [path.clone()].into_iter().chain((2..).map(|number| format!("{stem} ({number}){extension}")));
        let free = paths.find(|path| !self.files.contains_key(path)).unwrap_or_default();
        self.files.insert(free, entry);
    }

    /// The files that define the most of `labels`, likeliest first. There is always at least one.
    pub(in crate::grade) fn candidates(&self, labels: &[&str], options: &Options) -> Vec<Candidate> {
        let mut paths: Vec<_> = self.files.keys().collect();
        paths.sort_by_key(|path| (!names::is_source(path), path.matches('/').count(), Reverse(names::stem(path))));
        let mut best = Vec::new();
        let mut best_rank = (false, false, 0);
        for path in paths.into_iter().take(MAX_TRIED) {
            let is_source = names::is_source(path);
            if !is_source && matches!(best_rank, (true, true, _)) {
                break;
            }
            let assembly = self.assemble(path, options);
            let defined = labels.iter().filter(|label| defines(&assembly, label)).count();
            let rank = (defined > 0, is_source, defined);
            if rank > best_rank {
                (best, best_rank) = (Vec::new(), rank);
            }
            if rank == best_rank && best.len() < MAX_GRADED {
                best.push((path, assembly));
            }
        }
        if best_rank == (false, false, 0) && !best.iter().any(|(_, assembly)| assembly.program.is_ok()) {
            return vec![Candidate::unusable(self.why_unusable(&best))];
        }
        let candidate = |(path, assembly): (&String, _)| Candidate {
            file: Some(path.clone()),
            submission: Submission::new(assembly),
        };
        best.into_iter().map(candidate).collect()
    }

    /// Assembles a file, together with those beside it if it needs their `.globl` labels.
    fn assemble(&self, path: &str, options: &Options) -> Assembly {
        let alone = assemble(&[path.into()], self, options);
        if !alone.diagnostics.iter().any(|error| error.name == "undefined-label") || !defines(&alone, "main") {
            return alone;
        }
        let used: HashSet<_> = alone.sources().files().map(|(_, file)| file.name()).collect();
        let is_library = |other: &&String| {
            let text = || self.read(Path::new(other)).map(|bytes| mipsmaze_assembler::decode_text(&bytes));
            !used.contains(other.as_str()) && text().is_ok_and(|text| !has_label(&text, "main"))
        };
        let is_beside =
            |other: &&String| names::is_source(other) && Path::new(other).parent() == Path::new(path).parent();
        let libraries = self.files.keys().filter(is_beside).take(MAX_TRIED).filter(is_library).map(PathBuf::from);
        let paths: Vec<_> = [path.into()].into_iter().chain(libraries).collect();
        let together = (paths.len() > 1).then(|| assemble(&paths, self, options));
        together.filter(|together| together.program.is_ok()).unwrap_or(alone)
    }

    fn why_unusable(&self, tried: &[(&String, Assembly)]) -> String {
        let describe = |(path, assembly): &(&String, Assembly)| {
            let telling = ["not-mips", "unreadable-file"];
            match assembly.diagnostics.iter().find(|error| telling.contains(&error.name)) {
                Some(error) => error.message.clone(),
                None => format!("{path} seems to be plain text, not MIPS assembly"),
            }
        };
        let mut reasons: Vec<_> = self.problems.iter().take(3).cloned().chain(tried.iter().map(describe)).collect();
        if reasons.is_empty() {
            reasons.push("the folder or zip is empty".into());
        }
        format!("there is no .asm or .s file: {}", reasons.join("; "))
    }

    /// What could not be opened.
    pub(in crate::grade) fn problems(&self) -> &[String] {
        &self.problems
    }

    fn find(&self, path: &Path) -> Option<Readable<Vec<u8>>> {
        // A name in a zip need not be a well-formed path on this system.
        if let Some(entry) = path.to_str().and_then(|path| self.files.get(path)) {
            return Some(entry.read(MAX_FILE_BYTES));
        }
        let mut parts = Vec::new();
        for component in path.components() {
            match component {
                Component::Normal(part) => parts.push(part.to_str()?),
                Component::ParentDir => drop(parts.pop()?),
                Component::CurDir => {}
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        let wanted = parts.join("/");
        // The student's own system may ignore case, and Canvas renames a second upload.
        let is_alias = |known: &str| {
            known.eq_ignore_ascii_case(&wanted)
                || names::before_resubmission(known).is_some_and(|known| known.eq_ignore_ascii_case(&wanted))
        };
        let alias = || self.files.iter().rfind(|(known, _)| is_alias(known)).map(|(_, entry)| entry);
        let entry = self.files.get(&wanted).or_else(alias).cloned().or_else(|| self.neighbours.find(&wanted))?;
        Some(entry.read(MAX_FILE_BYTES))
    }
}

impl Neighbours {
    fn find(&self, path: &str) -> Option<Entry> {
        match self {
            Neighbours::None => None,
            Neighbours::Headers(headers) => headers.iter().find(|header| header.name == path).cloned(),
            Neighbours::Folder { folder, named } => {
                let real = fs::canonicalize(folder.join(path)).ok()?;
                let is_classmates = real.ancestors().take_while(|up| up != folder).any(|up| named.contains(up));
                (real.starts_with(folder) && !is_classmates).then(|| Entry::named(&real))
            }
        }
    }
}

impl Files for Work<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let missing = || Err("there is no such file among this student's own".into());
        self.find(path).unwrap_or_else(missing).map_err(io::Error::other)
    }
}

/// By the text, so that a program with a slip in it is still recognised.
fn defines(assembly: &Assembly, label: &str) -> bool {
    assembly.sources().files().any(|(_, file)| has_label(file.text(), label))
}

fn has_label(text: &str, label: &str) -> bool {
    text.lines().filter_map(|line| line.trim_start().strip_prefix(label)).any(|rest| rest.trim_start().starts_with(':'))
}
