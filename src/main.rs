//! The `cetr` command.

fn main() -> std::process::ExitCode {
    cetr::main()
}
