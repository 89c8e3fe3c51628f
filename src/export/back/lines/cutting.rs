//! Removes the lines of the records that are left out, or their part of a line that others share.

use sudokud_read::{Format, InputRange, split_fields};

use super::edits::{SharedLines, WindowEdits};
use crate::export::back::splice::Splice;
use crate::export::back::tree::{cut_shared_in_tree, cut_stray_words};
use crate::export::fields::{
    FieldRoom, Spans, TextSpan, Tree, TreeFormat, line_fields, span_of, stray_grids,
};

impl WindowEdits<'_> {
    pub fn cut_lines(&mut self, spans: &Spans) {
        let text = self.text;
        let blank_len = |piece: &str| if piece.trim().is_empty() { piece.len() } else { 0 };
        let gap_after = |at: usize| {
            text[at..].split_inclusive('\n').map(blank_len).take_while(|&len| len > 0).sum::<usize>()
        };
        let gap_before = |at: usize| {
            text[..at].split_inclusive('\n').rev().map(blank_len).take_while(|&len| len > 0).sum::<usize>()
        };
        let mut cuts: Vec<TextSpan> = Vec::new();
        for span in spans.all().iter().map(|span| with_closing_ruling(text, span)) {
            // Records of several lines may be parted by empty lines, and one such gap goes with each.
            let is_block =
                text[span.clone()].trim_end().contains('\n') || self.work.part.format == Some(Format::Grid);
            let start = cuts.pop_if(|last| last.end == span.start).map_or(span.start, |last| last.start);
            let end = span.end
                + if is_block && (start == 0 || gap_before(start) > 0) { gap_after(span.end) } else { 0 };
            let ends_text = is_block && self.window.is_last && span.end == text.len();
            cuts.push(if ends_text { start - gap_before(start) } else { start }..end);
        }
        self.splices.extend(cuts.into_iter().map(Splice::cut));
    }

    pub fn cut_shared(&mut self, SharedLines { kept, all }: &SharedLines) {
        let Some(range) = all.iter().flatten().next() else { return };
        let (span, text) = (self.window.span(range), self.text);
        if self.work.part.format == Some(Format::JsonLines) {
            let tree = Tree::new(text, span.clone(), TreeFormat::Json, Default::default());
            return tree.iter().for_each(|tree| cut_shared_in_tree(tree, &span, kept, &mut self.splices));
        }
        let record = line_fields(&text[span.clone()], self.header_above(range));
        let strays = match record.room {
            FieldRoom::Line if record.delimiter == ' ' => {
                return cut_stray_words(text, &span, kept, &mut self.splices);
            }
            FieldRoom::Line | FieldRoom::Column => {
                stray_grids(&record.fields, kept).into_iter().map(|at| record.fields[at].raw).collect()
            }
            _ => side_by_side(&text[span], all),
        };
        self.splices.extend(strays.into_iter().map(|part: &str| Splice::cut(span_of(part, text))));
    }
}

/// The ruling or the fence below a grid may not be in its range, although the one above it is.
fn with_closing_ruling(text: &str, span: &TextSpan) -> TextSpan {
    let (mut own, mut after) = (text[span.clone()].lines(), text[span.end..].split_inclusive('\n'));
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    if own.clone().filter(is_fence).count() % 2 == 1 {
        return span.start..span.end + after.next().filter(is_fence).map_or(0, str::len);
    }
    let top = own.next().filter(|top| {
        !top.contains(char::is_alphanumeric) && own.next_back().is_some_and(|last| last != *top)
    });
    let below = after.next().filter(|line| Some(line.trim_end()) == top.map(str::trim_end));
    span.start
        ..span.end
            + below.filter(|_| after.next().is_none_or(|line| line.trim().is_empty())).map_or(0, str::len)
}

/// The parts of some lines that hold the grids which are left out, among others beside them.
fn side_by_side<'a>(lines: &'a str, grids: &[Option<&InputRange>]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    for line in lines.lines() {
        let delimiter = ['\t', ',', ';'].into_iter().find(|&it| line.contains(it));
        // With no delimiter, the widest gaps part the grids.
        let mut gaps: Vec<_> = line
            .trim()
            .split(|it| it != ' ')
            .filter(|gap| gap.len() > 1)
            .map(|gap| span_of(gap, line))
            .collect();
        gaps.sort_by_key(|gap| std::cmp::Reverse(gap.len()));
        gaps.truncate(grids.len() - 1);
        gaps.sort_by_key(|gap| gap.start);
        for (at, range) in grids.iter().enumerate() {
            match (range, delimiter) {
                (Some(InputRange::Cells { columns, .. }), Some(delimiter)) => parts.extend(
                    split_fields(line, delimiter).take(columns.end as usize).skip(columns.start as usize),
                ),
                (Some(_), None) if gaps.len() + 1 == grids.len() => {
                    let has_kept_before = grids[..at].iter().any(Option::is_none);
                    let (before, after) = (at.checked_sub(1).map(|at| &gaps[at]), gaps.get(at));
                    parts.push(match has_kept_before {
                        true => {
                            &line
                                [before.map_or(0, |gap| gap.start)..after.map_or(line.len(), |gap| gap.start)]
                        }
                        false => {
                            &line[before.map_or(0, |gap| gap.end)..after.map_or(line.len(), |gap| gap.end)]
                        }
                    });
                }
                _ => {}
            }
        }
    }
    parts
}
