//! `check --shard` and `merge`.

use crate::support::*;

fn mixed() -> Scratch {
    let mut rng = sudokud_samples::Rng::new(3);
    let line = |index| {
        format!(
            "id\x07{} {}\n",
            index % 9,
            sudokud_core::grid::to_line(&sudokud_samples::Sample::standard(9, &mut rng).givens)
        )
    };
    Scratch::with(&[
        ("c/a.txt", &format!("7\n{}nonsense é\n", collection(5, 1))),
        ("c/b.txt", &collection(4, 1)),
        ("c/empty", ""),
        ("c/j.txt", JIGSAW),
        ("c/j.boxmap", JIGSAW_MAP),
        ("c/k.txt", &collection(4, 2)),
        ("c/k.boxmap", "AB\nBA"),
        ("c/z.txt", &(0..700).map(line).collect::<String>().repeat(2)),
        ("one", BROKEN),
    ])
}

#[test]
fn a_merge_equals_a_single_run() {
    let scratch = mixed();
    for (path, shards) in [("c", 3), ("c/a.txt", 9), ("one", 2), ("c/j.txt", 1)] {
        let reports = |command: String| {
            let output = scratch.run(&format!(
                "{command} --json --duplicates equivalent --results r.csv --html r.html --junit r.xml"
            ));
            let undated = without_date(&scratch.read("r.html"));
            (output.code, [output.stdout, scratch.read("r.csv"), undated, scratch.read("r.xml")])
        };
        let mut rows = Vec::new();
        for number in 1..=shards {
            scratch.run(&format!(
                "check {path} --rate --minimal --count 3 --shard {number}/{shards} --results {number}.csv"
            ));
            rows.push(scratch.table(&format!("{number}.csv")).len());
        }
        assert!(rows[0] - rows[shards - 1] <= 1);
        let names: Vec<_> = (1..=shards).rev().map(|number| format!("{number}.csv")).collect();
        let (merged, single) = (
            reports(format!("merge {}", names.join(" "))),
            reports(format!("check {path} --rate --minimal --count 3")),
        );
        assert_eq!(merged.0, single.0);
        for (merged, single) in merged.1.iter().zip(&single.1) {
            assert!(
                merged == single,
                "{path}: {:?}",
                merged.lines().zip(single.lines()).find(|(a, b)| a != b)
            );
        }
    }
}

#[test]
fn shards_that_do_not_belong_together_are_refused() {
    let scratch = Scratch::with(&[("a", &collection(9, 1))]);
    for (flags, name) in [
        ("1/2", "1"),
        ("2/2", "2"),
        ("2/3", "third"),
        ("2/2 --rate", "rated"),
        ("2/2", "short"),
        ("2/2", "killed"),
    ] {
        assert_eq!(scratch.run(&format!("check a --results {name} --shard {flags}")).code, 0);
    }
    scratch.write("short", scratch.read("short").lines().take(3).collect::<Vec<_>>().join("\n") + "\n");
    scratch.remove("killed.manifest.json");
    scratch.write("a", collection(9, 2));
    scratch.run("check a --results changed --shard 2/2");
    assert_eq!(scratch.run("merge 1 2").code, 0);
    let cases = [
        ("", "2/2 is missing"),
        ("2 1", "repeated"),
        ("third", "of 3 shards"),
        ("rated", "other settings"),
        ("short", "cut short"),
        ("killed", "did not finish"),
        ("changed", "other input"),
    ];
    for (others, reason) in cases {
        let output = scratch.run(&format!("merge 1 {others}"));
        assert!(output.code == 2 && output.stderr.contains(reason), "{others}: {}", output.stderr);
    }
    scratch.write("j", JIGSAW);
    for (number, map) in [(1, JIGSAW_MAP), (2, "AB\nBA")] {
        scratch.write("j.boxmap", map);
        scratch.run(&format!("check j --results {number} --shard {number}/2"));
    }
    assert!(scratch.run("merge 1 2").stderr.contains("other input"));
    assert_eq!([scratch.run("check a --shard 0/2").code, scratch.run("check a --shard 3/2").code], [2, 2]);
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_parallel_recipe_gives_a_single_run_s_results() {
    let scratch = mixed();
    let recipe = concat!(env!("CARGO_MANIFEST_DIR"), "/recipes/parallel.sh");
    scratch.shell(&format!("export HOME=$PWD PATH=$(dirname {BINARY}):$PATH; {recipe} 4 'my out' --rate c >report.txt || [ $? = 1 ]"));
    scratch.run("check --rate --duplicates equivalent --results single.csv c");
    assert!(scratch.read("my out/results.csv") == scratch.read("single.csv"));
}

#[test]
fn the_slurm_recipe_keeps_to_max_array_size_and_asks_for_its_cpus() {
    let scratch = mixed();
    scratch.write("bin/scontrol", "#!/bin/sh\necho 'MaxArraySize            = 3'");
    // It runs each task at once, and refuses an index that Slurm would.
    let sbatch = r#"#!/bin/bash
        last=0
        while [ "$1" != /dev/stdin ]; do
          case $1 in --array) last=${2#0-};; --cpus-per-task|--dependency) echo "$2" >>asked;; esac
          shift
        done
        shift; cat >script; [ "$last" -lt 3 ] || exit 1
        for task in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$task bash script "$@" >/dev/null; done
        echo 7"#;
    scratch.write("bin/sbatch", sbatch);
    let recipe = concat!(env!("CARGO_MANIFEST_DIR"), "/recipes/slurm.sh");
    scratch.shell(&format!(
        "chmod +x bin/*; PATH=$PWD/bin:$(dirname {BINARY}):$PATH CPUS=2 {recipe} 7 'my out' c"
    ));
    scratch.run("check --duplicates equivalent --results single.csv c");
    assert!(scratch.read("my out/results.csv") == scratch.read("single.csv"));
    assert_eq!(scratch.read("asked"), "2\n2\n2\nafterany:7:7:7\n");
}
