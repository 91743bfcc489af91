//! The `hachure` command.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod pages;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    pages::prepare_heap();
    hachure_cli::main()
}
