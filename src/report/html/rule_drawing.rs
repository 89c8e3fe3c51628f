//! Draws the extra rules of a grid, in the ways that puzzle books do. Its styles are in the style sheet.
//!
//! A rule for all neighbours, such as `antiknight`, has no drawing. The report names it.

use maud::{Markup, html};
use sudokud_core::grid::{self, CellAt, ExtraRule, Layout, RuleKind, RulePart};

/// A cell's side, in the units of the drawing.
pub const SIDE: usize = 10;

#[derive(Clone, Copy)]
struct Spot {
    x: f32,
    y: f32,
}

impl Spot {
    fn middle_of(cells: &[CellAt]) -> Self {
        let mean = |line: fn(&CellAt) -> u8| {
            cells.iter().map(|it| f32::from(line(it))).sum::<f32>() / cells.len() as f32
        };
        Self { x: (mean(|it| it.column) + 0.5) * SIDE as f32, y: (mean(|it| it.row) + 0.5) * SIDE as f32 }
    }

    /// The point that lies this share of the way to `other`.
    fn towards(self, other: Self, share: f32) -> Self {
        Self { x: self.x + (other.x - self.x) * share, y: self.y + (other.y - self.y) * share }
    }
}

/// Whether some clue stands outside the grid, which then needs a margin.
pub fn has_outside_clues(layout: &Layout) -> bool {
    let kinds = [RuleKind::LittleKiller, RuleKind::Sandwich, RuleKind::XSum, RuleKind::Skyscraper];
    kinds.into_iter().any(|kind| layout.rule_kinds().has(kind))
}

pub fn rules(layout: &Layout) -> Markup {
    html! {
        @if let Some(rules) = layout.rules() {
            // The small marks come first among the kinds, and must lie on top of the lines.
            @for rule in rules.as_slice().iter().rev() { g class={ "rule " (rule.kind.name()) } { (drawn(rule, layout)) } }
        }
    }
}

pub fn square(cell: usize, size: usize) -> String {
    format!("M{} {}h{SIDE}v{SIDE}h-{SIDE}z", cell % size * SIDE, cell / size * SIDE)
}

fn line_through(points: impl IntoIterator<Item = Spot>) -> Markup {
    let points: Vec<_> = points.into_iter().map(|Spot { x, y }| format!("{x:.1} {y:.1}")).collect();
    html! { path.stroke d={ "M" (points.join("L")) } {} }
}

fn disc(at: Spot, radius: f32) -> Markup {
    html! { circle cx=(at.x) cy=(at.y) r=(radius) {} }
}

fn label(at: Spot, text: impl maud::Render) -> Markup {
    html! { text x=(at.x) y=(at.y + 1.0) { (text) } }
}

/// The two strokes of a `<` whose tip is at `tip`, and that opens towards `from`.
fn arrow_head(tip: Spot, from: Spot) -> Markup {
    let (back, length) =
        (Spot { x: from.x - tip.x, y: from.y - tip.y }, (from.x - tip.x).hypot(from.y - tip.y).max(1.0));
    let wing = |side: f32| Spot {
        x: tip.x + (1.6 * back.x + side * back.y) / length,
        y: tip.y + (1.6 * back.y - side * back.x) / length,
    };
    line_through([wing(1.2), tip, wing(-1.2)])
}

fn drawn(rule: &ExtraRule, layout: &Layout) -> Markup {
    use RuleKind as Kind;
    let (size, cells, number) = (layout.size(), &rule.cells[..], rule.number());
    let points: Vec<_> = cells.chunks(1).map(Spot::middle_of).collect();
    let numbers = |gap: &str| rule.numbers.iter().map(u16::to_string).collect::<Vec<_>>().join(gap);
    let (line, middle) = (|| line_through(points.iter().copied()), || Spot::middle_of(cells));
    let shaded = |cells: &[usize]| html! { path.shade d=(cells.iter().map(|&it| square(it, size)).collect::<String>()) {} };
    let each_region = |draw: &dyn Fn(&[usize]) -> Markup| {
        let mut drawings = Vec::new();
        grid::each_part(layout, rule, &mut |part| {
            drawings.extend(if let RulePart::Distinct(cells) = part { Some(draw(cells)) } else { None })
        });
        html! { @for drawing in drawings { (drawing) } }
    };
    let diagonal = |cells: &[usize]| {
        let [one, other] =
            [cells[0], cells[cells.len() - 1]].map(|cell| Spot::middle_of(&[CellAt::of(cell, size)]));
        let beyond = -0.5 / (cells.len() - 1).max(1) as f32;
        line_through([one.towards(other, beyond), other.towards(one, beyond)])
    };
    let first = points.first().copied().unwrap_or(Spot { x: 0.0, y: 0.0 });
    let last = points.last().copied().unwrap_or(first);
    html! {
        @match rule.kind {
            Kind::Diagonal | Kind::RisingDiagonal | Kind::FallingDiagonal => (each_region(&diagonal)),
            Kind::Windoku | Kind::CenterDot | Kind::Asterisk | Kind::ExtraRegion => (each_region(&shaded)),
            Kind::Clone | Kind::Minimum | Kind::Maximum | Kind::RowIndexer | Kind::ColumnIndexer | Kind::BoxIndexer => {
                (shaded(&cells.iter().map(|cell| cell.index(size)).collect::<Vec<_>>()))
            }
            Kind::Killer => { path.stroke d=(outline(cells)) {} (label(Spot { x: first.x - 4.2, y: first.y - 3.2 }, numbers(""))) }
            Kind::Odd => (disc(first, 3.8)),
            Kind::Even => rect x=(first.x - 3.6) y=(first.y - 3.6) width="7.2" height="7.2" {},
            Kind::Candidates => (label(Spot { y: first.y + 3.2, ..first }, numbers(if size > 9 { " " } else { "" }))),
            Kind::GreaterThan => @for pair in points.windows(2) { (arrow_head(pair[0].towards(pair[1], 0.58), pair[0])) },
            Kind::Difference | Kind::Ratio => {
                (disc(middle(), 1.5))
                @if number != 1 + u32::from(rule.kind == Kind::Ratio) { (label(middle(), number)) }
            }
            Kind::Xv => (label(middle(), match number { 5 => "V".into(), 10 => "X".into(), sum => sum.to_string() })),
            Kind::Quadruple => { (disc(middle(), 3.0)) (label(middle(), numbers(""))) }
            Kind::Thermometer | Kind::SlowThermometer => { (line()) (disc(first, 3.8)) }
            Kind::Arrow => {
                (line_through(points[number as usize - 1..].iter().copied()))
                (arrow_head(last, points[points.len() - 2]))
                @for &point in &points[..number as usize] { (disc(point, 4.0)) }
            }
            Kind::Between | Kind::DoubleArrow | Kind::Lockout => { (line()) (disc(first, 4.0)) (disc(last, 4.0)) }
            Kind::LittleKiller | Kind::Sandwich | Kind::XSum | Kind::Skyscraper => {
                @let next = points.get(1).copied().unwrap_or(inward(first));
                (label(first.towards(next, -0.9), number))
                @if rule.kind == Kind::LittleKiller { (arrow_head(first.towards(next, -0.55), first.towards(next, -1.0))) }
            }
            _ if cells.len() > 1 => (line()),
            _ => {}
        }
    }
}

/// A spot that leads from a corner cell into the grid.
fn inward(corner: Spot) -> Spot {
    let moved = |at: f32| if at < SIDE as f32 { at + 5.0 } else { at - 5.0 };
    Spot { x: moved(corner.x), y: moved(corner.y) }
}

/// The path around a cage, a little inside its cells.
fn outline(cells: &[CellAt]) -> String {
    let has =
        |row: i32, column: i32| cells.iter().any(|it| [it.row, it.column].map(i32::from) == [row, column]);
    let mut path = String::new();
    for (cell, [down, across]) in
        cells.iter().flat_map(|cell| [[0, 1], [1, 0], [0, -1], [-1, 0]].map(|side| (cell, side)))
    {
        let (row, column, centre) = (i32::from(cell.row), i32::from(cell.column), Spot::middle_of(&[*cell]));
        if has(row + down, column + across) {
            continue;
        }
        for (command, turn) in [('M', 1), ('L', -1)] {
            let (along_down, along_across) = (turn * across, turn * down);
            // The side stops short at an outer corner, and reaches on at an inner one.
            let reach = match has(row + along_down, column + along_across) {
                false => 4.2,
                true if has(row + along_down + down, column + along_across + across) => 5.8,
                true => 5.0,
            };
            let x = centre.x + 4.2 * across as f32 + reach * along_across as f32;
            path +=
                &format!("{command}{x:.1} {:.1}", centre.y + 4.2 * down as f32 + reach * along_down as f32);
        }
    }
    path
}
