//! How the binary behaves among pipes, files and signals.

use std::io::{BufRead, BufReader, Write};

use crate::sandbox::Sandbox;

const EVENT: &str = "{\"data\":1}\n";

#[test]
fn a_live_pipe_gets_each_event_while_half_of_the_next_waits() {
    for threads in ["1", "4"] {
        let sandbox = Sandbox::new();
        let mut child = sandbox.command().args(["-t", "{}", "-j", threads]).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        for (sent, expected) in [("{\"data\":1}\n{\"da", "{\"data\":1}"), ("ta\":2}[{", "{\"data\":2}")] {
            stdin.write_all(sent.as_bytes()).unwrap();
            assert_eq!(lines.next().unwrap().unwrap(), expected);
        }
        stdin.write_all(b"\"data\":3}]").unwrap();
        drop(stdin);
        assert_eq!(lines.map(Result::unwrap).collect::<Vec<_>>(), ["{\"data\":3}"]);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_stdout_ends_the_run_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("events", EVENT.repeat(100_000));
    let mut child = sandbox.command().args(["-t", "{}", "events"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("events", EVENT);
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = sandbox.command().args(["-t", "{}", "events"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("cannot write the output: No space left"));
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn a_file_changed_in_place_keeps_its_mode_and_rejects_are_private() {
        let sandbox = Sandbox::new();
        sandbox.write("events", format!("{EVENT}broken\n"));
        fs::set_permissions(sandbox.path().join("events"), Permissions::from_mode(0o646)).unwrap();
        sandbox.run(&["-t", "{}", "events", "-o", "events", "--rejects", "rejects"], "");
        let mode = |name| sandbox.path().join(name).metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!((mode("events"), mode("rejects")), (0o646, 0o600));
        assert_eq!(sandbox.read("events").unwrap(), EVENT);
    }

    #[test]
    fn a_signal_leaves_the_output_as_it_was_and_no_temporary_file() {
        for signal in ["-INT", "-TERM"] {
            let sandbox = Sandbox::new();
            let files = || fs::read_dir(sandbox.path()).unwrap().count();
            sandbox.write("out", "old");
            let mut child = sandbox.command().args(["-t", "{}", "-o", "out"]).spawn().unwrap();
            let mut stdin = child.stdin.take().unwrap();
            // A message shows that the run is under way.
            stdin.write_all(format!("{EVENT}7\n{EVENT}").as_bytes()).unwrap();
            let mut stderr = BufReader::new(child.stderr.take().unwrap());
            stderr.read_line(&mut String::new()).unwrap();
            assert_eq!(files(), 2);
            assert!(Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap().success());
            assert!(!child.wait().unwrap().success());
            assert_eq!((files(), sandbox.read("out").unwrap()), (1, "old".to_owned()));
        }
    }
}
