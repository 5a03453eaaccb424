//! From the host's keys to the machine's.

use symphony_machine::KeyboardMode;
use symphony_session::live::Stroke;
use winit::event::KeyEvent;
use winit::keyboard::{self, NamedKey, PhysicalKey};

/// The number of one of the simulator's own keys. With Shift, F5 and F9 are the program's.
pub fn function_key(event: &KeyEvent, is_shifted: bool) -> Option<u8> {
    use NamedKey::*;
    let keyboard::Key::Named(name) = event.logical_key else { return None };
    let name = match name {
        F5 | F9 if is_shifted => return None,
        Pause => F6,
        _ => name,
    };
    (5..).zip([F5, F6, F7, F8, F9, F10]).find(|&(_, key)| key == name).map(|(number, _)| number)
}

/// Winit names its keys as the web does.
pub fn stroke(event: &KeyEvent, mode: KeyboardMode) -> Option<Stroke> {
    let label = match &event.logical_key {
        keyboard::Key::Character(text) => text.chars().take(1).collect(),
        keyboard::Key::Named(name) => format!("{name:?}"),
        _ => String::new(),
    };
    let place = match event.physical_key {
        PhysicalKey::Code(code) => Some(format!("{code:?}")),
        PhysicalKey::Unidentified(_) => None,
    };
    Stroke::named(&label, place.as_deref(), mode)
}
