//! The forms in which a finished event is written.

use std::io::{self, Write};

use crate::event::{Event, sdk_objection};
use crate::json::{Breach, Kind, Style, Value, printable};
use crate::plan::Rejection;

/// How much larger than the size limit indentation and colour may make an event.
const STYLE_ALLOWANCE: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Form {
    /// Each event
    #[default]
    Event,
    /// Only the payload of each event
    Data,
    /// One JSON array of events
    Batch,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Output {
    pub form: Form,
    pub style: Style,
    /// Whether a string is written without its quotes and escapes.
    pub is_raw: bool,
    /// Whether a terminal shows it, which text from an event must not be able to steer.
    pub is_terminal: bool,
    /// Whether an event that the official SDK would not read is rejected.
    pub validates: bool,
}

impl Output {
    /// Appends the event. All that its input has yielded lies past `start`, and is held to the size limit.
    #[inline]
    pub fn write(
        &self,
        event: &mut Event,
        is_record: bool,
        out: &mut Vec<u8>,
        start: usize,
    ) -> Result<(), Rejection> {
        if is_record && (self.form != Form::Data || self.validates) {
            event.complete_record();
        }
        if self.validates
            && let Some(objection) = sdk_objection(event)
        {
            return Err(Rejection::Other(format!("the result is not a valid CloudEvent: {objection}")));
        }
        let node = match self.form {
            Form::Data => event.decoded_payload().or_else(|| event.binary_payload()),
            Form::Event | Form::Batch => Some(event.root()),
        };
        let (document, is_in_batch, own_start) = (&mut event.document, self.form == Form::Batch, out.len());
        let node = node.unwrap_or_else(|| document.add(Value::NULL));
        let limit = document.limit();
        let ceiling = start
            + if self.style.pretty || self.style.color {
                limit.saturating_mul(STYLE_ALLOWANCE)
            } else {
                limit
            };
        if is_in_batch {
            out.extend_from_slice(if self.style.pretty { b",\n  " } else { b"," });
        }
        let fits = if self.is_raw && document.kind(node) == Kind::String {
            let value = document.value(node);
            out.extend_from_slice(document.text(value).as_bytes());
            out.len() <= ceiling
        } else {
            document.write_styled(
                node,
                self.style,
                usize::from(is_in_batch),
                out,
                ceiling + usize::from(is_in_batch),
            )
        };
        if self.is_terminal {
            defuse(out, own_start, self.style.color && !(self.is_raw && document.kind(node) == Kind::String));
        }
        if !is_in_batch {
            out.push(b'\n');
        }
        document
            .breach()
            .or((!fits).then_some(Breach::Size(limit)))
            .map_or(Ok(()), |breach| Err(breach.into()))
    }
}

/// Escapes the controls past `start`, but for the layout and the colours that cetr itself put there.
#[cold]
fn defuse(out: &mut Vec<u8>, start: usize, has_colors: bool) {
    let is_layout = |c: char| matches!(c, '\n' | '\t') || has_colors && c == '\x1b';
    let written = out.split_off(start);
    for piece in String::from_utf8_lossy(&written).split_inclusive(is_layout) {
        let text = piece.strip_suffix(is_layout).unwrap_or(piece);
        out.extend(printable(text).bytes().chain(piece[text.len()..].bytes()));
    }
}

/// Makes one array of events that were each written after a comma.
pub struct BatchWriter<W> {
    inner: W,
    is_pretty: bool,
    is_open: bool,
}

impl<W: Write> BatchWriter<W> {
    pub fn new(inner: W, style: Style) -> Self {
        Self { inner, is_pretty: style.pretty, is_open: false }
    }

    pub fn finish(mut self) -> io::Result<()> {
        let end: &[u8] = match (self.is_open, self.is_pretty) {
            (false, _) => b"[]\n",
            (true, false) => b"]\n",
            (true, true) => b"\n]\n",
        };
        self.inner.write_all(end).and_then(|()| self.inner.flush())
    }
}

impl<W: Write> Write for BatchWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_open || bytes.is_empty() {
            return self.inner.write(bytes);
        }
        self.is_open = true;
        self.inner.write_all(b"[").map(|()| 1)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
