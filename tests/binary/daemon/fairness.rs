//! No file waits for another to finish, and the jobs keep to `max_memory`.

use super::*;

fn json_list(count: usize, padding: usize) -> String {
    format!("{:?}{}", unique_lines(count, 1), " ".repeat(padding))
}

#[test]
fn new_work_gets_through_more_endless_jobs_than_may_run() {
    let mut daemon = Daemon::prepare("workers = 1\nmax_memory = '160 MiB'");
    let endless = format!("{}\n", ".".repeat(625)).repeat(200);
    (0..50).for_each(|index| daemon.write(format!("inbox/{index}"), &endless));
    daemon.start();
    daemon
        .until("the jobs to start", || daemon.status()["running"].as_array().is_some_and(|it| it.len() > 1));
    daemon.drop_in("list", collection(1000, 1));
    daemon.drop_in("lone", CLASSIC);
    daemon.solved("lone");
    daemon.expect("list", "/counts/unique", 1000);
    // This has to grow, when the others have taken all the memory.
    daemon.write("staged", json_list(3, 12 << 20));
    daemon.shell("mkdir inbox/team; mv staged inbox/team/large");
    daemon.expect("team/large", "/counts/unique", 3);
    assert_eq!((daemon.stop(Signal::TERM), daemon.jobs()), (Some(0), 3));
}

#[test]
fn jobs_that_do_not_fit_together_run_in_turn() {
    let scratch = Scratch::new();
    (0..5).for_each(|index| scratch.write(format!("inbox/{index}"), json_list(3, 20 << 20)));
    let output = scratch.run("--once --max-memory 96MiB");
    assert_eq!(
        (output.code, output.stderr.matches("puzzles=3 unique=3").count()),
        (0, 5),
        "{}",
        output.stderr
    );
}

#[test]
fn a_job_that_can_never_fit_says_so_and_runs_once_the_limit_is_raised() {
    let daemon = Daemon::new("max_memory = '64 MiB'");
    daemon.drop_in("big", json_list(3, 40 << 20));
    let report = daemon.expect("big", "/problems/0/kind", "out_of_memory");
    assert!(report["problems"][0]["message"].as_str().unwrap().contains("raise max_memory"));
    let output = daemon.run("check --config s.toml inbox/big");
    assert!(output.code == 2 && output.stderr.contains("raise max_memory"), "{}", output.stderr);
    daemon.configure("");
    daemon.signal(Signal::HUP);
    daemon.expect("big", "/counts/unique", 3);
}
