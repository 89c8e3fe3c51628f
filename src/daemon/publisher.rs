//! Puts staged reports in place, many jobs to one sync.
//!
//! The old `report.json` goes first and the new one comes last, after a sync,
//! so that not even a power cut leaves one vouching for a missing or short file.

use std::io;
use std::sync::mpsc;

use super::folder::Folder;
use super::outbox::{Kind, Staged};

/// Up to this many jobs sync their own files. Syncing the whole file system
/// is cheaper for more, but would make a lone puzzle wait for other writers.
const FEW: usize = 6;
const MAX_GROUP: usize = 512;

type Notify = Box<dyn FnOnce(io::Result<()>) + Send>;

#[derive(Clone)]
pub struct Publisher(mpsc::Sender<(Staged, Notify)>);

impl Publisher {
    /// The thread ends with the last clone.
    pub fn start() -> Self {
        let (sender, receiver) = mpsc::channel::<(Staged, Notify)>();
        std::thread::spawn(move || {
            while let Ok(first) = receiver.recv() {
                publish([first].into_iter().chain(receiver.try_iter()).take(MAX_GROUP).collect());
            }
        });
        Self(sender)
    }

    pub fn publish(&self, staged: Staged, then: impl FnOnce(io::Result<()>) + Send + 'static) {
        if let Err(mpsc::SendError((_, then))) = self.0.send((staged, Box::new(then))) {
            then(Err(io::Error::other("the publisher has stopped")));
        }
    }
}

fn publish(mut group: Vec<(Staged, Notify)>) {
    let placed: Vec<_> = group.iter_mut().map(|(staged, _)| place_all_but_report(staged)).collect();
    let synced =
        Folder::root(&group[0].0.root).ok().filter(|root| group.len() > FEW && root.sync_everything());
    for ((mut staged, then), placed) in group.into_iter().zip(placed) {
        let result = placed.and_then(|placed| {
            let folder = Folder::open(&staged.root, &staged.folder)?;
            if !synced.as_ref().is_some_and(|root| root.is_on_device_of(&folder)) {
                let names = placed
                    .iter()
                    .map(|kind| kind.name_for(&staged.input))
                    .chain(staged.files.iter().map(|(_, name)| name.clone()));
                names.into_iter().try_for_each(|name| folder.read(&name)?.sync_data())?;
                folder.sync()?;
            }
            place(&mut staged, &folder, Kind::Report).map(drop)
        });
        drop(staged);
        then(result);
    }
}

fn place_all_but_report(staged: &mut Staged) -> io::Result<Vec<Kind>> {
    let folder = Folder::open(&staged.root, &staged.folder)?;
    for kind in Kind::ALL
        .into_iter()
        .filter(|&kind| kind == Kind::Report || staged.files.iter().all(|(own, _)| *own != kind))
    {
        folder.remove(&kind.name_for(&staged.input))?;
    }
    let mut placed = Vec::new();
    for kind in Kind::ALL.into_iter().filter(|&kind| kind != Kind::Report) {
        placed.extend(place(staged, &folder, kind)?.then_some(kind));
    }
    Ok(placed)
}

/// Returns whether the job has such a file.
fn place(staged: &mut Staged, folder: &Folder, kind: Kind) -> io::Result<bool> {
    let Some(index) = staged.files.iter().position(|(own, _)| *own == kind) else { return Ok(false) };
    folder.rename(&staged.files[index].1, &kind.name_for(&staged.input))?;
    staged.files.remove(index);
    Ok(true)
}
