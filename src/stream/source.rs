//! Opens an input as UTF-8, and tells whether reading it would block.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Where input comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Stdin,
    File(PathBuf),
    /// Bytes in memory. No read goes past the end of a piece.
    Memory {
        name: String,
        pieces: Vec<Vec<u8>>,
    },
}

impl Origin {
    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            Self::Stdin => "stdin".into(),
            Self::File(path) => path.display().to_string(),
            Self::Memory { name, .. } => name.clone(),
        }
    }

    /// Whether opening it, or the first read, could wait for another process.
    pub(super) fn may_block(&self) -> bool {
        match self {
            Self::Stdin => true,
            Self::File(path) => !path.is_file(),
            Self::Memory { .. } => false,
        }
    }
}

/// An open input.
pub struct Source<'a> {
    text: DecodeReaderBytes<Raw<'a>, Vec<u8>>,
    file: Option<Arc<File>>,
}

impl<'a> Source<'a> {
    /// Opens the origin. The bytes read from it, before decoding, are added to `bytes_read`.
    pub fn open(origin: &'a Origin, bytes_read: Arc<AtomicU64>) -> io::Result<Self> {
        let from_file = |file| {
            super::enlarge_pipe(&file);
            let file = Arc::new(file);
            (Box::new(Arc::clone(&file)) as Box<dyn Read + Send>, Some(file))
        };
        let (reader, file) = match origin {
            Origin::Stdin => from_file(unbuffered_stdin()?),
            Origin::File(path) => from_file(File::open(path)?),
            Origin::Memory { pieces, .. } => (Box::new(Pieces { current: &[], rest: pieces }) as _, None),
        };
        let raw = Raw { reader, peek_left: 3, ends_peek: false, bytes_read };
        Ok(Self {
            text: DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(raw),
            file,
        })
    }

    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.text.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }

    /// Waits up to `patience` to be sure that a read will not block.
    pub fn is_ready(&self, patience: Duration) -> bool {
        self.file.as_ref().is_none_or(|file| is_ready(file, patience))
    }
}

/// Refuses an input whose first bytes show that it is in another format.
pub fn check_format(head: &[u8]) -> io::Result<()> {
    let (format, remedy) = match head {
        [0x1F, 0x8B, ..] => ("compressed with gzip", "zcat"),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => ("compressed with zstd", "zstdcat"),
        [0xFD, b'7', b'z', b'X', ..] => ("compressed with xz", "xzcat"),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => ("compressed with bzip2", "bzcat"),
        [0x04, 0x22, 0x4D, 0x18, ..] => ("compressed with lz4", "lz4cat"),
        [b'P', b'K', 3, 4, ..] => ("a zip archive", "funzip"),
        [b'{' | b'[', 0, 1..=0xFF, 0, ..] => ("UTF-16 with no byte order mark", "iconv -f UTF-16LE -t UTF-8"),
        [0, b'{' | b'[', 0, 1..=0xFF, ..] => ("UTF-16 with no byte order mark", "iconv -f UTF-16BE -t UTF-8"),
        _ => return Ok(()),
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, format!("it is {format}; pipe it through `{remedy}`")))
}

/// The bytes under the decoder, counted.
struct Raw<'a> {
    reader: Box<dyn Read + Send + 'a>,
    /// The decoder starts by waiting for three bytes or an empty read.
    peek_left: usize,
    /// Whether to give it that empty read, so that a live `1\n` does not wait.
    ends_peek: bool,
    bytes_read: Arc<AtomicU64>,
}

impl Read for Raw<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.ends_peek) {
            self.peek_left = 0;
            return Ok(0);
        }
        let count = self.reader.read(buffer)?;
        self.peek_left = self.peek_left.saturating_sub(count);
        self.ends_peek = self.peek_left > 0 && buffer[..count].ends_with(b"\n");
        self.bytes_read.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

struct Pieces<'a> {
    current: &'a [u8],
    rest: &'a [Vec<u8>],
}

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.is_empty()
            && let Some(piece) = self.rest.split_off_first()
        {
            self.current = piece;
        }
        self.current.read(buffer)
    }
}

fn unbuffered_stdin() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    handle.map(File::from)
}

#[cfg(unix)]
fn is_ready(file: &File, patience: Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    let mut watched = [PollFd::new(file, PollFlags::IN)];
    poll(&mut watched, Some(&patience.try_into().unwrap_or_default())).is_ok()
        && watched[0].revents().intersects(PollFlags::IN | PollFlags::HUP)
}

#[cfg(not(unix))]
fn is_ready(file: &File, _patience: Duration) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}
