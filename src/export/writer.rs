//! The second step of an export. It writes a new file from what was sorted, and reads it back.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::ops::Range;

use bytesize::ByteSize;
use flate2::Compression;
use flate2::write::GzEncoder;
use sudokud_read::{CompanionFiles, Format, NamedFile, ReadOptions, gunzip, read_companions};

use super::back::{edit_archive, edit_part};
use super::convert::{Carrying, Converter};
use super::error::{ExportError, go_on};
use super::ledger::Ledger;
use super::route::{BankFormat, Extension, Route};
use super::sorted::{Sorted, SortedPart};
use super::source::{PartWork, ZipSource};
use crate::input::{Input, InputFile};
use crate::store::{empty_draft, syncing_meanwhile};

const LARGE_INPUT: u64 = 4 << 20;

pub struct ExportWriter<'a> {
    pub sorted: &'a Sorted,
    /// Those of the run, in its order.
    pub inputs: &'a [Input],
    /// As in the run, with the supervision of the job that writes.
    pub read: ReadOptions,
}

/// The good puzzles of one input, in a file of their own.
pub struct OwnCopy<Output> {
    pub output: Output,
    /// The extension of the other format that it had to be written in.
    pub converted_to: Option<&'static str>,
    pub ledger: Ledger,
}

fn bytes_of(file: &InputFile) -> io::Result<Box<dyn Read + Send>> {
    Ok(Box::new(file.source.reopen()?))
}

impl ExportWriter<'_> {
    fn work<'a>(&'a self, part: &'a SortedPart) -> PartWork<'a> {
        PartWork { sorted: self.sorted, part, read: &self.read }
    }

    /// `None` if the file was refused before that was known.
    fn format_of(&self, file: usize) -> Option<Format> {
        let part = self.sorted.files[file].first()?;
        part.member.as_ref().and(Some(Format::Zip)).or(part.format)
    }

    pub fn gives_back(&self, file: usize) -> bool {
        self.format_of(file).is_some_and(|format| self.sorted.route.gives_back(format))
    }

    /// The ledger of files of which nothing is written.
    pub fn unwritten(&self, files: Range<usize>) -> io::Result<Ledger> {
        let mut ledger = Ledger::new(&self.sorted.options);
        for part in self.sorted.files[files].iter().flatten() {
            ledger.start(part);
            let mut left_out =
                self.work(part).records().filter(|it| !it.as_ref().is_ok_and(|it| it.kept().is_some()));
            left_out.try_for_each(|record| ledger.note(part, &record?, &Default::default()))?;
        }
        ledger.counts.written = 0;
        Ok(ledger)
    }

    /// Writes all the inputs into one file, as the route says.
    pub fn write_bank(&self, out: &File, is_gzip: bool) -> Result<Ledger, ExportError> {
        match self.sorted.route {
            Route::BackIfAlike(format) | Route::Into(format) if !self.gives_back(0) => {
                self.convert(0..self.inputs.len(), format, out, is_gzip)
            }
            Route::BackIfAlike(BankFormat::Xlsx) => self.give_back(0, Some(Format::Xlsx), out, is_gzip),
            Route::BackIfAlike(BankFormat::Ods) => self.give_back(0, Some(Format::Ods), out, is_gzip),
            _ => self.give_back(0, None, out, is_gzip),
        }
    }

    /// Writes one input in its own form if that can be done, and else in the nearest that can. `create` makes an
    /// empty file, for that other extension if it is given one.
    pub fn write_own_copy<Output: AsRef<File>>(
        &self,
        file: usize,
        mut create: impl FnMut(Option<&str>) -> io::Result<Output>,
    ) -> Result<OwnCopy<Output>, ExportError> {
        let (output, is_gzip) = (create(None)?, Extension::of(&self.inputs[file].file.name).is_gzip);
        let written = match self.sorted.route {
            Route::Into(format) => self.convert(file..file + 1, format, output.as_ref(), is_gzip),
            _ => self.give_back(file, None, output.as_ref(), is_gzip),
        };
        let can_convert = self.sorted.files[file].iter().all(|part| part.is_fully_logged);
        let extension = match written {
            Err(ExportError::NotEditable(Format::Xls)) if self.format_of(file) == Some(Format::Xls) => "xlsx",
            Err(ExportError::NotEditable(_) | ExportError::ReadsOtherwise | ExportError::BreaksStatement)
                if can_convert =>
            {
                "csv"
            }
            written => return Ok(OwnCopy { output, converted_to: None, ledger: written? }),
        };
        let output = create(Some(extension))?;
        let ledger = match extension {
            "xlsx" => self.give_back(file, Some(Format::Xlsx), output.as_ref(), false),
            _ => self.convert(file..file + 1, BankFormat::Csv, output.as_ref(), false),
        }?;
        Ok(OwnCopy { output, converted_to: Some(extension), ledger })
    }

    fn pack(&self, mut draft: &File, out: &File) -> io::Result<()> {
        let mut encoder = GzEncoder::new(BufWriter::new(out), Compression::default());
        draft.rewind()?;
        self.copy(draft, &mut encoder)?;
        encoder.finish()?.flush()
    }

    fn copy(&self, mut from: impl Read, to: &mut impl Write) -> io::Result<()> {
        while io::copy(&mut from.by_ref().take(1 << 20), to)? > 0 {
            go_on(&self.read.supervision)?;
        }
        Ok(())
    }

    fn give_back(
        &self,
        file: usize,
        new_format: Option<Format>,
        out: &File,
        is_gzip: bool,
    ) -> Result<Ledger, ExportError> {
        self.written_through(file..file + 1, out, || self.edit(file, new_format, out, is_gzip))
    }

    fn written_through(
        &self,
        files: Range<usize>,
        out: &File,
        write: impl FnOnce() -> Result<Ledger, ExportError>,
    ) -> Result<Ledger, ExportError> {
        let is_large = self.inputs[files].iter().map(|input| input.len).sum::<u64>() > LARGE_INPUT;
        if is_large { syncing_meanwhile(out, write)? } else { write() }
    }

    fn edit(
        &self,
        file: usize,
        new_format: Option<Format>,
        mut out: &File,
        is_gzip: bool,
    ) -> Result<Ledger, ExportError> {
        let (input, parts) = (&self.inputs[file], &self.sorted.files[file]);
        let (source, held) = (|| bytes_of(&input.file), self.read.supervision.held());
        let mut ledger = Ledger::new(&self.sorted.options);
        let draft = is_gzip.then(|| tempfile::tempfile_in(&self.sorted.options.spool)).transpose()?;
        let mut plain = draft.as_ref().unwrap_or(out);
        let new_members = match self.format_of(file) {
            Some(Format::Zip) => edit_archive(&source, parts, self.sorted, &self.read, plain, &mut ledger)?,
            _ => edit_part(&source, self.work(&parts[0]), new_format, plain, &mut ledger)?.then(HashSet::new),
        };
        self.read.supervision.set_held(held);
        plain.rewind()?;
        if let Some(members) = new_members {
            let named = |file: &InputFile| NamedFile { name: file.name.clone(), bytes: bytes_of(file) };
            let companions = read_companions(
                input.maps.iter().map(named).collect(),
                self.read.limits,
                &self.read.supervision,
            );
            self.verify(&ledger, plain, companions.map_err(|it| it.error)?, &self.read, |name| {
                members.contains(name)
            })?;
        } else if is_gzip == gunzip(source()?).is_packed {
            self.copy(input.file.source.reopen()?, &mut out)?;
            return Ok(ledger);
        } else {
            self.copy(gunzip(source()?).bytes, &mut plain)?;
        }
        draft.iter().try_for_each(|draft| self.pack(draft, out))?;
        Ok(ledger)
    }

    fn convert(
        &self,
        files: Range<usize>,
        format: BankFormat,
        out: &File,
        is_gzip: bool,
    ) -> Result<Ledger, ExportError> {
        let draft = is_gzip.then(|| tempfile::tempfile_in(&self.sorted.options.spool)).transpose()?;
        let plain = draft.as_ref().unwrap_or(out);
        // A field that was only a remark in its own format may be read as a grid or a rule in another.
        let mut converted = Err(ExportError::ReadsOtherwise);
        for carrying in [Carrying::All, Carrying::Harmless, Carrying::Nothing] {
            if matches!(converted, Err(ExportError::ReadsOtherwise)) {
                empty_draft(plain)?;
                converted = self.written_through(files.clone(), out, || {
                    self.convert_carrying(carrying, files.clone(), format, plain)
                });
            }
        }
        let ledger = converted?;
        draft.iter().try_for_each(|draft| self.pack(draft, out))?;
        Ok(ledger)
    }

    fn convert_carrying(
        &self,
        carrying: Carrying,
        files: Range<usize>,
        format: BankFormat,
        plain: &File,
    ) -> Result<Ledger, ExportError> {
        let parts: Vec<_> = self.sorted.files[files.clone()].iter().flatten().collect();
        let mut converter = Converter::new(
            format,
            carrying,
            &parts,
            self.work(parts.first().ok_or(ExportError::NotWhole)?),
            plain,
        )?;
        for file in files {
            let (source, held) = (|| bytes_of(&self.inputs[file].file), self.read.supervision.held());
            let is_archive = self.format_of(file) == Some(Format::Zip) && self.sorted.kept_in(file) > 0;
            let archive = is_archive.then(|| ZipSource::open(&source, &self.read)).transpose()?;
            for part in &self.sorted.files[file] {
                match archive.as_ref().zip(part.member.as_deref()) {
                    Some((archive, name)) => converter.add_part(&|| archive.member(name), self.work(part))?,
                    None => converter.add_part(&source, self.work(part))?,
                }
            }
            self.read.supervision.set_held(held);
        }
        let ledger = converter.finish()?;
        if format != BankFormat::Book {
            // It must be whole by itself, with none of the settings that its inputs needed.
            let mut read =
                ReadOptions { supervision: self.read.supervision.clone(), ..ReadOptions::default() };
            (read.limits.document, read.limits.collection, read.limits.line) =
                [ByteSize::gib(1 << 10); 3].into();
            self.verify(&ledger, plain, CompanionFiles::default(), &read, |_| true)?;
        }
        Ok(ledger)
    }

    fn verify(
        &self,
        ledger: &Ledger,
        file: &File,
        companions: CompanionFiles,
        read: &ReadOptions,
        counts: impl Fn(&str) -> bool,
    ) -> Result<(), ExportError> {
        if ledger.expected.is_met_by(file, companions, read, counts)? || ledger.counts.written == 0 {
            Ok(())
        } else {
            Err(ExportError::ReadsOtherwise)
        }
    }
}
