//! Puts staged reports in their places. One thread writes and renames them, while another has many jobs share a sync.
//!
//! The old `report.json` is removed first. The new one is renamed last, after a sync. So not even a power
//! cut can leave a `report.json` whose other reports are missing or short.

use std::ffi::OsString;
use std::io;
use std::sync::mpsc;
use std::time::Duration;

use super::folder::Folder;
use super::ours::{self, OwnKind};
use super::outbox::{self, ReportKind};
use super::staged::StagedReports;

/// In a group of up to this many jobs, each syncs its own files. A larger group syncs the whole file
/// system, which is cheaper for many files but also waits for what other programs have written.
const SMALL_GROUP: usize = 6;
const MAX_GROUP: usize = 512;
const MAX_WAITS: usize = 4;

struct PublishRequest {
    reports: StagedReports,
    when_done: Box<dyn FnOnce(io::Result<Folder>) + Send>,
}

/// A job whose reports are in place, all but the JSON report.
struct HalfPlaced {
    request: PublishRequest,
    names: Vec<OsString>,
}

pub struct Publisher(mpsc::Sender<PublishRequest>);

impl Publisher {
    /// It waits so long for more jobs, and a few times more while they keep coming. The threads end when the
    /// publisher is dropped.
    pub fn start(wait: Duration) -> Self {
        let ((sender, requests), (placed, receiver)) = (mpsc::channel::<PublishRequest>(), mpsc::channel());
        std::thread::spawn(move || {
            for mut request in requests {
                match place_all_but_json(&mut request.reports) {
                    Ok(names) => drop(placed.send(HalfPlaced { request, names })),
                    Err(error) => (request.when_done)(Err(error)),
                }
            }
        });
        std::thread::spawn(move || {
            while let Ok(first) = receiver.recv() {
                let mut group = vec![first];
                group.extend(receiver.try_iter().take(MAX_GROUP - 1));
                for _ in 0..MAX_WAITS {
                    let before = group.len();
                    if before < MAX_GROUP {
                        std::thread::sleep(wait);
                        group.extend(receiver.try_iter().take(MAX_GROUP - before));
                    }
                    if group.len() == before {
                        break;
                    }
                }
                publish_group(group);
            }
        });
        Self(sender)
    }

    /// `when_done` gets the folder that the reports are in.
    pub fn publish(
        &self,
        reports: StagedReports,
        when_done: impl FnOnce(io::Result<Folder>) + Send + 'static,
    ) {
        if let Err(mpsc::SendError(request)) =
            self.0.send(PublishRequest { reports, when_done: Box::new(when_done) })
        {
            (request.when_done)(Err(io::Error::other("the publisher has stopped")));
        }
    }
}

fn publish_group(group: Vec<HalfPlaced>) {
    let outbox = Folder::root(&group[0].request.reports.outbox).ok();
    let synced = outbox.filter(|outbox| group.len() > SMALL_GROUP && outbox.sync_everything());
    for HalfPlaced { request: PublishRequest { reports, when_done }, names } in group {
        when_done(place_json(reports, &names, synced.as_ref()));
    }
}

/// Writes what is still in memory, removes the old reports that nothing replaces, and renames the new ones. Returns their names.
fn place_all_but_json(reports: &mut StagedReports) -> io::Result<Vec<OsString>> {
    let folder = reports.write_all()?;
    for file in &reports.files {
        ours::claim(&folder, &file.kind.name_for(&reports.input), file.kind.own_kind())?;
    }
    let old = outbox::read_report(&folder, &reports.input);
    let old_copy = old.as_ref().and_then(|old| outbox::own_copy(&folder, &reports.input, old));
    let new_copy =
        reports.clean.take().map(|copy| (outbox::clean_name(&reports.input, &copy.stored.extension), copy));
    if let Some((name, copy)) = &new_copy
        && old_copy.as_ref() != Some(name)
        && !ours::is_own_copy(&folder, name, copy.stored.hash)
    {
        ours::claim(&folder, name, OwnKind::CleanCopy)?;
    }
    old.iter()
        .try_for_each(|old| outbox::set_aside_if_archived(&reports.outbox, &folder, &reports.input, old))?;
    // Only the old JSON report tells that the old copy is ours, so the copy goes first.
    old_copy.iter().try_for_each(|name| folder.remove(name))?;
    for kind in ReportKind::ALL {
        if kind == ReportKind::Json || reports.files.iter().all(|file| file.kind != kind) {
            ours::remove(&folder, &kind.name_for(&reports.input), kind.own_kind())?;
        }
    }
    let mut placed = Vec::new();
    if let Some((name, copy)) = new_copy {
        copy.temp.replace(&folder, &name)?;
        placed.push(name);
    }
    for file in reports.files.extract_if(.., |file| file.kind != ReportKind::Json) {
        let name = file.kind.name_for(&reports.input);
        file.temp.replace(&folder, &name)?;
        placed.push(name);
    }
    Ok(placed)
}

/// `synced` is a folder whose whole file system has just been synced, if there is one.
fn place_json(reports: StagedReports, placed: &[OsString], synced: Option<&Folder>) -> io::Result<Folder> {
    let folder = reports.open_folder()?;
    if !synced.is_some_and(|synced| synced.is_on_device_of(&folder)) {
        let json = reports.files.iter().map(|file| file.temp.name());
        placed
            .iter()
            .map(OsString::as_os_str)
            .chain(json)
            .try_for_each(|name| folder.read(name)?.sync_data())?;
        folder.sync()?;
    }
    reports
        .files
        .into_iter()
        .try_for_each(|file| file.temp.replace(&folder, &file.kind.name_for(&reports.input)))?;
    Ok(folder)
}
