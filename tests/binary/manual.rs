//! Runs the commands of the guides, and follows the links of the manual.

use std::fs;
use std::path::Path;

use crate::support::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn blocks<'a>(page: &'a str, kind: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(kind)?.strip_prefix('\n'))
}

/// Runs a guide's `sh` blocks as one script, beside a copy of the samples. A command that must fail ends in
/// `# fails`. Each line of a `text` block must be in the output.
fn follow(name: &str) -> Scratch {
    let (page, scratch) =
        (fs::read_to_string(format!("{ROOT}/docs/guide/{name}.md")).unwrap(), Scratch::new());
    let strict = |line: &str| match line.strip_suffix("# fails") {
        Some(command) => format!("status=0; {command} || status=$?; test $status = 1\n"),
        None => format!("{line}\n"),
    };
    let script: String = blocks(&page, "sh").flat_map(str::lines).map(strict).collect();
    let folder = Path::new(BINARY).parent().unwrap().display();
    scratch.write("guide.sh", script);
    scratch.shell(&format!(
        "cp -r '{ROOT}/inbox' inbox; PATH='{folder}':$PATH sh -e guide.sh >output 2>&1 || ! cat output >&2"
    ));
    let output = scratch.read("output");
    let shown: Vec<_> = blocks(&page, "text").flat_map(str::lines).collect();
    assert!(!shown.is_empty() && shown.iter().all(|line| output.contains(line)), "{output}");
    scratch
}

#[test]
fn the_guide_to_a_shared_folder_works() {
    assert!(follow("shared-folder").has("share/outbox/editors/week.txt.clean.txt"));
}

#[test]
fn the_guide_to_a_nightly_check_works() {
    assert!(follow("nightly").has("reports/latest/report.html"));
}

#[test]
fn the_guide_to_a_bank_in_ci_works() {
    assert!(follow("ci").has("problems.sarif"));
}

#[test]
fn the_guide_to_a_book_works() {
    assert!(follow("book").has("book.html"));
}

#[test]
fn the_readme_shows_a_true_report() {
    let readme = include_str!("../../README.md");
    let [puzzle, report] = blocks(readme, "text").collect::<Vec<_>>()[..] else { panic!("{readme}") };
    let scratch = Scratch::with(&[("inbox/monday.txt", puzzle)]);
    scratch.run("--once");
    assert!(
        scratch.read("outbox/monday.txt.error.txt").starts_with(report),
        "{}",
        scratch.read("outbox/monday.txt.error.txt")
    );
}

#[test]
fn every_link_of_the_manual_leads_somewhere() {
    let docs = walkdir::WalkDir::new(format!("{ROOT}/docs"))
        .into_iter()
        .flatten()
        .map(|entry| entry.path().to_owned());
    let pages = docs.chain(["README.md", "CHANGELOG.md"].map(|name| Path::new(ROOT).join(name)));
    let anchor = |heading: &str| {
        heading
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    };
    let (mut links, mut broken) = (0, Vec::new());
    for page in pages.filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(')')?.0))
            .filter(|it| !it.contains("://"))
        {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let headings = fs::read_to_string(&target).unwrap_or_default();
            let has_anchor = headings
                .lines()
                .any(|line| line.starts_with('#') && anchor(line.trim_start_matches('#')) == wanted);
            broken.extend(
                (!target.exists() || !wanted.is_empty() && !has_anchor)
                    .then(|| format!("{}: {link}", page.display())),
            );
            links += 1;
        }
    }
    assert!(links > 50 && broken.is_empty(), "{broken:#?}");
}
