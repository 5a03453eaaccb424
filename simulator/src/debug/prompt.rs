//! The line on which commands are typed.

use crossterm::event::KeyCode;
use symphony_session::debug::Completion;

const MAX_CHARACTERS: usize = 500;

#[derive(Default)]
pub struct Prompt {
    characters: Vec<char>,
    cursor: usize,
    history: Vec<String>,
    /// How far back in the history the line is from; 0 for a new one.
    recalled: usize,
}

impl Prompt {
    pub fn text(&self) -> String {
        self.characters.iter().collect()
    }

    /// In characters.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// Empties the line, and says whether it had anything.
    pub fn clear(&mut self) -> bool {
        (self.cursor, self.recalled) = (0, 0);
        !std::mem::take(&mut self.characters).is_empty()
    }

    /// Takes the line, and remembers it.
    pub fn submit(&mut self) -> String {
        let line = self.text().trim().to_owned();
        self.clear();
        if !line.is_empty() && self.history.last() != Some(&line) {
            self.history.push(line.clone());
        }
        line
    }

    /// What is left of the cursor.
    pub fn typed(&self) -> String {
        self.characters[..self.cursor].iter().collect()
    }

    /// Takes the word before the cursor as far as all its completions agree.
    pub fn complete(&mut self, Completion { start, words, .. }: &Completion) {
        let Some(first) = words.first() else { return };
        let shared =
            |word: &String| word.chars().zip(first.chars()).take_while(|(a, b)| a == b).count();
        let agreed = words.iter().map(shared).min().unwrap_or(0);
        let typed = self.typed();
        let (before, length) = (&typed[..*start], typed[*start..].chars().count());
        if agreed >= length {
            (0..length).for_each(|_| self.edit(KeyCode::Backspace));
            let is_command = words.len() == 1 && before.trim().is_empty();
            let word = first.chars().take(agreed).chain(is_command.then_some(' '));
            word.for_each(|character| self.edit(KeyCode::Char(character)));
        }
    }

    pub fn edit(&mut self, key: KeyCode) {
        let length = self.characters.len();
        match key {
            KeyCode::Char(character) if !character.is_control() && length < MAX_CHARACTERS => {
                self.characters.insert(self.cursor, character);
                self.cursor += 1;
            }
            KeyCode::Backspace if self.cursor > 0 => {
                self.cursor -= 1;
                self.characters.remove(self.cursor);
            }
            KeyCode::Delete if self.cursor < length => _ = self.characters.remove(self.cursor),
            KeyCode::Left => self.cursor = self.cursor.saturating_sub(1),
            KeyCode::Right => self.cursor = length.min(self.cursor + 1),
            KeyCode::Home => self.cursor = 0,
            KeyCode::End => self.cursor = length,
            KeyCode::Up => self.recall(self.history.len().min(self.recalled + 1)),
            KeyCode::Down => self.recall(self.recalled.saturating_sub(1)),
            _ => {}
        }
    }

    fn recall(&mut self, back: usize) {
        if back != self.recalled {
            let line = self.history.get(self.history.len() - back);
            self.characters = line.map(|line| line.chars().collect()).unwrap_or_default();
            (self.cursor, self.recalled) = (self.characters.len(), back);
        }
    }
}
