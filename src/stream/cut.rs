//! Guesses, from a few bytes near the end of a block, where a value starts. A wrong guess only costs time.

use memchr::{memchr, memmem, memrchr, memrchr_iter};

use super::frame::State;

/// How far into an input its first name is looked for.
pub const HEAD_LENGTH: usize = 256;
const STRETCH: usize = 4096;

/// What the start of an input suggests about the rest.
#[derive(Default)]
pub struct Layout {
    is_batch: bool,
    /// How the first object starts, up to its first colon. When indented, this also tells its depth.
    opening: Option<memmem::Finder<'static>>,
}

impl Layout {
    pub fn of(head: &[u8], arrays_are_batches: bool) -> Self {
        let opening = memchr(b'{', head).and_then(|start| {
            let colon = start + memchr(b':', &head[start..])?;
            Some(memmem::Finder::new(&head[start..=colon]).into_owned())
        });
        Self { is_batch: arrays_are_batches && head.trim_ascii_start().starts_with(b"["), opening }
    }

    /// The last likely start of a value, with the state there. The first `searched` bytes have none.
    pub fn last_cut(&self, bytes: &[u8], searched: usize) -> Option<(usize, State)> {
        let from = searched.saturating_sub(HEAD_LENGTH);
        let fresh = &bytes[from..];
        let judge = |at: usize| Some((from + at, self.state_after(&fresh[..at])?));
        let by_line = || {
            let mut starts = memrchr_iter(b'\n', fresh).map(|end| end + 1);
            starts.find_map(|start| is_outermost(bytes, from + start).then(|| judge(start))?)
        };
        // Only a forward search uses vectors, so it takes one stretch after another from the end.
        let by_opening = || {
            let (opening, mut starts) = (self.opening.as_ref()?, (0..fresh.len()).step_by(STRETCH).rev());
            starts.find_map(|start| {
                let stretch = &fresh[start..fresh.len().min(start + STRETCH + HEAD_LENGTH)];
                opening.find_iter(stretch).filter_map(|at| judge(start + at)).last()
            })
        };
        if self.is_batch { by_opening().or_else(by_line) } else { by_line().or_else(by_opening) }
    }

    fn state_after(&self, before: &[u8]) -> Option<State> {
        match before.trim_ascii_end().last()? {
            b',' => self.is_batch.then_some(State::AFTER_BATCH_COMMA),
            b':' | b'[' | b'{' => None,
            _ => Some(State::BETWEEN_VALUES),
        }
    }
}

/// Whether the line at `start` seems to lie outside every value. One yet to come is judged by the one before.
fn is_outermost(bytes: &[u8], start: usize) -> bool {
    match bytes.get(start) {
        Some(first) => !first.is_ascii_whitespace() && !b"}],".contains(first),
        None => !bytes[memrchr(b'\n', &bytes[..start - 1]).map_or(0, |end| end + 1)].is_ascii_whitespace(),
    }
}
