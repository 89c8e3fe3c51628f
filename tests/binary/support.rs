//! A scratch folder, the binary, and a few puzzles.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use sudokud_core::grid;
use sudokud_samples::{self as sample, Rng};

pub const BINARY: &str = env!("CARGO_BIN_EXE_sudokud");
pub const CLASSIC: &str = include_str!("../../inbox/classic.txt");
pub const JIGSAW: &str = include_str!("../../inbox/jigsaw.txt");
pub const JIGSAW_MAP: &str = include_str!("../../inbox/jigsaw.boxmap.txt");
pub const BROKEN: &str = include_str!("../../inbox/broken.txt");
pub const MULTIPLE: &str = "1---\n----\n----\n---4\n";
/// Valid, but the first row has no place for a 4.
pub const UNSOLVABLE: &str = "12--\n---4\n----\n----\n";

pub fn one_line(block: &str) -> String {
    block.replace('\n', "").replace('-', ".")
}

/// Different puzzles with one solution each.
pub fn unique_lines(count: usize, seed: u64) -> Vec<String> {
    let givens = grid::from_line(&one_line(CLASSIC)).unwrap();
    let mut rng = Rng::new(seed);
    (0..count).map(|_| grid::to_line(&sample::disguise(&givens, 9, &mut rng))).collect()
}

pub fn collection(count: usize, seed: u64) -> String {
    unique_lines(count, seed).join("\n") + "\n"
}

/// A collection that takes minutes: one quick puzzle, then empty 25x25 grids.
pub fn endless() -> String {
    let quick = sample::keep_clues(&sample::full_grid(25, &mut Rng::new(1)), 600, &mut Rng::new(2));
    format!("{}\n{}", grid::to_line(&quick), format!("{}\n", ".".repeat(625)).repeat(5000))
}

pub struct Scratch(tempfile::TempDir);

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self::new();
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn has(&self, name: impl AsRef<Path>) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    pub fn rename(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, name: impl AsRef<Path>) {
        fs::remove_file(self.path(name)).unwrap();
    }

    /// The files below a folder, sorted, without the daemon's own.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let walk = walkdir::WalkDir::new(self.path(folder))
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".sudokud");
        let files = walk.flatten().filter(|entry| !entry.file_type().is_dir());
        let mut names: Vec<String> =
            files.map(|entry| entry.relative_path().to_string_lossy().into()).collect();
        names.sort();
        names
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    /// Arguments are split at spaces; leading `NAME=value` words go to the environment.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        let mut words = line.split_whitespace().peekable();
        while let Some(word) = words.next_if(|word| word.starts_with(char::is_uppercase)) {
            command.envs(word.split_once('='));
        }
        command.args(words);
        command
    }

    pub fn run(&self, line: &str) -> Output {
        self.run_with_input(line, "")
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Output {
        let mut child = self
            .command(line)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Runs a helper program, which must succeed.
    #[track_caller]
    pub fn shell(&self, script: &str) {
        let output = self.program("sh").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn table(&self, name: &str) -> Vec<std::collections::HashMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }
}

/// Each problem as `line:kind`.
pub fn problems(report: &Value) -> Vec<String> {
    let problems = report["problems"].as_array().unwrap().iter();
    problems.map(|problem| format!("{}:{}", problem["line"], problem["kind"].as_str().unwrap())).collect()
}

/// The reference data beside the project.
pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

/// The one solution of a classic puzzle on a line.
pub fn solution_of(line: &str) -> String {
    let givens = grid::from_line(line).unwrap();
    let puzzle = grid::PuzzleRef { givens: &givens, layout: grid::Layout::standard(9) };
    grid::to_line(
        sudokud_core::solve::solve_one(puzzle, sudokud_core::solve::Budget::UNLIMITED)
            .get(0)
            .solution()
            .unwrap(),
    )
}

/// The puzzle with its first given in the place of its second too.
pub fn with_typo(line: &str) -> String {
    let mut clues = line.char_indices().filter(|&(_, symbol)| symbol != '.');
    let ((_, first), (second, _)) = (clues.next().unwrap(), clues.next().unwrap());
    format!("{}{first}{}", &line[..second], &line[second + 1..])
}

/// A report without the time at which an HTML page was made.
pub fn without_date(report: &str) -> String {
    let around = report.split_once("<time").zip(report.split_once("</time>"));
    around.map_or(report.into(), |(before, after)| [before.0, after.1].concat())
}
