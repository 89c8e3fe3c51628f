//! Each file of `corpus/` reads as the `.expected` file beside it says. `UPDATE_EXPECTED=1` writes those anew.

use std::fmt::Write;
use std::path::Path;

use super::*;

fn describe(entry: &Read) -> String {
    let regions = entry.regions.iter().flatten().map(|&region| char::from(b'A' + region));
    let mut fields = vec![
        ("ranges", entry.ranges.iter().map(|range| format!("{range:?}")).collect::<Vec<_>>().join(", ")),
        ("member", entry.member.clone()),
        ("sheet", entry.sheet.clone()),
        ("id", entry.id.clone()),
        ("givens", entry.givens.clone()),
        ("solution", entry.stated.clone().unwrap_or_default()),
        ("regions", regions.collect()),
        ("rules", entry.rules.clone()),
    ];
    fields.extend(entry.faults.iter().map(|fault| ("malformed", fault.fault.to_string())));
    fields.extend(entry.warnings.iter().map(|kind| ("warning", kind.name().into())));
    let mut text = format!("line {}\n", entry.line);
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        writeln!(text, "  {name}: {value}").unwrap();
    }
    text
}

fn output_for(bytes: &[u8], chunk: usize) -> String {
    let (entries, warnings) = read_with(bytes, &ReadOptions::default(), chunk);
    let warnings = warnings.iter().map(|kind| format!("warning: {}\n", kind.name()));
    entries.iter().map(describe).chain(warnings).collect()
}

#[test]
fn every_file_of_the_corpus_reads_as_expected() {
    let paths = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files =
        paths(&Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus")).flat_map(|folder| paths(&folder));
    let (mut count, mut changes) = (0, String::new());
    for path in files.filter(|path| path.extension().is_none_or(|extension| extension != "expected")) {
        let (bytes, expected) = (std::fs::read(&path).unwrap(), path.with_added_extension("expected"));
        let output = output_for(&bytes, 1 << 16);
        assert_eq!(output, output_for(&bytes, 1), "{path:?} depends on the size of its chunks");
        if std::env::var_os("UPDATE_EXPECTED").is_some() {
            std::fs::write(&expected, &output).unwrap();
        }
        if std::fs::read_to_string(&expected).ok().as_ref() != Some(&output) {
            writeln!(changes, "{} now reads as:\n{output}", path.display()).unwrap();
        }
        count += 1;
    }
    assert!(count > 100 && changes.is_empty(), "{count} files\n{changes}");
}
