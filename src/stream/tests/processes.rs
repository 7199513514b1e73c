//! Live pipes, and files on disk.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader, PipeWriter};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::thread::{self, JoinHandle};

use super::*;
use crate::stream::{StagedFile, open_rejects};

/// Streams from one pipe to another.
fn live(
    threads: usize,
) -> (PipeWriter, impl Iterator<Item = String>, JoinHandle<Result<Totals, StreamError>>) {
    let ((input, to_input), (from_output, mut output)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let run = thread::spawn(move || {
        let origins = [Origin::File(format!("/dev/fd/{}", input.as_raw_fd()).into())];
        let setup = Setup { threads, block_size: 16, ..EVENTS };
        setup.stream(&origins, Echo::new, &mut Log::default(), &mut output, &mut io::sink())
    });
    (to_input, BufReader::new(from_output).lines().map(Result::unwrap), run)
}

#[test]
fn a_live_value_comes_out_before_more_goes_in() {
    for threads in [1, 3] {
        let (mut input, mut output, run) = live(threads);
        let exchanges = [
            ("1\n", "1"),
            ("{\"a\":1}\n{\"a long name\":", r#"{"a":1}"#),
            ("2}", r#"{"a long name":2}"#),
            ("[{\"b\":3}", r#"{"b":3}"#),
            (",{\"b\":4},{\"b\"", r#"{"b":4}"#),
            ("\n{}\n", "{}"),
        ];
        for (sent, received) in exchanges {
            input.write_all(sent.as_bytes()).unwrap();
            assert_eq!(output.next().unwrap(), received);
        }
        drop(input);
        assert_eq!(run.join().unwrap().unwrap().rejected, 1);
    }
}

#[test]
fn a_closed_output_ends_the_run_while_the_input_stays_open() {
    let (mut input, mut output, run) = live(3);
    input.write_all(&b"{}\n".repeat(20)).unwrap();
    assert_eq!(output.by_ref().take(20).count(), 20);
    drop(output);
    input.write_all(b"{}\n").unwrap();
    assert!(
        matches!(run.join().unwrap(), Err(StreamError::Write(e)) if e.kind() == io::ErrorKind::BrokenPipe)
    );
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

fn stage(path: &Path) -> StagedFile {
    let mut staged = StagedFile::create(path).unwrap();
    staged.write_all(b"new").unwrap();
    staged
}

#[test]
fn a_staged_file_replaces_its_target_only_when_committed() {
    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("target"), folder.path().join("link"));
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, Permissions::from_mode(0o660)).unwrap();
    symlink("target", &link).unwrap();

    drop(stage(&link));
    assert_eq!(fs::read(&target).unwrap(), b"old");
    stage(&link).commit().unwrap();
    assert_eq!((fs::read(&target).unwrap(), mode(&target)), (b"new".to_vec(), 0o660));
    assert!(link.is_symlink());
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_new_staged_file_gets_the_usual_mode() {
    let folder = tempfile::tempdir().unwrap();
    let (staged, usual) = (folder.path().join("staged"), folder.path().join("usual"));
    stage(&staged).commit().unwrap();
    fs::write(&usual, "").unwrap();
    assert_eq!(mode(&staged), mode(&usual));
}

#[test]
fn a_special_file_is_written_directly() {
    let (reader, writer) = io::pipe().unwrap();
    stage(Path::new(&format!("/dev/fd/{}", writer.as_raw_fd()))).commit().unwrap();
    drop(writer);
    assert_eq!(io::read_to_string(reader).unwrap(), "new");
}

#[test]
fn rejects_are_private_even_in_a_file_that_was_not() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, Permissions::from_mode(0o644)).unwrap();
    open_rejects(&file).unwrap();
    assert_eq!((fs::read(&file).unwrap(), mode(file.path())), (Vec::new(), 0o600));
}
