//! Goes through a text a window at a time, and decides which lines are amended and which are cut.

use std::collections::BTreeMap;
use std::io;

use sudokud_read::InputRange;

use super::edits::{SharedLines, WindowEdits};
use crate::export::back::splice::Splice;
use crate::export::back::sql::mend_statements;
use crate::export::fields::Spans;
use crate::export::ledger::Ledger;
use crate::export::source::{LineWindow, PartWork};

pub struct LinesEditor<'a> {
    work: PartWork<'a>,
    /// Those that are still to come, last first.
    unused: Vec<&'a InputRange>,
    /// It is SQL, and what is left of it would not run.
    pub breaks_statement: bool,
}

impl<'a> LinesEditor<'a> {
    pub fn new(work: PartWork<'a>) -> Self {
        let mut unused: Vec<_> = work.part.unused.iter().collect();
        unused.sort_by_key(|range| std::cmp::Reverse(range.lines().start));
        Self { work, unused, breaks_statement: false }
    }

    pub fn edit(&mut self, window: &LineWindow, ledger: &mut Ledger) -> io::Result<Vec<Splice>> {
        let (text, work) = (window.text(), self.work);
        let mut edits = WindowEdits {
            work,
            window,
            text: &text,
            splices: Vec::new(),
            last_row: None,
            is_sql: work.part.extension().is_sql(),
        };
        let (mut kept, mut cut, mut shared) = (Vec::new(), Vec::new(), BTreeMap::<_, SharedLines>::new());
        for (index, record) in window.records.iter().enumerate() {
            let is_shared = window.shares_lines(index);
            let applied = edits.amend(record, is_shared);
            ledger.note(work.part, record, &applied)?;
            let puzzle = record.kept().filter(|_| applied.dropped.is_none());
            if puzzle.is_some() { &mut kept } else { &mut cut }
                .extend(record.ranges.iter().map(|range| window.span(range)));
            for range in record.ranges.iter().filter(|_| is_shared) {
                let lines = shared.entry(range.lines().end).or_default();
                lines.kept.extend(puzzle);
                lines.all.push(puzzle.is_none().then_some(range));
            }
        }
        while let Some(range) = self.unused.pop_if(|range| range.lines().start < window.lines.end) {
            cut.push(window.span(range));
            self.unused.extend((range.lines().end > window.lines.end && !window.is_last).then_some(range));
            if range.lines().end > window.lines.end {
                break;
            }
        }
        let kept: Spans = kept.into_iter().collect();
        cut.retain(|span| !kept.overlap(span));
        edits.cut_lines(&cut.into_iter().collect());
        shared
            .values()
            .filter(|it| !it.kept.is_empty() && it.kept.len() < it.all.len())
            .for_each(|it| edits.cut_shared(it));
        let headers = &work.part.headers;
        let first = headers.partition_point(|header| header.line < window.lines.start);
        headers[first..]
            .iter()
            .take_while(|it| it.line < window.lines.end)
            .for_each(|it| edits.add_columns(it));
        if work.part.states_count && window.lines.start == 1 {
            edits.correct_count();
        }
        if edits.is_sql {
            self.breaks_statement |= mend_statements(&text, &mut edits.splices).is_none();
        }
        Ok(edits.splices)
    }
}
