//! The `magrad` command.

fn main() -> std::process::ExitCode {
    magrad::cli::main()
}
