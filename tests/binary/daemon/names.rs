//! Odd names, and things that are not files.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::*;

#[test]
fn s10_litter_is_ignored() {
    let daemon = Daemon::new("ignore = [\"*.md\"]");
    let litter = ".DS_Store ._p.txt THUMBS.DB desktop.ini @eaDir/p __MACOSX/p .stversions/p ~syncthing~p.tmp p.txt~ #p.txt# ~$p.xlsx 4913 p.PART p.crdownload p.tmp p.bak README.MD";
    litter.split(' ').for_each(|name| daemon.write(format!("inbox/{name}"), CLASSIC));
    daemon.write("inbox/p.txt", CLASSIC);
    daemon.solved("p.txt");
    daemon.has_its_turn();
    assert_eq!(daemon.list("outbox").len(), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn s11_every_name_gets_its_own_reports() {
    let daemon = Daemon::new("");
    let long = |last: &str| ("n".repeat(254) + last).into_bytes();
    let names = [
        b"caf\xe9".to_vec(),
        b"caf\xe8".to_vec(),
        b"two\nlines\x1b[2J".to_vec(),
        b"-rf".to_vec(),
        long("1"),
        long("2"),
        b"a.txt".to_vec(),
        b"a.csv".to_vec(),
    ];
    names
        .iter()
        .for_each(|name| daemon.write(std::path::Path::new("inbox").join(OsStr::from_bytes(name)), CLASSIC));
    daemon.idle_with(names.len());
    let reports = fs::read_dir(daemon.path("outbox"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "json"));
    let inputs: std::collections::BTreeSet<_> = reports
        .map(|path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap()["input"].to_string())
        .collect();
    assert!(inputs.len() == names.len() && inputs.contains(r#""caf\\xE9""#), "{inputs:?}");
    assert!(daemon.log().lines().all(|line| line.starts_with("20")) && !daemon.log().contains('\x1b'));
}

#[test]
fn s12_links_and_pipes_are_never_followed() {
    let daemon = Daemon::new("");
    daemon.write("private/secret", JIGSAW_MAP);
    let _socket = std::os::unix::net::UnixListener::bind(daemon.path("inbox/socket")).unwrap();
    daemon.shell(
        "mkfifo inbox/pipe outbox/p.report.json
         ln -s ../private/secret inbox/link; ln -s ../private inbox/folder; ln -s /dev/zero inbox/zero; ln -s ../private/secret inbox/p.boxmap
         ln -s ../private outbox/sub; ln -s ../private/secret outbox/p.solution.txt",
    );
    daemon.write("inbox/p", CLASSIC);
    daemon.write("inbox/sub/p", CLASSIC);
    daemon.idle_with(2);
    assert_eq!(
        daemon.list("outbox"),
        ["p.report.json", "p.solution.txt", "sub/p.report.json", "sub/p.solution.txt"]
    );
    assert_eq!(
        (daemon.list("private").len(), daemon.read("private/secret"), &daemon.solved("p")["box_map"]),
        (1, JIGSAW_MAP.into(), &Value::Null)
    );
}
