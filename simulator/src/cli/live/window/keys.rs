//! From the host's keys to the machine's.

use symphony_machine::{Key, KeyboardMode};
use winit::event::KeyEvent;
use winit::keyboard::{self, KeyCode, NamedKey, PhysicalKey};

use crate::live::typist::Stroke;

/// The number of one of the simulator's own keys.
pub fn function_key(event: &KeyEvent) -> Option<u8> {
    use NamedKey::*;
    let keyboard::Key::Named(name) = event.logical_key else { return None };
    let name = if name == Pause { F6 } else { name };
    (5..).zip([F5, F6, F7, F8, F9, F10]).find(|&(_, key)| key == name).map(|(number, _)| number)
}

/// A localized keyboard goes by what is printed on the key, and a positional one by its place.
pub fn stroke(event: &KeyEvent, mode: KeyboardMode) -> Option<Stroke> {
    let labelled = by_label(&event.logical_key);
    let PhysicalKey::Code(code) = event.physical_key else { return labelled };
    let placed = by_place(code).map(Stroke::plain);
    if mode == KeyboardMode::Positional { placed } else { labelled.or(placed) }
}

fn by_label(key: &keyboard::Key) -> Option<Stroke> {
    Some(Stroke::plain(match key {
        // The window is told of Shift itself, and Caps Lock is no key of the machine's.
        keyboard::Key::Character(text) => {
            return Stroke::typing(text.chars().next()?.to_ascii_lowercase());
        }
        keyboard::Key::Named(NamedKey::ArrowUp) => Key::Up,
        keyboard::Key::Named(NamedKey::ArrowRight) => Key::Right,
        keyboard::Key::Named(NamedKey::ArrowDown) => Key::Down,
        keyboard::Key::Named(NamedKey::ArrowLeft) => Key::Left,
        keyboard::Key::Named(NamedKey::Escape) => Key::Escape,
        _ => return None,
    }))
}

fn by_place(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::ArrowUp => Key::Up,
        KeyCode::ArrowRight => Key::Right,
        KeyCode::ArrowDown => Key::Down,
        KeyCode::ArrowLeft => Key::Left,
        KeyCode::Enter | KeyCode::NumpadEnter => Key::Enter,
        KeyCode::ShiftLeft => Key::LeftShift,
        KeyCode::ShiftRight => Key::RightShift,
        KeyCode::ControlLeft | KeyCode::ControlRight => Key::Ctrl,
        KeyCode::Backquote => Key::Backquote,
        KeyCode::Minus => Key::Minus,
        KeyCode::Equal => Key::Equal,
        KeyCode::BracketLeft => Key::LeftBracket,
        KeyCode::BracketRight => Key::RightBracket,
        KeyCode::Backslash => Key::Backslash,
        KeyCode::Semicolon => Key::Semicolon,
        KeyCode::Quote => Key::Quote,
        KeyCode::Comma => Key::Comma,
        KeyCode::Period => Key::Period,
        KeyCode::Slash => Key::Slash,
        // The rest have the web's standard names, such as `KeyQ`, `Digit1` and `Space`.
        _ => {
            return format!("{code:?}")
                .trim_start_matches("Key")
                .trim_start_matches("Digit")
                .parse()
                .ok();
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_named_as_on_a_us_keyboard() {
        let cases = [
            (KeyCode::KeyW, Some(Key::W)),
            (KeyCode::Digit0, Some(Key::Digit0)),
            (KeyCode::Space, Some(Key::Space)),
            (KeyCode::Backspace, Some(Key::Backspace)),
            (KeyCode::Escape, Some(Key::Escape)),
            (KeyCode::BracketLeft, Some(Key::LeftBracket)),
            (KeyCode::F1, None),
        ];
        for (code, expected) in cases {
            assert_eq!(by_place(code), expected, "{code:?}");
        }
    }
}
