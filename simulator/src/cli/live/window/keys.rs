//! From the host's keys to the machine's.

use symphony_machine::{Key, KeyboardMode};
use winit::event::KeyEvent;
use winit::keyboard::{self, KeyCode, NamedKey, PhysicalKey};

use crate::live::keys_typing;

/// The number of one of the simulator's own keys.
pub fn function_key(event: &KeyEvent) -> Option<u8> {
    use NamedKey::*;
    let keyboard::Key::Named(name) = event.logical_key else { return None };
    let name = if name == Pause { F6 } else { name };
    (5..).zip([F5, F6, F7, F8, F9, F10]).find(|&(_, key)| key == name).map(|(number, _)| number)
}

/// A localized keyboard goes by what is printed on the key, and a positional one by its place.
pub fn game_keys(event: &KeyEvent, mode: KeyboardMode) -> Vec<Key> {
    let labelled = by_label(&event.logical_key);
    match event.physical_key {
        PhysicalKey::Code(code) if mode == KeyboardMode::Positional || labelled.is_empty() => {
            by_place(code).into_iter().collect()
        }
        _ => labelled,
    }
}

fn by_label(key: &keyboard::Key) -> Vec<Key> {
    vec![match key {
        keyboard::Key::Character(text) => return text.chars().flat_map(keys_typing).collect(),
        keyboard::Key::Named(NamedKey::ArrowUp) => Key::Up,
        keyboard::Key::Named(NamedKey::ArrowRight) => Key::Right,
        keyboard::Key::Named(NamedKey::ArrowDown) => Key::Down,
        keyboard::Key::Named(NamedKey::ArrowLeft) => Key::Left,
        keyboard::Key::Named(NamedKey::Escape) => Key::Escape,
        _ => return Vec::new(),
    }]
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
            (KeyCode::F1, None),
        ];
        for (code, expected) in cases {
            assert_eq!(by_place(code), expected, "{code:?}");
        }
    }
}
