//! The files that a running program has open, all inside the folders that it may use.

use std::fs::{self, File, OpenOptions};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use mipsmaze_emulator::OpenMode;

use crate::outcome::{Failure, Outcome};

const FIRST_DESCRIPTOR: u32 = 3;
const MAX_OPEN_FILES: usize = 256;
const MAX_READ_BYTES: u32 = 256 << 20;
const MAX_REFUSALS_SHOWN: usize = 10;

pub(crate) struct OpenFiles {
    folders: Vec<PathBuf>,
    files: Vec<Option<File>>,
    refused: Vec<String>,
    refusals_taken: usize,
}

impl OpenFiles {
    pub(crate) fn new(allowed: &[PathBuf]) -> Outcome<OpenFiles> {
        let resolve = |folder: &PathBuf| fs::canonicalize(folder).map_err(Failure::cannot("use the folder", folder));
        let mut folders = allowed.iter().map(resolve).collect::<Outcome<Vec<_>>>()?;
        folders.extend(fs::canonicalize("."));
        Ok(OpenFiles { folders, files: Vec::new(), refused: Vec::new(), refusals_taken: 0 })
    }

    pub(crate) fn take_refused(&mut self) -> Vec<String> {
        self.refused[std::mem::replace(&mut self.refusals_taken, self.refused.len())..].to_vec()
    }

    pub(crate) fn open(&mut self, name: &str, mode: OpenMode) -> Option<u32> {
        let path = resolve(Path::new(name))?;
        if !self.folders.iter().any(|folder| path.starts_with(folder)) {
            if self.refused.len() < MAX_REFUSALS_SHOWN && !self.refused.iter().any(|earlier| earlier == name) {
                self.refused.push(name.into());
            }
            return None;
        }
        let free = self.files.iter().position(Option::is_none).unwrap_or(self.files.len());
        if free >= MAX_OPEN_FILES || fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
            return None;
        }
        let file = OpenOptions::new()
            .read(mode.read)
            .write(mode.write)
            .append(mode.write && mode.append && !mode.truncate)
            .truncate(mode.write && mode.truncate)
            .create(mode.write && mode.create)
            .create_new(mode.write && mode.create && mode.exclusive)
            .open(path)
            .ok()?;
        self.files.resize_with(self.files.len().max(free + 1), || None);
        self.files[free] = Some(file);
        Some(FIRST_DESCRIPTOR + free as u32)
    }

    fn slot(&mut self, descriptor: u32) -> Option<&mut Option<File>> {
        self.files.get_mut(descriptor.checked_sub(FIRST_DESCRIPTOR)? as usize)
    }

    pub(crate) fn read(&mut self, descriptor: u32, length: u32) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.slot(descriptor)?.as_ref()?.take(length.min(MAX_READ_BYTES).into()).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    pub(crate) fn write(&mut self, descriptor: u32, bytes: &[u8]) -> bool {
        self.slot(descriptor).and_then(Option::as_mut).is_some_and(|file| file.write_all(bytes).is_ok())
    }

    pub(crate) fn close(&mut self, descriptor: u32) -> bool {
        self.slot(descriptor).and_then(Option::take).is_some()
    }
}

/// Where a file really is or would be, with every symbolic link followed.
fn resolve(path: &Path) -> Option<PathBuf> {
    // A link to nowhere does not resolve, and creating a file through it could land anywhere.
    if fs::symlink_metadata(path).is_ok() {
        return fs::canonicalize(path).ok();
    }
    Some(fs::canonicalize(Path::new(".").join(path.parent()?)).ok()?.join(path.file_name()?))
}
