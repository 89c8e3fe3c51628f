//! The settings by folder. A section holds for its folder of the inbox and all below it.
//!
//! Each section is stored as whole settings, with what it inherits filled in. So the deepest one is the answer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::settings::Settings;
use super::values::AfterSuccess;

impl Settings {
    /// The deepest section that holds for a folder below the inbox. It is empty if none does.
    pub fn section_of<'a>(&self, folder: &'a Path) -> &'a Path {
        folder.ancestors().find(|folder| self.folders.contains_key(*folder)).unwrap_or("".as_ref())
    }

    pub fn for_folder(&self, folder: &Path) -> &Self {
        self.folders.get(self.section_of(folder)).map_or(self, |settings| settings)
    }

    pub fn shared_for_folder(self: &Arc<Self>, folder: &Path) -> Arc<Self> {
        self.folders.get(self.section_of(folder)).unwrap_or(self).clone()
    }

    /// The settings for a command on these paths: those of the inbox's folder that holds them all.
    pub fn for_paths(&self, paths: &[PathBuf]) -> &Self {
        self.common_folder(paths).map_or(self, |folder| self.for_folder(&folder))
    }

    fn common_folder(&self, paths: &[PathBuf]) -> Option<PathBuf> {
        self.folders.first_key_value()?;
        let paths = paths.iter().map(|path| path.canonicalize().ok()).collect::<Option<Vec<_>>>()?;
        let common =
            paths.first()?.ancestors().find(|folder| paths.iter().all(|it| it.starts_with(folder)))?;
        Some(common.strip_prefix(self.inbox.canonicalize().ok()?).ok()?.to_owned())
    }

    /// The sections that the daemon would use for some files of these paths, and that a command does not.
    pub fn unused_sections(&self, paths: &[PathBuf]) -> Vec<&PathBuf> {
        let common = self.common_folder(paths).unwrap_or_default();
        let overlaps = |section: &PathBuf| {
            let Ok(folder) = self.inbox.join(section).canonicalize() else { return false };
            let mut paths = paths.iter().filter_map(|path| path.canonicalize().ok());
            paths.any(|path| path.starts_with(&folder) || folder.starts_with(&path))
        };
        self.folders.keys().filter(|section| !common.starts_with(section) && overlaps(section)).collect()
    }

    /// Whether any name in a path below the inbox is ignored, under the settings of the folder that it is in.
    pub fn ignores(&self, path: &Path) -> bool {
        let mut names = path.ancestors().filter_map(|path| path.parent().zip(path.file_name()));
        names.any(|(folder, name)| self.for_folder(folder).ignore.matches(name))
    }

    /// The sections that name no folder of the inbox.
    pub fn missing_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.keys().filter(|folder| !self.inbox.join(folder).is_dir())
    }

    pub fn of_all_folders(&self) -> impl Iterator<Item = &Self> {
        self.folders.values().map(|settings| &**settings).chain([self])
    }

    /// Those that some folder's inputs are moved to.
    pub fn archive_folders(&self) -> BTreeSet<PathBuf> {
        self.of_all_folders()
            .filter(|it| it.after == AfterSuccess::Archive)
            .map(Self::archive_folder)
            .collect()
    }

    /// How often to look for reports to remove. `None` if all are kept.
    pub fn pruning_interval(&self) -> Option<Duration> {
        let shortest = self.of_all_folders().filter_map(|settings| settings.keep_reports).min()?;
        Some((shortest / 10).min(Duration::from_secs(3600)))
    }
}
