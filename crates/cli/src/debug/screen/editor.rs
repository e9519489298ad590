//! A line being typed, with history and completion.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::keys;

const MAX_LINE_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct Editor {
    /// The text on each side of the cursor.
    pub(super) before: String,
    pub(super) after: String,
    /// What the last Tab could not choose between.
    pub(super) candidates: Vec<String>,
    history: Vec<String>,
    /// The entry of the history that is showing, and the line that it took the place of.
    recalled: Option<(usize, String)>,
}

impl Editor {
    pub(super) fn start(&mut self, text: &str) {
        self.show(text.into());
        self.recalled = None;
    }

    fn show(&mut self, text: String) {
        (self.before, self.after, self.candidates) = (text, String::new(), Vec::new());
    }

    pub(super) fn line(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    pub(super) fn latest(&self) -> Option<&str> {
        self.history.last().map(String::as_str)
    }

    /// Ends the line and remembers it.
    pub(super) fn take(&mut self) -> String {
        let line = self.line();
        if !line.trim().is_empty() && self.latest() != Some(&line) {
            self.history.push(line.clone());
        }
        self.start("");
        line
    }

    pub(super) fn edit(&mut self, key: KeyEvent) {
        self.candidates.clear();
        if let Some(character) = keys::character(key) {
            self.before.extend((self.before.len() + self.after.len() < MAX_LINE_BYTES).then_some(character));
            return;
        }
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => drop(self.before.pop()),
            (KeyCode::Delete, _) if !self.after.is_empty() => drop(self.after.remove(0)),
            (KeyCode::Left, _) => self.before.pop().into_iter().for_each(|character| self.after.insert(0, character)),
            (KeyCode::Right, _) if !self.after.is_empty() => self.before.push(self.after.remove(0)),
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => (self.after, self.before) = (self.line(), String::new()),
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => self.show(self.line()),
            (KeyCode::Char('u'), true) => self.before.clear(),
            (KeyCode::Char('k'), true) => self.after.clear(),
            (KeyCode::Char('w'), true) => {
                self.before.truncate(self.before.trim_end().rfind(' ').map_or(0, |at| at + 1));
            }
            (KeyCode::Up, _) => self.recall_older(),
            (KeyCode::Down, _) => self.recall_newer(),
            _ => {}
        }
    }

    fn recall_older(&mut self) {
        let (index, draft) = self.recalled.clone().unwrap_or_else(|| (self.history.len(), self.line()));
        if let Some(older) = index.checked_sub(1) {
            self.show(self.history[older].clone());
            self.recalled = Some((older, draft));
        }
    }

    fn recall_newer(&mut self) {
        let Some((index, draft)) = self.recalled.take() else { return };
        let newer = self.history.get(index + 1).cloned();
        self.recalled = newer.is_some().then(|| (index + 1, draft.clone()));
        self.show(newer.unwrap_or(draft));
    }

    /// Extends the word before the cursor as far as `words`, which all begin with it, agree.
    pub(super) fn complete(&mut self, words: Vec<String>) {
        let Some(first) = words.first() else { return };
        let starts = || (0..=first.len()).rev().filter_map(|end| first.get(..end));
        let common = starts().find(|start| words.iter().all(|word| word.starts_with(start))).unwrap_or_default();
        let typed = starts().find(|start| start.len() <= common.len() && self.before.ends_with(start));
        self.before.push_str(&common[typed.map_or(0, str::len)..]);
        if words.len() > 1 {
            self.candidates = words;
        } else if !self.before.contains(' ') {
            self.before.push(' ');
        }
    }
}
