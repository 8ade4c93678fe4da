//! The `enumera` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(enumera_cli::run(std::env::args_os()))
}
