//! The web page's list of jobs, with very many of them.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::live::Daemon;
use crate::sets::Set;

const REQUESTS: usize = 50;

struct TimedAnswer {
    millis: f64,
    body: Value,
}

fn get(address: &str, query: &str) -> Result<TimedAnswer> {
    let (started, mut answer) = (Instant::now(), String::new());
    let mut stream = TcpStream::connect(address)?;
    stream.write_all(format!("GET /api/jobs?{query} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())?;
    stream.read_to_string(&mut answer)?;
    let millis = started.elapsed().as_secs_f64() * 1e3;
    Ok(TimedAnswer {
        millis,
        body: serde_json::from_str(answer.split_once("\r\n\r\n").context("no body")?.1)?,
    })
}

/// Every tenth job fails.
pub fn run(root: &Path, file: &Path, count: usize) -> Result<()> {
    fs::create_dir_all(root.join("inbox/Team"))?;
    fs::write(root.join("sudokud.toml"), "listen = \"127.0.0.1:0\"")?;
    for (index, line) in Set::load(file)?.lines().take(count).enumerate() {
        fs::write(root.join(format!("inbox/Team/Day {index}.txt")), &line[usize::from(index % 10 == 0)..])?;
    }
    let daemon = Daemon::start(root)?;
    let log = fs::read_to_string(root.join("log"))?;
    let address =
        log.split_once("address=").and_then(|(_, rest)| rest.lines().next()).context("no address")?;
    daemon.until(|status| status["done"].as_u64() > Some(0))?;
    measure(address, count, "While they are checked")?;
    daemon.until(|status| status["done"] == count)?;
    measure(address, count, "Once they are done")?;
    println!("Peak: {:.0} MB", daemon.megabytes("VmHWM")?);
    Ok(())
}

fn measure(address: &str, count: usize, when: &str) -> Result<()> {
    println!("{when}:");
    ensure!(get(address, "")?.body["total"] == count, "the total is wrong");
    for query in ["", &format!("offset={}", count / 2), "state=error", "q=day+4242.", "q=team"] {
        let mut answers = (0..REQUESTS).map(|_| get(address, query)).collect::<Result<Vec<_>>>()?;
        answers.sort_by(|one, other| one.millis.total_cmp(&other.millis));
        let (median, worst) = (&answers[REQUESTS / 2], answers[REQUESTS - 1].millis);
        println!(
            "  ?{query}: {} jobs; median {:.0} ms, worst {worst:.0} ms",
            median.body["total"], median.millis
        );
    }
    Ok(())
}
