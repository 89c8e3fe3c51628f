//! A job's report for the page, and its files for download.

use std::io;

use http_body_util::BodyExt;
use http_body_util::channel::Channel;
use hyper::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, HeaderValue};
use serde::Deserialize;
use tokio::io::AsyncReadExt;

use super::jobs::{not_found, read_report};
use super::name::{self, Name};
use super::reply::{self, Refusal, Reply};
use super::{Server, blocking};
use crate::audit::Facts;
use crate::daemon::folder::Folder;
use crate::daemon::outbox::Kind;
use crate::daemon::window::Ask;
use crate::grid::{self, Layout};
use crate::job::{Counts, FileOutcome, Outcome, Problem, Single, Verdict};
use crate::read::Alphabet;
use crate::report::json::Status;
use crate::report::{html, markup};

/// A single puzzle has no page in the outbox, so one is made from its JSON report.
#[derive(Deserialize)]
struct Stored {
    input: String,
    box_map: Option<String>,
    status: Status,
    format: Option<String>,
    boxes: Option<String>,
    counts: Counts,
    puzzle: Option<StoredPuzzle>,
    problems: Vec<Problem>,
}

#[derive(Deserialize)]
struct StoredPuzzle {
    verdict: Verdict,
    givens: Option<String>,
    solution: Option<String>,
    regions: Option<String>,
}

impl Stored {
    fn into_outcome(self) -> Outcome {
        let single = self.puzzle.map(|puzzle| {
            let givens = puzzle.givens.as_deref().and_then(grid::from_line).unwrap_or_default();
            let regions = puzzle
                .regions
                .and_then(|regions| Layout::from_keys(regions.as_bytes(), |key| char::from(key).into()));
            let layout = grid::size_for(givens.len()).map(|size| {
                match regions.filter(|layout| layout.size() == size) {
                    Some(layout) => layout,
                    None if self.boxes.as_deref() == Some("none") => Layout::latin(size),
                    None => Layout::standard(size).clone(),
                }
            });
            let solution = puzzle
                .solution
                .as_deref()
                .and_then(grid::from_line)
                .filter(|solution| solution.len() == givens.len());
            Single {
                verdict: puzzle.verdict,
                layout,
                givens,
                solution,
                second_solution: None,
                alphabet: Alphabet::PLAIN,
                facts: Facts::default(),
                photo: None,
            }
        });
        let file = FileOutcome {
            input: self.input,
            box_map: self.box_map,
            format: self.format.and_then(|format| format.parse().ok()),
            boxes: self.boxes.into_iter().collect(),
            unprocessed: self.counts.puzzles == 0,
            ..FileOutcome::default()
        };
        Outcome {
            files: vec![file],
            counts: self.counts,
            problems: self.problems,
            single,
            passed: self.status == Status::Ok,
            ..Outcome::default()
        }
    }
}

pub async fn report(server: &Server, name: Name) -> Result<Reply, Refusal> {
    let outbox = server.ask(Ask::Status).await?.settings.outbox.clone();
    blocking(move || {
        let from_page = |page: String| {
            Some(page.split_once(r#"<main class="report">"#)?.1.rsplit_once("</main>")?.0.to_owned())
        };
        let from_json = || {
            Some(html::body(
                &serde_json::from_str::<Stored>(&read_report(&outbox, &name, Kind::Report)?)
                    .ok()?
                    .into_outcome(),
                None,
            ))
        };
        let body = read_report(&outbox, &name, Kind::Page)
            .and_then(from_page)
            .or_else(from_json)
            .ok_or_else(not_found)?;
        let folder = Folder::open(&outbox, name.folder())?;
        let link = |kind: Kind| {
            let file = Some(kind.name_for(name.file())).filter(|file| folder.stamp(file).is_some())?;
            Some(format!(
                r#"<a href="/api/outbox/{}" download>{}</a>"#,
                markup(&name::encode(&name.folder().join(file))),
                &kind.suffix()[1..]
            ))
        };
        let links: String = Kind::ALL.into_iter().filter_map(link).collect();
        Ok(reply::whole(
            "text/html; charset=utf-8",
            format!(r#"{body}<h2>Downloads</h2><p class="downloads">{links}</p>"#),
        ))
    })
    .await
}

/// Always an attachment: whoever can write to the outbox must not be able to serve a page from it.
pub async fn download(server: &Server, name: Name) -> Result<Reply, Refusal> {
    let outbox = server.ask(Ask::Status).await?.settings.outbox.clone();
    let disposition = format!("attachment; filename*=UTF-8''{}", name::encode(name.file().as_ref()));
    let (file, len) = blocking(move || {
        let is_report =
            Kind::ALL.iter().any(|kind| name.file().as_encoded_bytes().ends_with(kind.suffix().as_bytes()));
        let file = Folder::open(&outbox, name.folder())
            .and_then(|folder| folder.read(name.file()))
            .ok()
            .filter(|_| is_report)
            .ok_or_else(not_found)?;
        let len = file.metadata()?.len();
        Ok((file, len))
    })
    .await?;
    let (mut sender, body) = Channel::<_, io::Error>::new(2);
    tokio::spawn(async move {
        let mut file = tokio::fs::File::from_std(file).take(len);
        loop {
            let mut bytes = Vec::with_capacity(64 << 10);
            if !matches!(file.read_buf(&mut bytes).await, Ok(1..))
                || sender.send_data(bytes.into()).await.is_err()
            {
                break;
            }
        }
    });
    let mut reply = reply::streamed("application/octet-stream", body.boxed());
    reply.headers_mut().insert(CONTENT_LENGTH, len.into());
    reply
        .headers_mut()
        .insert(CONTENT_DISPOSITION, disposition.parse().unwrap_or(HeaderValue::from_static("attachment")));
    Ok(reply)
}
