//! From the keys of the host's keyboard, which may have any layout, to those of a US one.

use symphony_machine::{Key, KeyEvent, KeyboardMode};

const SHIFTS: [Key; 2] = [Key::LeftShift, Key::RightShift];

/// One of the machine's keys, as the host's keyboard asked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    /// Which.
    pub key: Key,
    /// Whether Shift must be down or up for it. With `None`, Shift stays as it is.
    pub shift: Option<bool>,
}

impl Stroke {
    /// A key that leaves Shift as it is. F5 and F9 lift it: the host has its own uses for those
    /// two, so a person holds Shift only to say that they are for the program.
    pub fn plain(key: Key) -> Stroke {
        Stroke { key, shift: matches!(key, Key::F5 | Key::F9).then_some(false) }
    }

    /// What types `character` on a US keyboard.
    pub fn typing(character: char) -> Option<Stroke> {
        let (key, shift) = Key::typing(character)?;
        let is_symbol = character.is_ascii_punctuation() || character.is_ascii_digit();
        Some(Stroke { key, shift: (shift || is_symbol).then_some(shift) })
    }

    /// A key by the web's standard names for its `label`, such as `q` or `ArrowUp`, and its `place`,
    /// such as `KeyQ`. A localized keyboard goes by the first, and a positional one by the second.
    pub fn named(label: &str, place: Option<&str>, mode: KeyboardMode) -> Option<Stroke> {
        let labelled = by_label(label);
        let Some(place) = place else { return labelled };
        let placed = by_place(place).map(Stroke::plain);
        if mode == KeyboardMode::Positional { placed } else { labelled.or(placed) }
    }
}

fn by_label(label: &str) -> Option<Stroke> {
    match label.parse::<char>() {
        // The host tells of Shift itself, and Caps Lock does not change a key's code.
        Ok(character) => Stroke::typing(character.to_ascii_lowercase()),
        Err(_) if label.starts_with("Arrow") || label == "Escape" => {
            by_place(label).map(Stroke::plain)
        }
        Err(_) => None,
    }
}

fn by_place(place: &str) -> Option<Key> {
    Some(match place {
        "NumpadEnter" => Key::Enter,
        "ShiftLeft" => Key::LeftShift,
        "ShiftRight" => Key::RightShift,
        "ControlLeft" => Key::Ctrl,
        "ControlRight" => Key::RightCtrl,
        "CapsLock" => Key::CapsLock,
        "Backquote" => Key::Backquote,
        "Minus" => Key::Minus,
        "Equal" => Key::Equal,
        "BracketLeft" => Key::LeftBracket,
        "BracketRight" => Key::RightBracket,
        "Backslash" => Key::Backslash,
        "Semicolon" => Key::Semicolon,
        "Quote" => Key::Quote,
        "Comma" => Key::Comma,
        "Period" => Key::Period,
        "Slash" => Key::Slash,
        // The rest end in the machine's own names: `KeyQ`, `Digit1`, `ArrowUp`, `Space`.
        _ => {
            let rest = ["Key", "Digit", "Arrow"].iter().find_map(|it| place.strip_prefix(it));
            return rest.unwrap_or(place).parse().ok();
        }
    })
}

/// The host's keys that are down, each known by an `Id`, and what they stand for.
pub struct Typist<Id> {
    down: Vec<(Id, Stroke)>,
    /// The machine's keys that are down.
    sent: Vec<Key>,
}

impl<Id> Default for Typist<Id> {
    fn default() -> Self {
        Typist { down: Vec::new(), sent: Vec::new() }
    }
}

impl<Id: PartialEq> Typist<Id> {
    /// Whether one of the host's keys is down.
    pub fn is_down(&self, id: &Id) -> bool {
        self.down.iter().any(|(down, _)| down == id)
    }

    /// The events for a key that goes down.
    pub fn press(&mut self, id: Id, stroke: Stroke) -> Vec<KeyEvent> {
        if !self.is_down(&id) {
            self.down.push((id, stroke));
        }
        self.changes()
    }

    /// The events for the keys that come up.
    pub fn release(&mut self, comes_up: impl Fn(&Id, Stroke) -> bool) -> Vec<KeyEvent> {
        self.down.retain(|(id, stroke)| !comes_up(id, *stroke));
        self.changes()
    }

    fn changes(&mut self) -> Vec<KeyEvent> {
        let keys = self.down.iter().map(|(_, stroke)| stroke.key);
        let (mut wanted, others): (Vec<Key>, Vec<Key>) = keys.partition(|key| SHIFTS.contains(key));
        let last = self.down.iter().rfind(|(_, stroke)| !SHIFTS.contains(&stroke.key));
        match last.and_then(|(_, stroke)| stroke.shift) {
            Some(true) if wanted.is_empty() => wanted.push(Key::LeftShift),
            Some(false) => wanted.clear(),
            _ => {}
        }
        wanted.extend(others);
        // Shift goes down before the key that it is for, and comes up after it.
        let released = self.sent.iter().rev().filter(|key| !wanted.contains(key));
        let pressed = wanted.iter().filter(|key| !self.sent.contains(key));
        let events = released.map(|&key| KeyEvent { key, pressed: false });
        let events = events.chain(pressed.map(|&key| KeyEvent { key, pressed: true })).collect();
        self.sent = wanted;
        events
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the machine gets for `+X` (a press of the host's key 0, which gives X), `-` (its
    /// release), `S` and `s` (Shift going down and coming up).
    fn sent(steps: &str) -> String {
        let mut typist = Typist::default();
        let events = steps.split(' ').flat_map(|step| match step.chars().collect::<Vec<_>>()[..] {
            ['+', character] => typist.press(0, Stroke::typing(character).unwrap()),
            ['F', '5'] => typist.press(0, Stroke::plain(Key::F5)),
            ['S'] => typist.press(1, Stroke::plain(Key::LeftShift)),
            ['s'] => typist.release(|&id, _| id == 1),
            _ => typist.release(|&id, _| id == 0),
        });
        let shown =
            |event: KeyEvent| format!("{}{}", if event.pressed { '+' } else { '-' }, event.key);
        events.map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_key_goes_by_its_label_or_by_its_place_on_a_us_keyboard() {
        let cases = [
            ("z", "KeyW", [Some(Key::Z), Some(Key::W)]),
            ("ц", "KeyW", [Some(Key::W); 2]),
            ("0", "Digit0", [Some(Key::Digit0); 2]),
            (" ", "Space", [Some(Key::Space); 2]),
            ("Enter", "Enter", [Some(Key::Enter); 2]),
            ("Backspace", "Backspace", [Some(Key::Backspace); 2]),
            ("Escape", "CapsLock", [Some(Key::Escape), Some(Key::CapsLock)]),
            ("Home", "Home", [Some(Key::Home); 2]),
            ("End", "End", [Some(Key::End); 2]),
            ("Control", "ControlRight", [Some(Key::RightCtrl); 2]),
            ("F9", "F9", [Some(Key::F9); 2]),
            ("ArrowUp", "ArrowUp", [Some(Key::Up); 2]),
            ("ArrowUp", "Numpad8", [Some(Key::Up), None]),
            ("ü", "BracketLeft", [Some(Key::LeftBracket); 2]),
            ("F1", "F1", [None; 2]),
        ];
        for (label, place, expected) in cases {
            let modes = [KeyboardMode::Localized, KeyboardMode::Positional];
            let keys = modes.map(|mode| Stroke::named(label, Some(place), mode).map(|it| it.key));
            assert_eq!(keys, expected, "{label} at {place}");
        }
    }

    #[test]
    fn shift_comes_with_the_characters_that_need_it_and_never_sticks() {
        let cases = [
            ("+. -", "+. -."),
            ("+A -", "+shift +a -a -shift"),
            ("+! -", "+shift +1 -1 -shift"),
            ("S +! - s", "+shift +1 -1 -shift"),
            ("S +! s -", "+shift +1 -1 -shift"),
            ("S F5 - s", "+shift -shift +f5 -f5 +shift -shift"),
            // A German keyboard has `/` above 7.
            ("S +/ - s", "+shift -shift +/ -/ +shift -shift"),
        ];
        for (steps, expected) in cases {
            assert_eq!(sent(steps), expected, "{steps}");
        }
    }
}
