//! The keys, and their codes in the keyboard's two modes.

use std::fmt;
use std::str::FromStr;

/// How many events the keyboard holds before it drops new ones.
pub(crate) const QUEUE_LENGTH: usize = 512;

/// The keyboard component's setting in the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeyboardMode {
    /// A key's code follows what is printed on it.
    #[default]
    Localized,
    /// A key's code follows its row and column.
    Positional,
}

macro_rules! keys {
    ($($key:ident $name:literal $($localized:literal)?, $positional:literal;)*) => {
        /// A key whose positional code is known, named as on a US keyboard.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[allow(missing_docs, reason = "the variants are the keys' names")]
        pub enum Key {
            $($key,)*
        }

        impl Key {
            /// Every key.
            pub const ALL: &[Key] = &[$(Key::$key,)*];

            /// Its name in key scripts, which `parse` reads back.
            pub fn name(self) -> &'static str {
                match self {
                    $(Key::$key => $name,)*
                }
            }

            /// Its code in the given mode, if that is known.
            pub fn code(self, mode: KeyboardMode) -> Option<u8> {
                match (self, mode) {
                    $($((Key::$key, KeyboardMode::Localized) => Some($localized),)?
                      (Key::$key, KeyboardMode::Positional) => Some($positional),)*
                    _ => None,
                }
            }
        }
    };
}

// Each key's name, its localized code if that is known, and its positional code.
keys! {
    Up "up" 1, 0xC1;
    Right "right" 2, 0xD2;
    Down "down" 3, 0xD1;
    Left "left" 4, 0xD0;
    Enter "enter" 10, 0x3C;
    Space "space" 32, 0x53;
    Backspace "backspace" 13, 0x1D;
    Escape "escape" 14, 0x00;
    Tab "tab" 9, 0x20;
    Delete "delete" 12, 0xA0;
    LeftShift "shift" 16, 0x40;
    RightShift "right-shift" 20, 0x4B;
    Ctrl "ctrl" 15, 0x50;
    RightCtrl "right-ctrl", 0x57;
    CapsLock "caps-lock", 0x30;
    Home "home", 0x91;
    End "end", 0xA1;
    F5 "f5", 0x05;
    F9 "f9", 0x09;
    Digit1 "1" b'1', 0x11;
    Digit2 "2" b'2', 0x12;
    Digit3 "3" b'3', 0x13;
    Digit4 "4" b'4', 0x14;
    Digit5 "5" b'5', 0x15;
    Digit6 "6" b'6', 0x16;
    Digit7 "7" b'7', 0x17;
    Digit8 "8" b'8', 0x18;
    Digit9 "9" b'9', 0x19;
    Digit0 "0" b'0', 0x1A;
    Q "q" b'q', 0x21;
    W "w" b'w', 0x22;
    E "e" b'e', 0x23;
    R "r" b'r', 0x24;
    T "t" b't', 0x25;
    Y "y" b'y', 0x26;
    U "u" b'u', 0x27;
    I "i" b'i', 0x28;
    O "o" b'o', 0x29;
    P "p" b'p', 0x2A;
    A "a" b'a', 0x31;
    S "s" b's', 0x32;
    D "d" b'd', 0x33;
    F "f" b'f', 0x34;
    G "g" b'g', 0x35;
    H "h" b'h', 0x36;
    J "j" b'j', 0x37;
    K "k" b'k', 0x38;
    L "l" b'l', 0x39;
    Z "z" b'z', 0x41;
    X "x" b'x', 0x42;
    C "c" b'c', 0x43;
    V "v" b'v', 0x44;
    B "b" b'b', 0x45;
    N "n" b'n', 0x46;
    M "m" b'm', 0x47;
    Backquote "`" b'`', 0x10;
    Minus "-" b'-', 0x1B;
    Equal "=" b'=', 0x1C;
    LeftBracket "[" b'[', 0x2B;
    RightBracket "]" b']', 0x2C;
    Backslash "\\" b'\\', 0x2D;
    Semicolon ";" b';', 0x3A;
    Quote "'" b'\'', 0x3B;
    Comma "," b',', 0x48;
    Period "." b'.', 0x49;
    Slash "/" b'/', 0x4A;
}

impl Key {
    /// Fails if it cannot be sent in this mode.
    pub fn check(self, mode: KeyboardMode) -> Result<(), UnknownCode> {
        self.code(mode).map(drop).ok_or(UnknownCode(self))
    }

    /// The key that types a letter (in either case), a digit, a space or a punctuation mark that
    /// needs no Shift on a US keyboard.
    pub fn from_char(character: char) -> Option<Key> {
        match character {
            ' ' => Some(Key::Space),
            _ => character.encode_utf8(&mut [0; 4]).parse().ok(),
        }
    }

    /// The key that types a character on a US keyboard, and whether it needs Shift.
    pub fn typing(character: char) -> Option<(Key, bool)> {
        const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";
        const PLAIN: &[u8] = b"`1234567890-=[]\\;',./";
        match (character, SHIFTED.find(character)) {
            ('\n', _) => Some((Key::Enter, false)),
            ('\t', _) => Some((Key::Tab, false)),
            (_, Some(at)) => Some((Key::from_char(PLAIN[at].into())?, true)),
            _ => Some((Key::from_char(character)?, character.is_ascii_uppercase())),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Key {
    type Err = UnknownKey;

    fn from_str(name: &str) -> Result<Key, UnknownKey> {
        let keycaps = [("esc", Key::Escape), ("return", Key::Enter), ("del", Key::Delete)];
        let mut names = Key::ALL.iter().map(|&key| (key.name(), key)).chain(keycaps);
        let found = names.find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, key)| key).ok_or_else(|| UnknownKey(name.to_owned()))
    }
}

/// A name that no [`Key`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "no key is called {0:?}: the keys are a to z, 0 to 9, ` - = [ ] \\ ; ' , . /, up, down, left, right, enter, space, \
     backspace, escape, tab, delete, shift, right-shift, ctrl, right-ctrl, caps-lock, home, end, f5 and f9"
)]
pub struct UnknownKey(String);

/// A key whose localized code nobody has reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the key `{0}` has a known code only if the keyboard is positional, and this one is localized"
)]
pub struct UnknownCode(Key);

/// A key going down or coming up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyEvent {
    /// Which key.
    pub key: Key,
    /// Whether it went down.
    pub pressed: bool,
}

impl KeyEvent {
    /// What the `keyboard` instruction reads for it, if its key has a code in that mode.
    pub fn value(self, mode: KeyboardMode) -> Option<u16> {
        Some(u16::from(self.pressed) << 8 | u16::from(self.key.code(mode)?))
    }
}
