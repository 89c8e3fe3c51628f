//! The short cut, the cutting into chunks, and the guesses of workers must not change what is read.

use super::*;
use sudokud_samples as sample;

struct RegularFile {
    start: &'static str,
    end: &'static str,
    /// `P` stands for the puzzle, `S` for its solution, `R` for its rows, `N` for a number and `W` for a word.
    record: &'static str,
}

const FILES: &[RegularFile] = &[
    RegularFile { start: "", end: "", record: "P\n" },
    RegularFile { start: "", end: "", record: "S\n" },
    RegularFile { start: "", end: "", record: "P\nS\n" },
    RegularFile { start: "", end: "", record: "aN P  N.5 W\r\n" },
    RegularFile { start: "", end: "", record: "P M\n" },
    RegularFile { start: "id,puzzle,solution,clues,level,cages\n", end: "", record: "N,P,S,N,W,0\n" },
    RegularFile { start: "\"quiz\";\"type\"\n", end: "", record: "\"P\";\"W\"\n" },
    RegularFile { start: "", end: "", record: "Grid N\nR" },
    RegularFile { start: "", end: "", record: "R\n" },
    RegularFile {
        start: "",
        end: "",
        record: "{\"id\": N, \"puzzle\": \"P\", \"answer\": \"S\", \"type\": \"W\"}\n",
    },
    RegularFile {
        start: "[",
        end: "[]]",
        record: "{\"grid\": \"P\", \"variant\": \"classic\", \"name\": \"W\"},\n",
    },
    RegularFile { start: "{\"all\": [", end: "[]], \"title\": \"t\"}", record: "\"P\"," },
    RegularFile { start: "<all>", end: "</all>", record: "<game id=\"N\" data=\"P\" level=\"W\"/>\n" },
];

/// A file that is regular but for some records with a changed, lost or added piece.
fn nearly_regular(file: &RegularFile, rng: &mut Rng) -> String {
    let full = sample::full_grid(9, rng);
    let mut text = file.start.to_owned();
    for number in 0..if file.start.starts_with(['[', '{', '<']) { 900 } else { 300 } {
        let solution = sample::disguise(&full, 9, rng);
        let givens =
            grid::to_line(&sample::keep_clues(&solution, [25, 25, 25, 40, 70, 79][rng.below(6)], rng));
        let words = ["easy", "hard", "very hard", "x", "killer", "solution", "4.3E78", "1234123412341234"];
        let word = words[if rng.below(20) == 0 { rng.below(words.len()) } else { rng.below(2) }];
        let solution = relabelled(&grid::to_line(&solution), (rng.below(40) == 0).into());
        let fill = |symbol| match symbol {
            'P' => givens.clone(),
            'S' => solution.clone(),
            'R' => block(&givens),
            'M' => JIGSAW_MAP.replace('\n', ""),
            'N' => number.to_string(),
            'W' => word.into(),
            other => other.into(),
        };
        let mut record: String = file.record.chars().map(fill).collect();
        let digits: Vec<usize> =
            record.match_indices(|symbol: char| symbol.is_ascii_digit()).map(|it| it.0).collect();
        let at = digits[rng.below(digits.len())];
        match rng.below(150) {
            0 => drop(record.remove(at)),
            1..4 => record.replace_range(at..=at, ["0", "1", "a", ".", " ", "#"][rng.below(6)]),
            4 if file.end.is_empty() => {
                record += ["\n", "oops\n", "# Variant: x\n", "# Variant: classic\n", &(solution + "\n")]
                    [rng.below(5)]
            }
            _ => {}
        }
        text += &record;
    }
    text + file.end
}

#[test]
fn the_short_cut_reads_what_the_general_path_does() {
    let mut rng = Rng::new(1);
    for file in FILES {
        for _ in 0..3 {
            let text = nearly_regular(file, &mut rng);
            // A chunk of one byte leaves no room for the short cut.
            let (general, quick) = (read_with(&text, &ReadOptions::default(), 1).0, read(&text));
            assert!(general.len() > 250, "{}", file.record);
            general
                .iter()
                .zip(&quick)
                .for_each(|(general, quick)| assert_eq!(general, quick, "{}", file.record));
            assert_eq!(general.len(), quick.len(), "{}", file.record);
        }
    }
}

/// How many entries the short cut reads. They must be those of the general path.
fn hits(text: &str, options: &ReadOptions) -> usize {
    assert_eq!(read_with(text, options, 1), read_with(text, options, 1 << 16), "{}", &text[..300]);
    let mut reader = Reader::open(Cursor::new(text.to_owned()), options);
    let next = || (!reader.is_done()).then(|| reader.next_chunk(1 << 16, Batch::default()).unwrap().parse());
    std::iter::from_fn(next).map(|batch| batch.short_cut_hits).sum()
}

#[test]
fn the_short_cut_takes_most_records_of_each_regular_file() {
    let mut rng = Rng::new(4);
    let hits = FILES.iter().map(|file| hits(&nearly_regular(file, &mut rng), &ReadOptions::default()));
    let missed: Vec<_> = FILES
        .iter()
        .zip(hits)
        .filter(|(_, hits)| *hits < 50)
        .map(|(file, hits)| (file.record, hits))
        .collect();
    assert_eq!(missed, []);
}

#[test]
fn a_map_or_a_declaration_at_the_top_keeps_the_short_cut() {
    let puzzles: Vec<_> = (0..1000).map(|step| relabelled(LINE, (step % 9) as u8)).collect();
    let (lines, list, map) = (puzzles.join("\n"), format!("{puzzles:?}"), JIGSAW_MAP.replace('\n', ""));
    for text in [
        format!("# Variant: diagonal\n{lines}\n# Variant: classic\n{lines}\n"),
        format!("# Knight's move special\n\n# Batch 3\n{lines}\n"),
        format!("{map}\n{lines}\n"),
        format!("{JIGSAW_MAP}\n{lines}\n"),
        format!(r#"{{"puzzles": {list}, "variant": "windoku"}}"#),
        format!(r#"{{"regions": "{map}", "puzzles": {list}}}"#),
    ] {
        assert!(hits(&text, &ReadOptions::default()) > 200, "{}", &text[..100]);
    }
}

#[test]
fn runs_of_damaged_lines_read_as_on_the_general_path() {
    let mut rng = Rng::new(5);
    let spoilers: [fn(&str, usize) -> String; 4] = [
        |line, at| format!("{}{}", &line[..at], &line[at + 1..]),
        |line, at| format!("{line}{}", &line[..at % 9]).replace('.', "0"),
        |line, at| format!("{}{}{}", &line[..at], char::from(b'a' + at as u8 % 23), &line[at + 1..]),
        |_, at| format!("p{at}"),
    ];
    for (kind, spoil) in spoilers.into_iter().enumerate() {
        let line = |_| {
            format!(
                "{}\r\n",
                spoil(&relabelled(LINE, rng.below(9) as u8), 1 + 9 * rng.below(8) + rng.below(8))
            )
        };
        let options = ReadOptions { format: (kind == 3).then_some(Format::Lines), ..ReadOptions::default() };
        assert!(hits(&(0..400).map(line).collect::<String>(), &options) > 300, "{kind}");
    }
}

#[test]
fn chunks_that_are_parsed_ahead_of_their_turn_read_the_same() {
    let mut rng = Rng::new(2);
    for file in FILES.iter().filter(|file| file.end.is_empty()) {
        let text = nearly_regular(file, &mut rng);
        let mut reader = Reader::open(Cursor::new(text.clone()), &ReadOptions::default());
        let mut next_chunk =
            || (!reader.is_done()).then(|| reader.next_chunk(1500, Batch::default()).unwrap());
        let mut found = Vec::new();
        while let Some(first) = next_chunk() {
            let ahead = next_chunk().map(|chunk| std::thread::spawn(|| chunk.parse()));
            // This gives the later chunk time to guess. The test holds even if it has not.
            std::thread::sleep(std::time::Duration::from_millis(1));
            found.extend(entries_of(first.parse()));
            ahead.into_iter().for_each(|ahead| found.extend(entries_of(ahead.join().unwrap())));
        }
        let expected = read(&text);
        expected
            .iter()
            .zip(&found)
            .for_each(|(expected, found)| assert_eq!(expected, found, "{}", file.record));
        assert_eq!(expected.len(), found.len());
    }
}

struct InMemory(Vec<u8>);

impl ReadAt for InMemory {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> std::io::Result<usize> {
        std::io::Read::read(&mut self.0.get(offset as usize..).unwrap_or_default(), buffer)
    }
}

fn read_by_range(text: &[u8], limits: Limits) -> Vec<Read> {
    let options = ReadOptions { limits, file_len: text.len() as u64, ..ReadOptions::default() };
    let mut reader = Reader::open_file(
        Cursor::new(text.to_vec()),
        Some(std::sync::Arc::new(InMemory(text.to_vec()))),
        Default::default(),
        options,
    );
    let mut all = Vec::new();
    while !reader.is_done() {
        all.extend(entries_of(reader.next_chunk(3000, Batch::default()).unwrap().parse()));
    }
    all
}

#[test]
fn chunks_that_are_read_by_range_give_the_same() {
    let mut rng = Rng::new(3);
    let small = Limits { lookahead: ByteSize::kib(16), line: ByteSize::kib(8), ..Limits::default() };
    for file in FILES.iter().filter(|file| file.end.is_empty()) {
        let text = nearly_regular(file, &mut rng);
        let odd_lines = format!("{text}{}{text}{}\n{text}", "12\n".repeat(900), "7".repeat(9000));
        let texts =
            [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replacen('\n', "\r", 90), odd_lines];
        for (text, collection) in texts.iter().zip([u64::MAX, 20_000, u64::MAX, u64::MAX]) {
            let limits = Limits { collection: ByteSize::b(collection), ..small };
            let options = ReadOptions { limits, file_len: text.len() as u64, ..ReadOptions::default() };
            assert!(text.len() > 20_000);
            assert!(
                read_by_range(text.as_bytes(), limits) == read_with(text, &options, 3000).0,
                "{}",
                file.record
            );
        }
    }
}
