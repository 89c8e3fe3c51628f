fn main() -> std::process::ExitCode {
    sudokud::main()
}
