//! Starting, reloading, stopping, and `status`.

use super::*;

#[test]
fn the_shipped_samples_are_answered() {
    let scratch = Scratch::new();
    let output = scratch
        .command("watch --once --inbox")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/inbox"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    let reports = scratch.list("outbox");
    for name in [
        "broken.txt.error.txt",
        "classic.txt.solution.txt",
        "collection.txt.results.csv",
        "jigsaw.txt.solution.txt",
    ] {
        assert!(reports.contains(&name.into()), "{reports:?}");
    }
}

#[test]
fn a_single_puzzle_passes_a_collection_that_holds_every_worker() {
    let mut daemon = Daemon::new("workers = 1");
    daemon.drop_in("long", endless());
    daemon.running("long");
    daemon.drop_in("p", CLASSIC);
    daemon.solved("p");
    assert_eq!(daemon.stop(Signal::TERM), Some(0));
    assert_eq!(daemon.list("outbox"), ["p.report.json", "p.solution.txt"]);
}

#[test]
fn a_timeout_is_tried_once_more_after_a_reload() {
    let daemon = Daemon::new("collection_runtime = 0.000001");
    daemon.write("inbox/a", collection(50, 1));
    daemon.expect("a", "/counts/timeout", 50);
    daemon.shell("touch inbox/a");
    daemon.has_its_turn();
    assert_eq!(daemon.jobs(), 1);
    daemon.configure("");
    daemon.signal(Signal::HUP);
    daemon.expect("a", "/counts/unique", 50);
}

#[test]
fn a_reload_takes_good_settings_and_keeps_the_old_over_bad_ones() {
    let daemon = Daemon::new("");
    daemon.write("inbox/a", MULTIPLE);
    daemon.expect("a", "/status", "ok");
    daemon.configure("strict = true");
    daemon.signal(Signal::HUP);
    daemon.expect("a", "/status", "error");
    daemon.configure("stricct = false");
    daemon.signal(Signal::HUP);
    daemon.until("the complaint", || daemon.log().contains("did you mean `strict`"));
    daemon.write("inbox/b", MULTIPLE);
    daemon.expect("b", "/status", "error");
}

#[test]
fn s22_no_file_is_stranded_by_a_start_a_reload_or_a_stop() {
    let mut daemon = Daemon::prepare("scan_interval = 600");
    let inbox = daemon.path("inbox");
    let writer = std::thread::spawn(move || {
        for index in 0..300 {
            fs::write(inbox.join(index.to_string()), CLASSIC).unwrap();
            pause(0.004);
        }
    });
    for _ in 0..4 {
        daemon.start();
        pause(0.1);
        daemon.signal(Signal::HUP);
        pause(0.1);
        assert_eq!(daemon.stop(Signal::TERM), Some(0));
    }
    daemon.start();
    writer.join().unwrap();
    daemon.idle_with(300);
    assert_eq!(daemon.list("outbox").len(), 600);
    // None is done twice. On a slow disk, a stop may come between a report and its line in the log.
    assert!(daemon.jobs() <= 300, "{}", daemon.jobs());
}

#[test]
fn s23_a_second_daemon_and_nested_folders_are_refused() {
    let daemon = Daemon::new("");
    daemon.shell("ln -s inbox alias");
    for (line, reason) in [
        ("watch --inbox other", "already using the outbox"),
        ("watch --outbox alias/out", "is inside the inbox"),
        ("--once --outbox .", "is inside the outbox"),
    ] {
        let output = daemon.run(line);
        assert!(output.code == 2 && output.stderr.contains(reason), "{line}: {}", output.stderr);
    }
    assert!(!daemon.has("inbox/out"));
}

#[test]
fn status_tells_what_is_going_on() {
    let mut daemon = Daemon::prepare("");
    assert_eq!((daemon.run("status").code, &daemon.status()["alive"]), (1, &false.into()));
    daemon.start();
    daemon.write("inbox/bad", BROKEN);
    daemon.write("inbox/long", endless());
    daemon.until("the failure", || daemon.status()["recent_failures"][0]["input"] == "bad");
    daemon.running("long");
    let output = daemon.run("status --outbox outbox");
    assert!(
        output.code == 0
            && ["events and scans", "long: ", "bad: Row 4"].iter().all(|words| output.stdout.contains(words)),
        "{}",
        output.stdout
    );
    daemon.stop(Signal::KILL);
    assert_eq!(daemon.run("status").code, 1);
}

#[test]
#[cfg(target_os = "linux")]
fn an_abstract_socket_is_told_that_the_daemon_is_ready() {
    use std::os::linux::net::SocketAddrExt;
    use std::os::unix::net::{SocketAddr, UnixDatagram};
    let name = format!("sudokud-test-{}", std::process::id());
    let socket = UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut daemon = Daemon::prepare("");
    daemon.launch(daemon.command(&format!("NOTIFY_SOCKET=@{name} --config s.toml")));
    let mut buffer = [0; 200];
    let mut messages = std::iter::from_fn(|| socket.recv(&mut buffer).ok().map(|len| buffer[..len].to_vec()));
    assert!(messages.any(|message| message == b"READY=1\n"));
}
