//! The `hachure` command.

fn main() -> std::process::ExitCode {
    hachure_cli::main()
}
