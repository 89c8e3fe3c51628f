//! Gets the pages of a PDF from Poppler's programs.
//!
//! They run as child processes, so that a budget or a lack of memory can end them, and a crash spoils only
//! one page. The PDF and their output are in memory files, which need no folder and leave nothing behind.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command};
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use sudokud_photo::PhotoError;
use sudokud_photo::decode::DecodedSize;

/// The longer side of a rendered page, in pixels. Poppler rounds each line to whole pixels, so it renders at
/// twice the size that is read, where thin and thick lines still differ.
const SIDE: u64 = 4000;
/// A page of the usual shape, once it is rendered.
pub const USUAL_PAGE: DecodedSize = DecodedSize { pixels: SIDE * SIDE * 3 / 4, bytes: SIDE * SIDE * 9 / 4 };
/// Those that Poppler's programs end with when they refuse a file.
const OWN_STATUSES: [i32; 4] = [1, 2, 3, 99];
/// What Poppler's messages say when it leaves a part of a page out. After any other slip, it draws all of it.
const LOSSES: &str = "xobject,image,flate,dct,jpeg,jbig2,jpx,ccitt,lzw,unknown filter,end of file,unterminated,\
    no font,font tag,a font,page contents,page object,not found but needed,giving up";
const POLL: Duration = Duration::from_millis(1);

/// Told how much memory a running program takes. It returns whether that may go on.
pub type Watcher<'a> = &'a mut dyn FnMut(u64) -> bool;

pub struct Pdf(File);

pub struct ProgramOutput {
    pub bytes: Vec<u8>,
    /// The first error for which the program left some of the page out.
    pub damage: Option<PhotoError>,
}

/// Ends the program when it is dropped, even in a panic.
struct RunningProgram(Child);

impl Drop for RunningProgram {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Pdf {
    pub fn new(bytes: &[u8]) -> Result<Self, PhotoError> {
        memory_file().and_then(|mut file| file.write_all(bytes).map(|()| Self(file))).map_err(cannot_run)
    }

    pub fn page_count(&self, watcher: Watcher) -> Result<usize, PhotoError> {
        let info = self.run("pdfinfo", &[], &[], watcher)?.bytes;
        // The title comes first, and may hold any text.
        let count = String::from_utf8_lossy(&info)
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix("Pages:")?.trim().parse().ok());
        count.filter(|&count| count > 0).ok_or_else(|| damaged("it has no pages"))
    }

    /// The page as a PPM picture. Pages count from 1.
    pub fn render(&self, page: u32, watcher: Watcher) -> Result<ProgramOutput, PhotoError> {
        let (page, side) = (page.to_string(), SIDE.to_string());
        self.run("pdftoppm", &["-f", &page, "-l", &page, "-cropbox", "-scale-to", &side], &[], watcher)
    }

    pub fn text(&self, page: u32, watcher: Watcher) -> Result<String, PhotoError> {
        let page = page.to_string();
        let output = self.run("pdftotext", &["-f", &page, "-l", &page], &["-"], watcher)?;
        Ok(String::from_utf8_lossy(&output.bytes).into_owned())
    }

    /// The words of a page as XHTML, each with its place in the picture of [`Self::render`].
    pub fn placed_words(&self, page: u32, watcher: Watcher) -> Result<String, PhotoError> {
        let page = page.to_string();
        let output =
            self.run("pdftotext", &["-f", &page, "-l", &page, "-cropbox", "-bbox"], &["-"], watcher)?;
        Ok(String::from_utf8_lossy(&output.bytes).into_owned())
    }

    fn run(
        &self,
        program: &str,
        options: &[&str],
        outputs: &[&str],
        watcher: Watcher,
    ) -> Result<ProgramOutput, PhotoError> {
        let (out, errors) = (memory_file().map_err(cannot_run)?, memory_file().map_err(cannot_run)?);
        let start = || {
            let mut command = Command::new(program);
            // The daemon's own variables, such as its token, are not the program's to see.
            let kept =
                std::env::vars_os().filter(|(name, _)| ["PATH", "HOME"].iter().any(|kept| name == kept));
            command.env_clear().envs(kept).args(options).arg("/proc/self/fd/0").args(outputs);
            command.stdin(self.0.try_clone()?).stdout(out.try_clone()?).stderr(errors.try_clone()?).spawn()
        };
        let mut running = RunningProgram(start().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => PhotoError::System(format!(
                "A PDF is read with Poppler, and its program {program} was not found. Install the package poppler-utils, or export the pages as pictures."
            )),
            _ => cannot_run(error),
        })?);
        let status = loop {
            if let Some(status) = running.0.try_wait().map_err(cannot_run)? {
                break status;
            }
            let written: u64 =
                [&out, &errors].iter().flat_map(|file| file.metadata()).map(|data| data.len()).sum();
            if !watcher(resident_bytes(&running.0) + written) {
                return Err(PhotoError::OutOfTime);
            }
            std::thread::sleep(POLL);
        };
        let complaints = String::from_utf8_lossy(&read_back(errors)?).into_owned();
        let errors =
            || complaints.lines().filter(|line| line.contains("Error") && !line.starts_with("Fontconfig"));
        if status.success() {
            let first_loss =
                errors().find(|line| LOSSES.split(',').any(|words| line.to_lowercase().contains(words)));
            Ok(ProgramOutput { bytes: read_back(out)?, damage: first_loss.map(damaged) })
        } else if !status.code().is_some_and(|code| OWN_STATUSES.contains(&code)) {
            // It was killed, perhaps for want of memory. That says nothing about the file.
            Err(cannot_run(io::Error::other(format!("{program} ended with {status}"))))
        } else if complaints.contains("password") {
            Err(PhotoError::Page(
                "The PDF is encrypted. Save a copy without its password, and use that.".into(),
            ))
        } else {
            Err(damaged(errors().next().unwrap_or(&format!("{program} ended with {status}"))))
        }
    }
}

fn memory_file() -> io::Result<File> {
    Ok(memfd_create("sudokud-pdf", MemfdFlags::CLOEXEC)?.into())
}

fn read_back(mut file: File) -> Result<Vec<u8>, PhotoError> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(cannot_run)?;
    Ok(bytes)
}

/// It is 0 for a program that has just ended.
fn resident_bytes(child: &Child) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.trim_end_matches("kB").trim().parse::<u64>().ok());
    kilobytes.unwrap_or(0) << 10
}

fn damaged(why: &str) -> PhotoError {
    let why: String = why.chars().take(200).collect();
    if why.contains("find a font") {
        return PhotoError::System(format!(
            "The PDF uses a font that it does not contain, and none here can stand in ({why}). Install the package fonts-urw-base35, or export it with its fonts."
        ));
    }
    PhotoError::Page(format!("The PDF is damaged or cut short ({why}). Copy or export it again."))
}

fn cannot_run(error: io::Error) -> PhotoError {
    PhotoError::System(format!(
        "Poppler could not be run to read the PDF ({error}). Check the limits on processes and memory, and try again."
    ))
}
