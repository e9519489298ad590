//! Files and folders, on disk or in a zip, behind one type. Nothing is read until it is asked for, and nothing is
//! ever unpacked to disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::read::{Config, OwnedZipFileEntry, ZipReadOptions};
use zip::unstable::read::ZipIterable;

use super::names;
use crate::outcome::without_os_code;

/// A zip inside a zip is held in memory.
const MAX_INNER_ZIP_BYTES: usize = 32 << 20;
const MAX_ZIP_ENTRIES: usize = 200_000;
const MAX_ZIP_PATH_PARTS: usize = 32;
const LINK: &str = "it is a symbolic link, and links are followed only when named on the command line";

/// A value, or why it cannot be had.
pub(super) type Readable<T> = Result<T, String>;

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) name: String,
    node: Node,
}

#[derive(Clone)]
enum Node {
    DiskFile(PathBuf),
    DiskFolder(PathBuf),
    ZippedFile(Archive, Arc<OwnedZipFileEntry>),
    ZippedFolder(Arc<[Entry]>),
    Unusable(String),
}

#[derive(Clone)]
enum Archive {
    Disk(Arc<Path>),
    Memory(Arc<[u8]>),
}

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

impl Archive {
    fn open(&self) -> Readable<Box<dyn Seekable>> {
        Ok(match self {
            Archive::Disk(path) => Box::new(BufReader::new(File::open(path).map_err(reason)?)),
            Archive::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }

    /// Entries are listed one by one, because the usual index keeps only one of several with the same name.
    fn list(&self) -> Readable<Vec<Entry>> {
        let damaged = |error| format!("it is not a zip archive, or is damaged ({})", reason(error));
        let mut zip = ZipIterable::try_new(self.open()?, Config::default()).map_err(damaged)?;
        if zip.len() > MAX_ZIP_ENTRIES {
            return Err(format!("it exceeds the limit of {MAX_ZIP_ENTRIES} entries"));
        }
        let mut root = Branch::default();
        for file in zip.files().map_err(damaged)? {
            let file = file.map_err(damaged)?;
            // Many archivers write UTF-8 without saying so.
            let path = str::from_utf8(file.name_raw()).map(Into::into).or_else(|_| file.name());
            let path = path.unwrap_or_else(|_| String::from_utf8_lossy(file.name_raw())).into_owned();
            let is_plain = |part: &&str| !matches!(*part, "" | "." | "..");
            let mut parts: Vec<_> = path.splitn(MAX_ZIP_PATH_PARTS, ['/', '\\']).filter(is_plain).collect();
            let name = if file.is_dir() { None } else { parts.pop() };
            let branch = parts.iter().fold(&mut root, |branch, &part| branch.folders.entry(part.into()).or_default());
            let node = match file {
                _ if file.is_symlink() => Node::Unusable(LINK.into()),
                _ if file.encrypted() => Node::Unusable("it is encrypted".into()),
                _ => Node::ZippedFile(self.clone(), Arc::new(file.into())),
            };
            branch.files.extend(name.map(|name| Entry { name: name.into(), node }));
        }
        Ok(root.into_entries())
    }
}

#[derive(Default)]
struct Branch {
    files: Vec<Entry>,
    folders: BTreeMap<String, Branch>,
}

impl Branch {
    fn into_entries(self) -> Vec<Entry> {
        let folder =
            |(name, branch): (String, Branch)| Entry { name, node: Node::ZippedFolder(branch.into_entries().into()) };
        self.folders.into_iter().map(folder).chain(self.files).collect()
    }
}

impl Entry {
    /// What the user named. Only here is a link followed.
    pub(super) fn named(path: &Path) -> Entry {
        let real = || fs::canonicalize(path).ok()?.file_name().map(ToOwned::to_owned);
        let name = path.file_name().map(ToOwned::to_owned).or_else(real).unwrap_or_else(|| path.into());
        Entry::on_disk(name.to_string_lossy().into(), path.into(), fs::metadata(path).map(|found| found.file_type()))
    }

    fn on_disk(name: String, path: PathBuf, kind: io::Result<fs::FileType>) -> Entry {
        let node = match kind {
            Ok(kind) if kind.is_file() => Node::DiskFile(path),
            Ok(kind) if kind.is_dir() => Node::DiskFolder(path),
            Ok(kind) if kind.is_symlink() => Node::Unusable(LINK.into()),
            Ok(_) => Node::Unusable("it is not a regular file".into()),
            Err(error) => Node::Unusable(reason(error)),
        };
        Entry { name, node }
    }

    pub(super) fn renamed(&self, name: &str) -> Entry {
        Entry { name: name.into(), node: self.node.clone() }
    }

    pub(super) fn is_folder(&self) -> bool {
        matches!(self.node, Node::DiskFolder(_) | Node::ZippedFolder(_))
    }

    pub(super) fn is_zip(&self) -> bool {
        !self.is_folder() && names::has_extension(&self.name, "zip")
    }

    pub(super) fn has_children(&self) -> bool {
        self.is_folder() || self.is_zip()
    }

    pub(super) fn is_source(&self) -> bool {
        !self.is_folder() && names::is_source(&self.name)
    }

    /// The name without a file's extension.
    pub(super) fn stem(&self) -> &str {
        if self.is_folder() { &self.name } else { names::stem(&self.name) }
    }

    pub(super) fn disk_path(&self) -> Option<&Path> {
        match &self.node {
            Node::DiskFile(path) | Node::DiskFolder(path) => Some(path),
            _ => None,
        }
    }

    /// What a folder or a zip holds, in the order of the names and without the litter that systems leave.
    pub(super) fn children(&self) -> Readable<Vec<Entry>> {
        let mut children = match &self.node {
            Node::DiskFolder(path) => {
                let entry = |found: fs::DirEntry| {
                    Entry::on_disk(found.file_name().to_string_lossy().into(), found.path(), found.file_type())
                };
                fs::read_dir(path).and_then(|list| list.map(|found| found.map(entry)).collect()).map_err(reason)?
            }
            Node::ZippedFolder(entries) => entries.to_vec(),
            Node::DiskFile(path) => Archive::Disk(path.as_path().into()).list()?,
            Node::ZippedFile(..) | Node::Unusable(_) => {
                Archive::Memory(self.read(MAX_INNER_ZIP_BYTES)?.into()).list()?
            }
        };
        children.retain(|child| !names::is_litter(&child.name));
        children.sort_by(|a, b| (&a.name, a.disk_path()).cmp(&(&b.name, b.disk_path())));
        Ok(children)
    }

    /// A whole file of at most `limit` bytes, which is a number of mebibytes. The size that a zip claims is not trusted.
    pub(super) fn read(&self, limit: usize) -> Readable<Vec<u8>> {
        let bytes = self.head(limit + 1)?;
        if bytes.len() > limit { Err(format!("it exceeds the limit of {} MiB", limit >> 20)) } else { Ok(bytes) }
    }

    /// A file's first `count` bytes, or all of a shorter one.
    pub(super) fn head(&self, count: usize) -> Readable<Vec<u8>> {
        let take = |source: &mut dyn Read| {
            let mut bytes = Vec::new();
            source.take(count as u64).read_to_end(&mut bytes).map(|_| bytes).map_err(reason)
        };
        match &self.node {
            Node::DiskFile(path) => take(&mut File::open(path).map_err(reason)?),
            Node::ZippedFile(archive, file) => {
                let mut archive = archive.open()?;
                take(
                    &mut OwnedZipFileEntry::as_ref(file)
                        .with_reader(&mut archive, ZipReadOptions::new())
                        .map_err(reason)?,
                )
            }
            Node::DiskFolder(_) | Node::ZippedFolder(_) => Err("it is a folder".into()),
            Node::Unusable(why) => Err(why.clone()),
        }
    }
}

fn reason(error: impl std::fmt::Display) -> String {
    without_os_code(&error)
}
