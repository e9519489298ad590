//! From the paths on the command line to a list of students. Where a layout can be read in two ways, an extra row is
//! better than a missing one.

mod entry;
mod names;
mod work;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use entry::Entry;
use names::Exported;
pub(super) use work::{Candidate, Work};

use super::report::{INDEX, PAGE_START};
use crate::outcome::{Failure, Outcome};

/// How many folders and zips may wrap a class.
const MAX_WRAPPING: usize = 6;

/// One student, and what they handed in.
pub(crate) struct Student {
    /// Unique in the class.
    pub(crate) name: String,
    /// Canvas's or Moodle's number for the student.
    pub(super) id: Option<String>,
    pub(super) is_late: bool,
    /// Where the work was found.
    pub(super) path: String,
    entries: Vec<Entry>,
    neighbours: Neighbours,
    /// The folder or zip around the work, which tells apart two files of one name.
    parent: String,
}

/// What a student may include besides their own files.
enum Neighbours {
    None,
    /// The headers in the class's folder.
    Headers(Arc<[Entry]>),
    /// The folder of a file that was named on the command line, without anything else that was named.
    Folder {
        folder: PathBuf,
        named: Arc<HashSet<PathBuf>>,
    },
}

impl Student {
    fn new(entry: &Entry, path: String, parent: &str) -> Student {
        let exported = Exported::parse(&entry.name);
        let file = exported.as_ref().map(|exported| exported.file).filter(|file| !file.is_empty());
        Student {
            name: exported.as_ref().map_or(entry.stem(), |exported| exported.student).into(),
            id: exported.as_ref().map(|exported| exported.id.into()),
            is_late: exported.as_ref().is_some_and(|exported| exported.is_late),
            path,
            entries: vec![entry.renamed(file.unwrap_or(&entry.name))],
            neighbours: Neighbours::None,
            parent: parent.into(),
        }
    }
}

/// Everyone who was found, in the order of their names.
#[derive(Default)]
pub(crate) struct Class {
    pub(crate) students: Vec<Student>,
    /// Files beside the submissions that were taken for the instructor's own.
    pub(crate) skipped: Vec<String>,
    /// Canonical paths of the reports and the spec, which may lie among the submissions.
    excluded: Vec<PathBuf>,
    /// Where each student of an export is in `students`, by folder, name and number.
    exported: HashMap<(String, String, String), usize>,
}

impl Class {
    /// With `per_path`, each path is one student's work whatever it holds.
    pub(crate) fn find(paths: &[PathBuf], per_path: bool, excluded: &[&Path]) -> Outcome<Class> {
        let excluded = excluded.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
        let mut class = Class { excluded, ..Class::default() };
        let real = |path: &PathBuf| fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        let named: Arc<HashSet<_>> = Arc::new(paths.iter().map(real).collect());
        let mut seen = HashSet::new();
        for path in paths.iter().filter(|path| seen.insert((real(path), path.file_name()))) {
            fs::symlink_metadata(path).map_err(Failure::cannot("read", path))?;
            let (entry, shown) = (Entry::named(path), path.display().to_string());
            let is_alone = paths.len() == 1;
            if !is_alone && (class.is_ours(&entry) || !entry.has_children() && is_paperwork(&entry)) {
                class.skipped.push(shown);
                continue;
            }
            if entry.has_children() && !per_path {
                if is_alone {
                    entry.children().map_err(Failure::cannot("read", path))?;
                }
                if is_alone && entry.is_folder() || holds_class(&entry, if is_alone { 1 } else { 2 }, 0) {
                    class.add_group(&entry, shown.trim_end_matches(['/', '\\']), 0);
                    continue;
                }
            }
            let folder = real(&Path::new(".").join(path).parent().unwrap_or(path).to_owned());
            let mut student = Student::new(&entry, shown, &Entry::named(&folder).name);
            if !entry.has_children() && student.id.is_none() {
                student.neighbours = Neighbours::Folder { folder: folder.clone(), named: named.clone() };
            }
            class.add(student, &folder.display().to_string());
        }
        if class.students.is_empty() {
            return Err(Failure::new(format!(
                "there are no submissions in {}; expected .asm or .s files, a folder for each student, or a zip",
                paths[0].display()
            )));
        }
        class.make_names_unique();
        class.students.sort_by_cached_key(|student| (student.name.to_lowercase(), student.name.clone()));
        Ok(class)
    }

    fn add(&mut self, student: Student, folder: &str) {
        let key = student.id.clone().map(|id| (folder.to_owned(), student.name.clone(), id));
        let next = self.students.len();
        match key.map(|key| *self.exported.entry(key).or_insert(next)).and_then(|at| self.students.get_mut(at)) {
            Some(known) => {
                known.is_late |= student.is_late;
                known.entries.extend(student.entries);
            }
            None => self.students.push(student),
        }
    }

    /// Adds everyone in a folder or a zip that holds a class.
    fn add_group(&mut self, group: &Entry, path: &str, depth: usize) {
        let mut entries = group.children().unwrap_or_default();
        entries.retain(|entry| !self.is_ours(entry));
        let is_exported = |entry: &Entry| Exported::parse(&entry.name).is_some();
        let (headers, entries): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .partition(|entry| !entry.is_folder() && names::is_header(&entry.name) && !is_exported(entry));
        let headers: Arc<[Entry]> = headers.into();
        let (programs, documents): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| entry.is_source() || entry.has_children() || is_exported(entry));

        // The more company a folder has, the likelier it is to be one student's.
        let folders = programs.iter().filter(|entry| entry.has_children()).count();
        let enough = match (programs.len(), folders) {
            (1, _) => 2,
            (_, 1) => 3,
            _ => usize::MAX,
        };
        let first = self.students.len();
        let student = |entry: &Entry| Student {
            neighbours: Neighbours::Headers(headers.clone()),
            ..Student::new(entry, format!("{path}/{}", entry.name), group.stem())
        };
        for &entry in &programs {
            // Zips within zips could multiply without end.
            let may_open = entry.is_folder() || entry.disk_path().is_some() || programs.len() == 1;
            if may_open && holds_class(entry, enough, depth + 1) {
                self.add_group(entry, &format!("{path}/{}", entry.name), depth + 1);
            } else {
                self.add(student(entry), path);
            }
        }
        for entry in documents {
            let is_owner = |student: &&mut Student| names::belongs_to(entry.stem(), &student.name);
            match self.students[first..].iter_mut().find(is_owner) {
                _ if is_paperwork(entry) => self.skipped.push(format!("{path}/{}", entry.name)),
                Some(owner) => owner.entries.push(entry.clone()),
                None => self.add(student(entry), path),
            }
        }
    }

    /// Whether this is a report of this run or of an earlier one, which must not be graded in its turn.
    fn is_ours(&self, entry: &Entry) -> bool {
        let Some(path) = entry.disk_path() else { return false };
        let is_page = |entry: &Entry| {
            names::has_extension(&entry.name, "html")
                && entry.head(PAGE_START.len()).is_ok_and(|head| head == PAGE_START.as_bytes())
        };
        let is_excluded = fs::canonicalize(path).is_ok_and(|real| self.excluded.contains(&real));
        if !entry.is_folder() {
            return is_excluded || is_page(entry);
        }
        let is_report = |child: &Entry| is_page(child) || !child.has_children() && is_paperwork(child);
        let is_index = |child: &Entry| child.name == INDEX && is_page(child);
        entry.children().is_ok_and(|all| (is_excluded || all.iter().any(is_index)) && all.iter().all(is_report))
    }

    fn make_names_unique(&mut self) {
        let mut homes: HashMap<String, BTreeSet<_>> = HashMap::new();
        for student in &self.students {
            homes.entry(student.name.clone()).or_default().insert((student.id.clone(), student.parent.clone()));
        }
        for student in self.students.iter_mut().filter(|student| homes[&student.name].len() > 1) {
            student.name = match &student.id {
                Some(id) => format!("{} ({id})", student.name),
                None if names::is_impersonal(&student.name) => student.parent.clone(),
                None => format!("{} ({})", student.name, student.parent),
            };
        }
        let mut taken: HashSet<_> = self.students.iter().map(|student| student.name.clone()).collect();
        let mut counts: HashMap<String, usize> = HashMap::new();
        for student in &mut self.students {
            let count = counts.entry(student.name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                let mut numbered = (*count..).map(|number| format!("{} ({number})", student.name));
                student.name = numbered.find(|name| taken.insert(name.clone())).unwrap_or_default();
            }
        }
    }
}

/// Whether a file must not be overwritten with a report, because it may be someone's work.
pub(super) fn may_be_work(path: &Path) -> bool {
    let entry = Entry::named(path);
    entry.disk_path().is_some() && (entry.is_source() || entry.is_zip())
}

fn is_paperwork(entry: &Entry) -> bool {
    names::is_paperwork(&entry.name) && Exported::parse(&entry.name).is_none()
}

/// Whether a folder or a zip holds a class and not one student's files: it is an export, or is named like a group, or
/// holds `enough` programs that are named like people.
fn holds_class(entry: &Entry, enough: usize, depth: usize) -> bool {
    if !entry.has_children() || depth > MAX_WRAPPING || Exported::parse(&entry.name).is_some() {
        return false;
    }
    let Ok(mut children) = entry.children() else { return false };
    children.retain(|child| child.has_children() || !is_paperwork(child));
    let ids: HashSet<_> = children.iter().filter_map(|child| Some(Exported::parse(&child.name)?.id)).collect();
    let is_among_peers = enough == usize::MAX;
    if ids.len() > usize::from(is_among_peers) {
        return true;
    }
    let is_collective = names::is_collective(entry.stem());
    if let [only] = &children[..]
        && (!is_among_peers || is_collective)
        && holds_class(only, enough, depth + 1)
    {
        return true;
    }
    if is_among_peers && !is_collective {
        return false;
    }
    let sources: Vec<_> = children.iter().filter(|child| child.is_source()).collect();
    let texts = sources.iter().take(8).filter_map(|source| source.head(1 << 16).ok());
    let texts: Vec<_> = texts.map(|text| String::from_utf8_lossy(&text).into_owned()).collect();
    let includes: Vec<_> =
        texts.iter().flat_map(|text| text.lines()).filter(|line| line.contains(".include")).collect();
    let is_someones_program = |child: &&Entry| {
        (child.is_source() || child.has_children())
            && !names::is_impersonal(child.stem())
            && !names::belongs_to(child.stem(), entry.stem())
            && !includes.iter().any(|line| line.contains(&format!("\"{}", child.name)))
    };
    let people: HashSet<_> = children.iter().filter(is_someones_program).map(Entry::stem).collect();
    // Nobody hands in this many programs, however they are named.
    is_collective && !children.is_empty() || people.len() >= enough || sources.len() > 8
}
