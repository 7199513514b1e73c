//! The files that a run writes: one that replaces its target all at once, and the private file of rejects.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

#[cfg(windows)]
use ctrlc::set_handler as on_interrupt;
use tempfile::TempPath;

/// The status with which a shell reports an interrupt.
const INTERRUPTED: i32 = 130;
/// How many symbolic links are followed, as on Linux.
const MAX_LINKS: usize = 40;

/// A file that takes its target's place only when committed. Dropping it, or an interrupt, removes it.
///
/// A target that is no regular file, such as `/dev/null` or a FIFO, is written directly.
#[derive(Debug)]
pub struct StagedFile {
    file: File,
    staging: Option<Staging>,
}

#[derive(Debug)]
struct Staging {
    temporary: PathBuf,
    target: PathBuf,
}

impl StagedFile {
    /// Starts a file beside `path`, with the mode of the one that is there.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let existing = match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => Some(metadata),
            Ok(_) => return Ok(Self { file: File::options().write(true).open(path)?, staging: None }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = follow_links(&std::path::absolute(path)?);
        remove_temporaries_on_interrupt();
        // Holding the list from before the file exists leaves no moment at which an interrupt would miss it.
        let mut temporaries = temporaries();
        // A replacement is private until it has its mode. A new file gets what the umask leaves.
        let mode = if existing.is_some() { 0o600 } else { 0o666 };
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".cetr-")
            .make_in(target.parent().unwrap_or(&target), |path| options(mode).create_new(true).open(path))?
            .into_parts();
        if let Some(metadata) = existing {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and only a member of the group may keep that.
                let _ = fchown(&file, Some(metadata.uid()), Some(metadata.gid()))
                    .or_else(|_| fchown(&file, None, Some(metadata.gid())));
            }
            file.set_permissions(metadata.permissions())?;
        }
        let staging = Staging { temporary: temporary.to_path_buf(), target };
        temporaries.push(temporary);
        Ok(Self { file, staging: Some(staging) })
    }

    /// Syncs the file, and renames it to its target.
    pub fn commit(self) -> io::Result<()> {
        let Self { file, staging: Some(staging) } = self else { return Ok(()) };
        file.sync_all()?;
        drop(file);
        let mut temporaries = temporaries();
        staging.claim(&mut temporaries).ok_or(io::ErrorKind::NotFound)?.persist(&staging.target)?;
        drop(temporaries);
        Ok(())
    }
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Staging {
    fn claim(&self, temporaries: &mut Vec<TempPath>) -> Option<TempPath> {
        temporaries.extract_if(.., |path| **path == *self.temporary).next()
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let mut temporaries = temporaries();
        drop(self.claim(&mut temporaries));
    }
}

/// The files now staged. Each is removed when it is dropped from the list.
fn temporaries() -> MutexGuard<'static, Vec<TempPath>> {
    static TEMPORARIES: Mutex<Vec<TempPath>> = Mutex::new(Vec::new());
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove_temporaries_on_interrupt() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler the target is as safe, and only a temporary file may be left.
        let _ = on_interrupt(|| {
            let mut temporaries = temporaries();
            temporaries.clear();
            std::process::exit(INTERRUPTED);
        });
    });
}

/// A hang-up is left alone, since a handler for it would undo `nohup`.
#[cfg(unix)]
fn on_interrupt(handler: fn()) -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| handler())).map(drop)
}

/// Where a chain of symbolic links ends. Unlike with `canonicalize`, nothing need be there yet.
fn follow_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_path_buf()), follow).take(MAX_LINKS + 1).last().unwrap_or_default()
}

/// Opens an empty file that only its owner can read, since rejects hold data that no mask has touched.
pub fn open_rejects(path: impl AsRef<Path>) -> io::Result<File> {
    let file = options(0o600).create(true).truncate(true).open(path)?;
    #[cfg(unix)]
    if file.metadata()?.is_file() {
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    }
    Ok(file)
}

/// Lets a pipe's writer run ahead by whole blocks. On anything else this fails, and does no harm.
#[cfg(target_os = "linux")]
pub fn enlarge_pipe(pipe: impl std::os::fd::AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

#[cfg(not(target_os = "linux"))]
pub fn enlarge_pipe<T>(_: T) {}

/// Options for writing, and for a new file's mode where files have one.
fn options(_mode: u32) -> fs::OpenOptions {
    let mut options = File::options();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, _mode);
    options
}
