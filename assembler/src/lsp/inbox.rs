//! The editor's messages. A thread reads ahead, so that the server can see what is waiting.

use lsp_server::{Message, RequestId};
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// The longest header and the longest message, in bytes.
const LONGEST_HEADER: u64 = 4096;
const LONGEST_MESSAGE: u64 = 256 << 20;

pub enum Event {
    Message(Message),
    /// What came was not a message.
    Garbled,
    /// Nothing came in time.
    Quiet,
    /// Nothing more will come.
    Closed,
}

pub struct Inbox {
    arriving: Receiver<Event>,
    waiting: VecDeque<Event>,
}

impl Inbox {
    pub fn of_stdin() -> Self {
        let (sender, arriving) = mpsc::channel();
        std::thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            std::iter::from_fn(|| read(&mut stdin)).try_for_each(|event| sender.send(event))
        });
        Self { arriving, waiting: VecDeque::new() }
    }

    pub fn next(&mut self, patience: Duration) -> Event {
        self.waiting.pop_front().unwrap_or_else(|| match self.arriving.recv_timeout(patience) {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => Event::Quiet,
            Err(RecvTimeoutError::Disconnected) => Event::Closed,
        })
    }

    pub fn is_empty(&mut self) -> bool {
        self.waiting.extend(self.arriving.try_iter());
        self.waiting.is_empty()
    }

    /// Whether the editor has since said that it no longer wants the answer to a request.
    pub fn cancels(&mut self, id: &RequestId) -> bool {
        let id = serde_json::json!(id);
        let cancels = |event: &Event| {
            matches!(event, Event::Message(Message::Notification(it))
                if it.method == "$/cancelRequest" && it.params["id"] == id)
        };
        !self.is_empty() && self.waiting.iter().any(cancels)
    }
}

/// `None` once the input has ended.
fn read(input: &mut impl BufRead) -> Option<Event> {
    // The protocol crate sets aside whatever length a header claims, so that is looked at first.
    let (mut header, mut limited) = (Vec::new(), input.take(LONGEST_HEADER));
    while !header.ends_with(b"\r\n\r\n") && limited.read_until(b'\n', &mut header).ok()? > 0 {}
    let mut numbers = header.split(|byte| !byte.is_ascii_digit()).filter(|it| !it.is_empty());
    let is_sane =
        |digits| String::from_utf8_lossy(digits).parse().is_ok_and(|it: u64| it <= LONGEST_MESSAGE);
    if header.is_empty() {
        return None;
    } else if !header.ends_with(b"\r\n\r\n") || !numbers.all(is_sane) {
        return Some(Event::Garbled);
    }
    match Message::read(&mut header.chain(input)) {
        Ok(message) => message.map(Event::Message),
        Err(cause) => (cause.kind() == io::ErrorKind::InvalidData).then_some(Event::Garbled),
    }
}
