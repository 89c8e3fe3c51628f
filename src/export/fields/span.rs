//! Ranges of bytes in a text.

use sudokud_read::Outline;

pub type TextSpan = std::ops::Range<usize>;

pub fn contains(outer: &TextSpan, inner: &TextSpan) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Where `part`, a slice of `text`, lies in it.
pub fn span_of(part: &str, text: &str) -> TextSpan {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}

/// The outline of a slice, as a part of the text in which that starts at `start`.
pub fn shifted(node: Outline, start: usize) -> Outline {
    let shift = |span: TextSpan| span.start + start..span.end + start;
    let children = node.children.into_iter().map(|child| shifted(child, start)).collect();
    Outline { key: shift(node.key), value: shift(node.value), whole: shift(node.whole), children, ..node }
}

/// Some spans that do not overlap, in order.
#[derive(Default)]
pub struct Spans(Vec<TextSpan>);

impl FromIterator<TextSpan> for Spans {
    /// Those that overlap are joined.
    fn from_iter<T: IntoIterator<Item = TextSpan>>(spans: T) -> Self {
        let mut spans: Vec<_> = spans.into_iter().filter(|span| !span.is_empty()).collect();
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        Self(spans)
    }
}

impl Spans {
    pub fn all(&self) -> &[TextSpan] {
        &self.0
    }

    pub fn overlapping(&self, span: &TextSpan) -> &[TextSpan] {
        let start = self.0.partition_point(|it| it.end <= span.start);
        &self.0[start..self.0.partition_point(|it| it.start < span.end).max(start)]
    }

    pub fn overlap(&self, span: &TextSpan) -> bool {
        !self.overlapping(span).is_empty()
    }

    pub fn cover(&self, span: &TextSpan) -> bool {
        matches!(self.overlapping(span), [only] if contains(only, span))
    }
}
