//! `GET /api/jobs`: the running jobs, then the queued ones, and then the newest reports.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::SystemTime;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;

use super::listed_job::ListedJob;
use super::reply::{self, ApiError};
use super::report_index::{IndexedReport, IndexedReports};
use super::search::{NameSearch, searchable};
use super::state::{WebState, blocking};
use crate::daemon::{DaemonQuery, InboxPath, StatusSnapshot, UnfinishedJob};
use crate::spell::path_text;

const DEFAULT_LIMIT: usize = 50;
const MAX_LIMIT: usize = 1000;

/// The part of the list that a request asks for.
struct ListQuery {
    offset: usize,
    limit: usize,
    filter: StateFilter,
    search: NameSearch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StateFilter {
    All,
    Failed,
    /// Those that have failed, or have a puzzle with several solutions.
    Faulty,
}

impl StateFilter {
    fn keeps(self, report: &IndexedReport) -> bool {
        self == Self::All || report.failed || self == Self::Faulty && report.has_multiple
    }
}

impl ListQuery {
    fn parse(parameters: &[(String, String)]) -> Result<Self, ApiError> {
        let mut query =
            Self { offset: 0, limit: DEFAULT_LIMIT, filter: StateFilter::All, search: NameSearch::new("") };
        for (key, value) in parameters {
            match (key.as_str(), value.parse()) {
                ("offset", Ok(offset)) => query.offset = offset,
                ("limit", Ok(limit @ 1..=MAX_LIMIT)) => query.limit = limit,
                ("state", _) if value == "error" => query.filter = StateFilter::Failed,
                ("state", _) if value == "faulty" => query.filter = StateFilter::Faulty,
                ("q", _) => query.search = NameSearch::new(value),
                _ => {
                    let message = format!(
                        "Use offset=N, limit=N up to {MAX_LIMIT}, state=error, state=faulty, or q=TEXT."
                    );
                    return Err(ApiError::new(StatusCode::BAD_REQUEST, message));
                }
            }
        }
        Ok(query)
    }
}

#[derive(Serialize)]
struct ListPage {
    total: usize,
    offset: usize,
    limit: usize,
    /// How many jobs are unfinished, whatever the query. Each may yet fail.
    unfinished: usize,
    /// The total may yet grow, because the inbox is being looked through.
    counting: bool,
    jobs: Vec<ListedJob>,
}

/// The jobs that a query selects, before the folders are looked into for their details.
struct SelectedJobs {
    total: usize,
    unfinished: Vec<PathBuf>,
    reported: Vec<SelectedReport>,
}

struct SelectedReport {
    input: PathBuf,
    failed: bool,
    at: SystemTime,
}

pub async fn list(
    State(web): State<WebState>,
    Query(parameters): Query<Vec<(String, String)>>,
) -> Result<Response, ApiError> {
    let query = ListQuery::parse(&parameters)?;
    let daemon = web.daemon_state().await?;
    // This is asked before the index is read. A job that ends in between is then listed once, as unfinished.
    let unfinished = web.ask(DaemonQuery::Unfinished).await?;
    blocking(move || {
        let selected = web.reports.read(|reports| {
            let mut selection = ListSelection::new(&query, reports);
            selection.add_unfinished(&unfinished, &daemon.status, web.reports.started);
            selection.finish()
        });
        let first = selected.unfinished.iter().map(|path| ListedJob::unfinished(path, &daemon.status));
        let later = selected
            .reported
            .iter()
            .map(|it| ListedJob::reported(&it.input, it.failed, it.at, &daemon.settings));
        let page = ListPage {
            total: selected.total,
            offset: query.offset,
            limit: query.limit,
            unfinished: unfinished.len(),
            counting: daemon.is_counting,
            jobs: first.chain(later).collect(),
        };
        Ok(reply::json(StatusCode::OK, &page))
    })
    .await
}

/// Picks one page. There may be 100,000 jobs of either kind, so only that page is copied and sorted.
struct ListSelection<'a> {
    query: &'a ListQuery,
    reports: &'a IndexedReports,
    /// The inputs whose reports are out of date.
    redone: HashSet<&'a OsStr>,
    running: Vec<&'a InboxPath>,
    queued: Vec<&'a InboxPath>,
}

impl<'a> ListSelection<'a> {
    fn new(query: &'a ListQuery, reports: &'a IndexedReports) -> Self {
        Self { query, reports, redone: HashSet::new(), running: Vec::new(), queued: Vec::new() }
    }

    /// After a restart every file waits to be compared with its report. One that is older than a report from
    /// before `started` stays listed by that report meanwhile, or all failures would vanish from the list.
    fn add_unfinished(&mut self, jobs: &'a [UnfinishedJob], status: &StatusSnapshot, started: SystemTime) {
        let (mut path, search) = (PathBuf::new(), &self.query.search);
        for job in jobs {
            job.input.folder().clone_into(&mut path);
            path.push(&job.input.name);
            let name = path.to_str().map_or_else(|| path_text(&path).into(), Cow::from);
            let is_running = status.running.iter().any(|running| running.input == name);
            if let Some((input, report)) = self.reports.get_key_value(path.as_os_str()) {
                if !is_running && job.rechecks_file_of.is_some_and(|it| (it..started).contains(&report.at)) {
                    continue;
                }
                self.redone.insert(input);
            }
            if self.query.filter == StateFilter::All
                && (search.is_empty() || search.finds(&searchable(&name)))
            {
                if is_running { &mut self.running } else { &mut self.queued }.push(&job.input);
            }
        }
    }

    fn finish(self) -> SelectedJobs {
        let Self { query, reports, redone, running, queued } = self;
        let wanted = reports.iter().filter(|(input, report)| {
            query.filter.keeps(report)
                && query.search.finds(&report.searchable_name)
                && !redone.contains(input.as_os_str())
        });
        let mut reported: Vec<_> =
            wanted.map(|(input, report)| (Reverse(report.at), input, report.failed)).collect();
        let unfinished = [running, queued].concat();
        let total = unfinished.len() + reported.len();
        let end =
            query.offset.saturating_add(query.limit).saturating_sub(unfinished.len()).min(reported.len());
        let start = query.offset.saturating_sub(unfinished.len()).min(end);
        if end < reported.len() {
            reported.select_nth_unstable(end);
        }
        if start < end {
            reported[..end].select_nth_unstable(start);
        }
        reported[start..end].sort_unstable();
        let page = reported[start..end].iter();
        SelectedJobs {
            total,
            unfinished: unfinished
                .into_iter()
                .skip(query.offset)
                .take(query.limit)
                .map(InboxPath::path)
                .collect(),
            reported: page
                .map(|&(Reverse(at), input, failed)| SelectedReport { input: input.into(), failed, at })
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_pages_together_are_the_sorted_list() {
        let report = |number: u64| {
            let at = SystemTime::UNIX_EPOCH + Duration::from_secs(1000 - number / 2);
            let name = format!("Job{number:03}");
            let searchable_name = searchable(&name);
            (
                name.into(),
                IndexedReport { failed: number.is_multiple_of(3), has_multiple: false, at, searchable_name },
            )
        };
        let reports: IndexedReports = (0..200).map(report).collect();
        for (limit, only_failed, search) in
            [(1, false, ""), (7, false, "b1"), (50, true, "0"), (999, false, "")]
        {
            let unfinished = ["Job102", "new"];
            let mut expected: Vec<_> =
                unfinished.iter().filter(|_| !only_failed).map(|it| it.to_string()).collect();
            let is_listed = |number: &u64| *number != 102 && (number.is_multiple_of(3) || !only_failed);
            expected.extend((0..200).filter(is_listed).map(|number| format!("Job{number:03}")));
            expected.retain(|name| name.to_lowercase().contains(search));
            let mut listed = Vec::new();
            for offset in (0..300).step_by(limit) {
                let filter = if only_failed { StateFilter::Failed } else { StateFilter::All };
                let query = ListQuery { offset, limit, filter, search: NameSearch::new(search) };
                let input = |name: &str| InboxPath::of(name.as_ref()).unwrap().into();
                let jobs =
                    unfinished.map(|name| UnfinishedJob { input: input(name), rechecks_file_of: None });
                let mut selection = ListSelection::new(&query, &reports);
                selection.add_unfinished(&jobs, &StatusSnapshot::default(), SystemTime::now());
                let page = selection.finish();
                assert_eq!(page.total, expected.len());
                listed.extend(
                    page.unfinished.iter().chain(page.reported.iter().map(|it| &it.input)).map(path_text),
                );
            }
            assert_eq!(listed, expected);
        }
    }
}
