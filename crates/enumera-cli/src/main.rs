//! The `enumera` program.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: enumera::MeteredAllocator = enumera::MeteredAllocator;

fn main() -> ExitCode {
    ExitCode::from(enumera_cli::run(std::env::args_os()))
}
