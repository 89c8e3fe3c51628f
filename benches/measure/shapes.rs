//! The CPU that a puzzle takes in each format, against the same puzzles as plain lines.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sudokud_core::{Puzzle, Solver};

use crate::process::{self, check};
use crate::sets::{self, Set};

/// A JSON array of this many stays within the default limit on documents.
const PUZZLES: usize = 1_000_000;

struct Solved {
    id: usize,
    givens: String,
    solution: String,
}

struct Shape {
    name: &'static str,
    start: &'static str,
    end: &'static str,
    write: fn(&Solved) -> String,
}

const fn shape(
    name: &'static str,
    start: &'static str,
    end: &'static str,
    write: fn(&Solved) -> String,
) -> Shape {
    Shape { name, start, end, write }
}

impl Solved {
    fn rating(&self) -> String {
        format!("{}.{}", self.id % 7 + 1, self.id % 10)
    }

    fn level(&self) -> &'static str {
        ["easy", "medium", "hard"][self.id % 3]
    }

    fn object(&self) -> String {
        let Self { id, givens, solution } = self;
        format!(
            r#"{{"id": {id}, "puzzle": "{givens}", "solution": "{solution}", "level": "{}"}}"#,
            self.level()
        )
    }

    fn rows(&self) -> String {
        (0..9).map(|row| format!("\n{}", &self.givens[row * 9..][..9])).collect()
    }
}

const SHAPES: &[Shape] = &[
    shape("Plain lines", "", "", |it| it.givens.clone()),
    shape("`hash puzzle rating`", "", "", |it| {
        format!("{:012x} {}  {}", it.id.wrapping_mul(0x9e37_79b9_7f4b) >> 16, it.givens, it.rating())
    }),
    shape("`id,puzzle,solution,clues,difficulty`", "id,puzzle,solution,clues,difficulty", "", |it| {
        format!(
            "{},{},{},{},{}",
            it.id,
            it.givens,
            it.solution,
            81 - it.givens.matches('.').count(),
            it.rating()
        )
    }),
    shape("Quoted CSV", r#""id","puzzle","solution","level""#, "", |it| {
        format!(r#""{}","{}","{}","{}""#, it.id, it.givens, it.solution, it.level())
    }),
    shape("JSON Lines", "", "", Solved::object),
    shape("A JSON array", "[", "]", |it| format!("{}{}", if it.id == 0 { "" } else { "," }, it.object())),
    shape("OpenSudoku XML", "<opensudoku>", "</opensudoku>", |it| {
        format!(r#"  <game data="{}"/>"#, it.givens.replace('.', "0"))
    }),
    shape("Titled grids", "", "", |it| format!("Grid {}{}", it.id + 1, it.rows().replace('.', "0"))),
];

/// The least CPU time of each command on its file. They take turns, so that drift hits all alike.
fn least_cpu(jobs: &[(String, PathBuf)], runs: usize) -> Result<Vec<f64>> {
    let mut least = vec![f64::MAX; jobs.len()];
    for _ in 0..runs {
        for ((command, file), least) in jobs.iter().zip(&mut least) {
            let run = process::run(command, file)?;
            ensure!(run.stdout.contains("SUCCESS"), "{}: {}", file.display(), run.stdout);
            // With one worker the two are alike, and the kernel counts CPU time only in hundredths.
            *least = least.min(if run.seconds < 0.2 { run.seconds } else { run.cpu_seconds });
        }
    }
    Ok(least)
}

pub fn run(scratch: &Path, file: &Path, other: Option<&Path>, runs: usize) -> Result<()> {
    let solver = Solver::new();
    let solve = |(id, givens): (usize, String)| {
        let solution = solver.solve(&givens.parse::<Puzzle>()?)?.to_string();
        Ok(Solved { id, givens, solution })
    };
    let puzzles: Vec<Solved> =
        Set::load(file)?.lines().take(PUZZLES).enumerate().map(solve).collect::<Result<_>>()?;
    let mut jobs = Vec::new();
    let mut add = |write: &dyn Fn(&Path, usize) -> Result<()>| {
        [PUZZLES / 10, PUZZLES].into_iter().try_for_each(|count| {
            let path = scratch.join(jobs.len().to_string());
            write(&path, count).map(|()| jobs.push((check("--workers 1"), path)))
        })
    };
    for Shape { start, end, write, .. } in SHAPES {
        let part = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        add(&|path, count| {
            sets::write(
                path,
                part(start).into_iter().chain(puzzles[..count].iter().map(write)).chain(part(end)),
            )
        })?;
    }
    add(&|path, count| {
        sets::write(path, std::iter::once(puzzles[0].rows()).chain((0..count).map(|_| ",,,,,,,,".into())))
    })?;
    add(&|path, count| write_sparse_sheet(path, &puzzles[..count / 100]))?;
    jobs.extend(
        other.map(|other| (format!("'{}' check --workers 1 {{}}", other.display()), jobs[1].1.clone())),
    );

    let seconds = least_cpu(&jobs, runs)?;
    println!(
        "| Shape | µs a puzzle | Times plain lines | Ten times the size takes |\n|{}",
        " --- |".repeat(4)
    );
    for (shape, pair) in SHAPES.iter().zip(seconds.chunks(2)) {
        let micros = pair[1] * 1e6 / PUZZLES as f64;
        println!("| {} | {micros:.2} | {:.1} | {:.1} |", shape.name, pair[1] / seconds[1], pair[1] / pair[0]);
    }
    for (name, pair) in
        ["Empty rows after a grid", "A sparse sheet"].iter().zip(seconds[2 * SHAPES.len()..].chunks(2))
    {
        println!("| {name}: {:.2} s | | | {:.1} |", pair[1], pair[1] / pair[0]);
    }
    if other.is_some() {
        println!(
            "Plain lines take {:.2} times as long as in the other build.",
            seconds[1] / seconds[seconds.len() - 1]
        );
    }
    Ok(())
}

/// A workbook with a puzzle in every hundredth row, and a note in the last column of each of those.
fn write_sparse_sheet(path: &Path, puzzles: &[Solved]) -> Result<()> {
    let cell = |column: &str, row: usize, text: &str| {
        format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{text}</t></is></c>"#)
    };
    let row = |it: &Solved| {
        let row = it.id * 100 + 1;
        format!(r#"<row r="{row}">{}{}</row>"#, cell("A", row, &it.givens), cell("XFD", row, it.level()))
    };
    let relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="r" Type="{relations}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let mut archive = zip::ZipWriter::new(std::fs::File::create(path)?);
    for (name, text) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "sheet.xml")),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{relations}"><sheets><sheet name="S" r:id="r"/></sheets></workbook>"#
            ),
        ),
        (
            "xl/sheet.xml",
            format!(
                "<worksheet><sheetData>{}</sheetData></worksheet>",
                puzzles.iter().map(row).collect::<String>()
            ),
        ),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(text.as_bytes())?;
    }
    archive.finish()?;
    Ok(())
}
