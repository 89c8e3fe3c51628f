//! After any series of changes to the inbox, the outbox must equal that of a fresh run.

use sudokud_samples::Rng;

use super::*;

const NAMES: [&str; 8] =
    ["a.txt", "a.csv", "a.boxmap", "A_boxmap.txt", "b", "sub/a.txt", "sub/a.boxmap", "sub/c.tmp"];

/// The reports of the inputs that remain, without their timings.
fn reports(daemon: &Daemon, outbox: &str) -> Vec<(String, String)> {
    let inputs = daemon.list("inbox");
    let is_owned = |report: &String| {
        inputs
            .iter()
            .any(|input| report.strip_prefix(input).is_some_and(|rest| rest.matches('.').count() == 2))
    };
    let timeless = |text: String| {
        without_date(&text).lines().filter(|line| !line.contains(" seconds")).collect::<String>()
    };
    let read = |name: String| {
        (timeless(fs::read_to_string(daemon.path(outbox).join(&name)).unwrap_or_default()), name)
    };
    daemon.list(outbox).into_iter().filter(is_owned).map(read).collect()
}

#[test]
fn any_history_ends_like_a_fresh_run() {
    let contents = [CLASSIC, JIGSAW, JIGSAW_MAP, JIGSAW_MAP, BROKEN, MULTIPLE, "", &collection(3, 1)];
    for seed in 0..6 {
        let mut rng = Rng::new(seed);
        let mut daemon = Daemon::new("grace = 0.1\nsettle = 0.02");
        daemon.shell("mkdir inbox/sub");
        for _ in 0..50 {
            let (name, other) = (NAMES[rng.below(8)], NAMES[rng.below(8)]);
            let path = |name| daemon.path(format!("inbox/{name}"));
            match rng.below(12) {
                0..4 => daemon.write(path(name), contents[rng.below(8)]),
                4..6 => daemon.drop_in(name, contents[rng.below(8)]),
                6..8 => drop(fs::rename(path(name), path(other))),
                8..10 => drop(fs::remove_file(path(name))),
                10 => pause(0.15),
                _ => {
                    daemon.stop([Signal::TERM, Signal::KILL][rng.below(2)]);
                    daemon.start();
                }
            }
            pause(rng.below(20) as f64 / 1000.0);
        }
        daemon.run("watch --once --outbox fresh");
        let fresh = reports(&daemon, "fresh");
        assert!(!fresh.is_empty());
        daemon.until(&format!("the outbox of seed {seed} to match"), || reports(&daemon, "outbox") == fresh);
    }
}
