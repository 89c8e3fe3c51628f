//! File access below a root, which never follows a link and never blocks on a pipe.
//!
//! Anyone who shares a folder can put either in it. So each folder on a path is opened in turn, and files
//! are named relative to the open folder.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, RenameFlags, Stat};
use rustix::io::Errno;
use serde::{Deserialize, Serialize};

/// Which file or folder this is, whatever it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    device: u64,
    inode: u64,
}

/// All that the system says about a file's content without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub identity: Identity,
    pub len: u64,
    /// These two are in nanoseconds. A share's clock may differ from ours, so they mostly serve to
    /// compare two stamps.
    modified: i64,
    changed: i64,
}

impl Stamp {
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
    fn of(stat: &Stat) -> Self {
        let nanos = |seconds: i64, nanos: i64| seconds.wrapping_mul(1_000_000_000).wrapping_add(nanos);
        Self {
            identity: Identity { device: stat.st_dev as u64, inode: stat.st_ino as u64 },
            len: stat.st_size as u64,
            modified: nanos(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: nanos(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
        }
    }

    pub fn of_open(file: impl AsFd) -> io::Result<Self> {
        Ok(Self::of(&fs::fstat(file)?))
    }

    /// It follows links.
    pub fn of_path(path: &Path) -> io::Result<Self> {
        Ok(Self::of(&fs::stat(path)?))
    }

    /// Whether the stamps are equal apart from the change time, which a rename updates.
    pub fn has_content_of(self, other: Self) -> bool {
        Self { changed: other.changed, ..self } == other
    }

    /// Whether the lengths and the times agree. Some file systems keep a time only to two seconds.
    pub fn may_be_copy_of(self, other: Self) -> bool {
        self.len == other.len && self.modified.abs_diff(other.modified) <= 2_000_000_000
    }

    /// False if its file system keeps only whole seconds.
    pub fn has_fine_times(self) -> bool {
        self.changed % 1_000_000_000 != 0
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let Self { identity: Identity { device, inode }, len, modified, changed } = self;
        [device, inode, len, modified.cast_unsigned(), changed.cast_unsigned()].map(u64::to_le_bytes).concat()
    }

    /// When the file last changed or was moved, by the system's clock.
    pub fn changed_at(self) -> SystemTime {
        time_of(self.changed)
    }

    pub fn age(self) -> Duration {
        self.changed_at().elapsed().unwrap_or_default()
    }

    pub fn time_since_modified(self) -> Duration {
        time_of(self.modified).elapsed().unwrap_or_default()
    }
}

fn time_of(nanos: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_nanos(nanos.max(0) as u64)
}

/// What a name in a folder stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderEntry {
    File(Stamp),
    Folder,
    /// A link, pipe, socket or device.
    Other,
    Nothing,
}

/// An open folder.
#[derive(Debug)]
pub struct Folder {
    fd: OwnedFd,
    path: PathBuf,
}

/// The file systems on which `syncfs` is known to work, and no program can set a file's change time: ext2 to ext4, XFS,
/// Btrfs, F2FS, tmpfs and overlayfs. On others, such as FUSE, a sync may succeed and never reach the server.
#[cfg(target_os = "linux")]
const LOCAL_DISKS: [u32; 6] = [0xef53, 0x5846_5342, 0x9123_683e, 0xf2f5_2010, 0x0102_1994, 0x794c_7630];

const READ: OFlags = OFlags::RDONLY.union(OFlags::CLOEXEC);
const NO_LINK_OR_WAIT: OFlags =
    OFlags::NOFOLLOW.union(OFlags::NONBLOCK).union(OFlags::NOCTTY).union(OFlags::CLOEXEC);

impl Folder {
    /// The root itself may be a link: the administrator chose it.
    pub fn root(path: &Path) -> io::Result<Self> {
        Ok(Self { fd: fs::open(path, READ | OFlags::DIRECTORY, Mode::empty())?, path: path.into() })
    }

    /// Like [`Folder::root`], but it needs no permission to list the folder. It cannot be synced.
    pub fn for_writing(path: &Path) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        let flags = READ | OFlags::DIRECTORY | OFlags::PATH;
        #[cfg(not(target_os = "linux"))]
        let flags = READ | OFlags::DIRECTORY;
        Ok(Self { fd: fs::open(path, flags, Mode::empty())?, path: path.into() })
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn open(root: &Path, relative: &Path) -> io::Result<Self> {
        names(relative).try_fold(Self::root(root)?, |folder, name| folder.child(name?))
    }

    /// Like [`Folder::open`], but makes what is missing below the root.
    pub fn make(root: &Path, relative: &Path) -> io::Result<Self> {
        names(relative).try_fold(Self::root(root)?, |folder, name| folder.make_child(name?))
    }

    /// Like [`Folder::make`], but a link gives way, since it could lead the reports anywhere.
    pub(super) fn make_in_outbox(outbox: &Path, relative: &Path) -> io::Result<Self> {
        names(relative).try_fold(Self::root(outbox)?, |folder, name| {
            let name = name?;
            folder.child(name).or_else(|_| {
                folder.remove_if_link(name)?;
                folder.make_child(name)
            })
        })
    }

    fn make_child(&self, name: &OsStr) -> io::Result<Self> {
        self.child(name).or_else(|_| match fs::mkdirat(&self.fd, name, Mode::from_raw_mode(0o777)) {
            Ok(()) | Err(Errno::EXIST) => self.child(name),
            Err(error) => Err(error.into()),
        })
    }

    /// A pipe, a socket or a device goes too. None of them holds any data.
    fn remove_if_link(&self, name: &OsStr) -> io::Result<()> {
        if self.entry(name)? == FolderEntry::Other { self.remove(name) } else { Ok(()) }
    }

    pub(super) fn metadata(&self) -> io::Result<std::fs::Metadata> {
        File::from(self.fd.try_clone()?).metadata()
    }

    /// In no order.
    pub fn names(&self) -> io::Result<Vec<OsString>> {
        self.path.read_dir()?.map(|entry| Ok(entry?.file_name())).collect()
    }

    fn child(&self, name: &OsStr) -> io::Result<Self> {
        let fd = fs::openat(&self.fd, name, READ | OFlags::DIRECTORY | OFlags::NOFOLLOW, Mode::empty())?;
        Ok(Self { fd, path: self.path.join(name) })
    }

    pub fn identity(&self) -> io::Result<Identity> {
        Ok(self.own_stamp()?.identity)
    }

    /// It changes whenever a name comes or goes.
    pub(super) fn own_stamp(&self) -> io::Result<Stamp> {
        Stamp::of_open(&self.fd)
    }

    pub fn entry(&self, name: &OsStr) -> io::Result<FolderEntry> {
        match fs::statat(&self.fd, name, AtFlags::SYMLINK_NOFOLLOW) {
            Ok(stat) => Ok(match FileType::from_raw_mode(stat.st_mode) {
                FileType::RegularFile => FolderEntry::File(Stamp::of(&stat)),
                FileType::Directory => FolderEntry::Folder,
                _ => FolderEntry::Other,
            }),
            Err(Errno::NOENT) => Ok(FolderEntry::Nothing),
            Err(error) => Err(error.into()),
        }
    }

    /// `None` unless the name is that of a regular file.
    pub fn stamp(&self, name: &OsStr) -> Option<Stamp> {
        if let Ok(FolderEntry::File(stamp)) = self.entry(name) { Some(stamp) } else { None }
    }

    fn open_regular(&self, name: &OsStr, flags: OFlags) -> io::Result<File> {
        // The umask decides who else may read and write.
        let file =
            File::from(fs::openat(&self.fd, name, flags | NO_LINK_OR_WAIT, Mode::from_raw_mode(0o666))?);
        if file.metadata()?.is_file() { Ok(file) } else { Err(io::Error::other("it is not a regular file")) }
    }

    pub fn read(&self, name: &OsStr) -> io::Result<File> {
        self.open_regular(name, OFlags::RDONLY)
    }

    /// Fails if the name is taken.
    pub(super) fn create(&self, name: &OsStr) -> io::Result<File> {
        self.open_regular(name, OFlags::RDWR | OFlags::CREATE | OFlags::EXCL)
    }

    /// Opens a file for reading and writing. It is made if it is missing, and replaces a link.
    pub(super) fn open_or_create(&self, name: &OsStr) -> io::Result<File> {
        self.remove_if_link(name)?;
        self.open_regular(name, OFlags::RDWR | OFlags::CREATE)
    }

    /// It is no error if the file is already gone.
    pub(super) fn remove(&self, name: &OsStr) -> io::Result<()> {
        match fs::unlinkat(&self.fd, name, AtFlags::empty()) {
            Ok(()) | Err(Errno::NOENT) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// It fails unless the folder is empty.
    pub(super) fn remove_folder(&self, name: &OsStr) -> io::Result<()> {
        Ok(fs::unlinkat(&self.fd, name, AtFlags::REMOVEDIR)?)
    }

    pub(super) fn rename(&self, from: &OsStr, to: &OsStr) -> io::Result<()> {
        Ok(fs::renameat(&self.fd, from, &self.fd, to)?)
    }

    /// A move that fails rather than overwrite.
    pub(super) fn move_new(&self, from: &OsStr, folder: &Self, to: &OsStr) -> io::Result<()> {
        match fs::renameat_with(&self.fd, from, &folder.fd, to, RenameFlags::NOREPLACE) {
            // Network file systems may lack that flag. A hard link also fails if the name is taken.
            // Where there are no hard links either, the best that can be done is to look first.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {
                match fs::linkat(&self.fd, from, &folder.fd, to, AtFlags::empty()) {
                    Ok(()) => self.remove(from),
                    Err(Errno::PERM | Errno::NOTSUP) if folder.entry(to)? == FolderEntry::Nothing => {
                        Ok(fs::renameat(&self.fd, from, &folder.fd, to)?)
                    }
                    Err(error) => Err(error.into()),
                }
            }
            moved => Ok(moved?),
        }
    }

    /// Makes this folder's names survive a power cut. It is no error if the file system cannot.
    pub fn sync(&self) -> io::Result<()> {
        match fs::fsync(&self.fd) {
            Ok(()) | Err(Errno::INVAL | Errno::NOTSUP) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    pub fn is_on_local_disk(&self) -> bool {
        #[cfg(target_os = "linux")]
        return fs::fstatfs(&self.fd).is_ok_and(|system| LOCAL_DISKS.contains(&(system.f_type as u32)));
        #[cfg(not(target_os = "linux"))]
        false
    }

    /// Syncs all of the file system that this folder is on, and says whether it could.
    pub fn sync_everything(&self) -> bool {
        #[cfg(target_os = "linux")]
        return self.is_on_local_disk() && fs::syncfs(&self.fd).is_ok();
        #[cfg(not(target_os = "linux"))]
        false
    }

    pub fn is_on_device_of(&self, other: &Self) -> bool {
        matches!((self.identity(), other.identity()), (Ok(one), Ok(other)) if one.device == other.device)
    }
}

fn names(relative: &Path) -> impl Iterator<Item = io::Result<&OsStr>> {
    relative.components().map(|part| match part {
        Component::Normal(name) => Ok(name),
        _ => Err(io::Error::new(io::ErrorKind::InvalidInput, "the path leaves its folder")),
    })
}
