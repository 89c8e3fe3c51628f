//! The pencil marks of a puzzle that is being solved by hand.
//!
//! The candidates of each cell and the places of each digit in each unit are two views of the same
//! marks, and always agree.

use std::sync::{Arc, LazyLock};

use super::variant::Variant;
use crate::grid::{self, Alphabet, Layout, MAX_SIZE, PuzzleRef, Unit, bits};

#[derive(Clone, Copy)]
pub enum UnitKind {
    /// A row, a column or an extra house.
    Line,
    Region,
    Any,
}

/// A unit, and its cells in reading order.
pub struct BoardUnit {
    /// `None` for an extra house.
    name: Option<Unit>,
    pub cells: Vec<usize>,
}

/// One of a cell's units, and the cell's position in it.
#[derive(Clone, Copy, Default)]
struct Membership {
    unit: u8,
    position: u8,
}

/// What a board has from its layout alone.
#[derive(Clone)]
struct BoardShape {
    units: Arc<[BoardUnit]>,
    /// By cell: its row, its column and its region. With no regions, the last is the column again.
    memberships: Arc<[[Membership; 3]]>,
    /// By cell: a bit for each of its units.
    unit_sets: Arc<[u128]>,
    /// By cell: its extra houses. It is empty if there are none.
    extra_memberships: Vec<Vec<Membership>>,
}

impl BoardShape {
    fn new(layout: &Layout, variant: Option<&Variant>) -> Self {
        let size = layout.size();
        let plain = layout.units().map(|unit| BoardUnit { name: Some(unit), cells: layout.cells_of(unit) });
        let houses = variant.map_or(&[][..], |variant| &variant.houses);
        let extra = houses.iter().map(|house| BoardUnit { name: None, cells: house.cells.clone() });
        // A set of units has a bit for each. The cells of any more houses still see each other.
        let units: Arc<[_]> = plain.chain(extra).take(u128::BITS as usize - 1).collect();
        let (mut memberships, mut unit_sets) =
            (vec![[Membership::default(); 3]; size * size], vec![0; size * size]);
        let mut extra_memberships = vec![Vec::new(); if houses.is_empty() { 0 } else { size * size }];
        for (unit, BoardUnit { name, cells }) in units.iter().enumerate() {
            for (position, &cell) in cells.iter().enumerate() {
                let membership = Membership { unit: unit as u8, position: position as u8 };
                match name {
                    Some(_) => memberships[cell][unit / size..].fill(membership),
                    None => extra_memberships[cell].push(membership),
                }
                unit_sets[cell] |= 1 << unit;
            }
        }
        Self { units, memberships: memberships.into(), unit_sets: unit_sets.into(), extra_memberships }
    }
}

/// Some of the units and some of the digits, with a bit for each.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    pub units: u128,
    pub digits: u32,
}

impl Scope {
    #[inline]
    pub fn add(&mut self, other: Self) {
        self.units |= other.units;
        self.digits |= other.digits;
    }
}

/// Here digits count from 0, so that a set of them is a plain mask.
pub struct Board<'a> {
    pub layout: &'a Layout,
    pub size: usize,
    /// By cell. A filled cell has none.
    pub candidates: Vec<u32>,
    /// Rows, columns, regions, then extra houses.
    pub units: Arc<[BoardUnit]>,
    /// How many of those come before the extra houses.
    pub plain_units: usize,
    pub variant: Option<Variant>,
    memberships: Arc<[[Membership; 3]]>,
    extra_memberships: Vec<Vec<Membership>>,
    unit_sets: Arc<[u128]>,
    /// By unit, then digit: the positions where the digit may still go.
    places: Vec<u32>,
    blanks: usize,
    alphabet: Alphabet,
    /// Where a technique has to look. It is everywhere, unless the rater knows that the rest has nothing.
    pub scope: Scope,
    /// Where candidates have been removed since this was last emptied.
    pub changed: Scope,
}

impl<'a> Board<'a> {
    pub fn new(puzzle: PuzzleRef<'a>, alphabet: Alphabet) -> Self {
        static CLASSIC: LazyLock<BoardShape> = LazyLock::new(|| BoardShape::new(Layout::standard(9), None));
        let (layout, size) = (puzzle.layout, puzzle.size());
        let variant = layout.rules().map(|rules| Variant::new(puzzle, rules));
        let is_usual =
            size == 9 && layout.is_standard() && variant.as_ref().is_none_or(|it| it.houses.is_empty());
        let BoardShape { units, memberships, unit_sets, extra_memberships } =
            if is_usual { CLASSIC.clone() } else { BoardShape::new(layout, variant.as_ref()) };
        let all = (1 << size) - 1;
        let mut given_in = [0; 3 * MAX_SIZE];
        for (&given, memberships) in puzzle.givens.iter().zip(&*memberships) {
            memberships.iter().for_each(|it| given_in[usize::from(it.unit)] |= 1 << given >> 1);
        }
        let mut places = vec![0; units.len() * size];
        let candidates_of = |(&given, memberships): (&u8, &[Membership; 3])| {
            let open = if given == 0 { all } else { 0 };
            let digits = memberships.iter().fold(open, |digits, it| digits & !given_in[usize::from(it.unit)]);
            for digit in bits(digits) {
                memberships
                    .iter()
                    .for_each(|it| places[usize::from(it.unit) * size + digit] |= 1 << it.position);
            }
            digits
        };
        let mut board = Self {
            layout,
            size,
            plain_units: layout.units().count(),
            variant,
            extra_memberships,
            candidates: puzzle.givens.iter().zip(&*memberships).map(candidates_of).collect(),
            scope: Scope { units: (1 << units.len()) - 1, digits: all },
            changed: Scope::default(),
            units,
            memberships,
            unit_sets,
            places,
            blanks: size * size - puzzle.clues(),
            alphabet,
        };
        if board.variant.is_some() {
            board.apply_extra_rules(puzzle.givens);
        }
        board
    }

    fn apply_extra_rules(&mut self, givens: &[u8]) {
        for (memberships, &digits) in self.extra_memberships.iter().zip(&self.candidates) {
            for Membership { unit, position } in memberships {
                bits(digits)
                    .for_each(|digit| self.places[usize::from(*unit) * self.size + digit] |= 1 << position);
            }
        }
        for (cell, &given) in givens.iter().enumerate().filter(|&(_, &given)| given != 0) {
            self.place_under_extra_rules(cell, usize::from(given) - 1);
        }
    }

    fn place_under_extra_rules(&mut self, cell: usize, digit: usize) {
        self.variant.iter_mut().for_each(|variant| variant.digits[cell] = digit as u8 + 1);
        for at in 0..self.extra_peers(cell).len() {
            let peer = self.extra_peers(cell)[at];
            if self.has(peer, digit) {
                self.remove(peer, digit);
            }
        }
    }

    /// The cells that an extra rule makes this one differ from.
    #[inline]
    pub fn extra_peers(&self, cell: usize) -> &[usize] {
        self.variant.as_ref().map_or(&[], |variant| &variant.peers[cell])
    }

    pub fn is_full(&self) -> bool {
        self.blanks == 0
    }

    pub fn places(&self, unit: usize, digit: usize) -> u32 {
        self.places[unit * self.size + digit]
    }

    pub fn has(&self, cell: usize, digit: usize) -> bool {
        self.candidates[cell] >> digit & 1 == 1
    }

    /// By position: the candidates of a unit's cells, and then zeros.
    #[inline]
    pub fn candidates_in(&self, unit: usize) -> [u32; MAX_SIZE] {
        let mut all = [0; MAX_SIZE];
        all.iter_mut().zip(&self.units[unit].cells).for_each(|(own, &cell)| *own = self.candidates[cell]);
        all
    }

    /// By digit: its places in a unit.
    pub fn places_in(&self, unit: usize) -> &[u32] {
        &self.places[unit * self.size..][..self.size]
    }

    /// Shows `take` the index of each unit of one kind that is in the scope.
    #[inline(always)]
    pub fn each_unit(&self, kind: UnitKind, mut take: impl FnMut(usize)) {
        let (lines, plain): (u128, u128) = ((1 << (2 * self.size)) - 1, (1 << self.plain_units) - 1);
        let of_kind = match kind {
            UnitKind::Line => lines | !plain,
            UnitKind::Region => plain & !lines,
            UnitKind::Any => u128::MAX,
        };
        let mut units = self.scope.units & of_kind;
        while units != 0 {
            take(units.trailing_zeros() as usize);
            units &= units - 1;
        }
    }

    /// Whether a cell that this one sees may have changed. Under extra rules, that is not kept track of.
    #[inline]
    pub fn has_peer_in_scope(&self, cell: usize) -> bool {
        (self.unit_sets[cell] & self.scope.units != 0) | self.variant.is_some()
    }

    /// Whether any of these cells may have changed.
    pub fn has_cell_in_scope(&self, cells: &[usize]) -> bool {
        cells.iter().any(|&cell| self.unit_sets[cell] & !self.scope.units == 0)
    }

    pub fn rows_in_scope(&self) -> u32 {
        self.scope.units as u32 & ((1 << self.size) - 1)
    }

    pub fn digits_in_scope(&self) -> u32 {
        self.scope.digits
    }

    fn memberships_of(&self, cell: usize) -> &[Membership] {
        &self.memberships[cell][..if self.layout.regions().is_empty() { 2 } else { 3 }]
    }

    /// A cell's row, column and region. With no regions, the last is the column again.
    #[inline(always)]
    pub fn unit_indexes(&self, cell: usize) -> [usize; 3] {
        self.memberships[cell].map(|membership| membership.unit.into())
    }

    pub fn units_of(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        self.memberships_of(cell).iter().map(|membership| membership.unit.into())
    }

    /// A bit for each unit that has all the cells.
    #[inline(always)]
    pub fn units_shared_by(&self, cells: impl Iterator<Item = usize>) -> u128 {
        cells.fold(u128::MAX, |shared, cell| shared & self.unit_sets[cell])
    }

    /// Whether two cells must differ.
    pub fn sees(&self, one: usize, other: usize) -> bool {
        ((self.unit_sets[one] & self.unit_sets[other] != 0) & (one != other))
            | self.extra_peers(one).contains(&other)
    }

    /// The cells at these positions of a unit.
    pub fn cells(&self, unit: usize, positions: u32) -> impl Iterator<Item = usize> + Clone {
        bits(positions).map(move |position| self.units[unit].cells[position])
    }

    /// The cells of a unit where a digit may go.
    pub fn cells_for(&self, unit: usize, digit: usize) -> impl Iterator<Item = usize> + Clone {
        self.cells(unit, self.places(unit, digit))
    }

    /// The cells that see `cell` and may hold `digit`. Some come twice.
    pub fn peers_with(&self, cell: usize, digit: usize) -> impl Iterator<Item = usize> {
        let in_units = self.memberships_of(cell).iter().flat_map(move |&Membership { unit, position }| {
            self.cells(unit.into(), self.places(unit.into(), digit) & !(1 << position))
        });
        in_units.chain(self.extra_peers(cell).iter().copied().filter(move |&peer| self.has(peer, digit)))
    }

    /// The cells that see all of `cells` and may hold `digit`. Some come twice.
    pub fn seen_by_all(
        &self,
        mut cells: impl Iterator<Item = usize> + Clone,
        digit: usize,
    ) -> impl Iterator<Item = usize> {
        let peers = cells.next().into_iter().flat_map(move |first| self.peers_with(first, digit));
        peers.filter(move |&peer| cells.clone().all(|cell| self.sees(cell, peer)))
    }

    pub fn is_in(&self, cell: usize, unit: usize) -> bool {
        self.unit_sets[cell] >> unit & 1 == 1
    }

    #[inline]
    pub fn remove(&mut self, cell: usize, digit: usize) {
        self.candidates[cell] &= !(1 << digit);
        self.changed.digits |= 1 << digit;
        self.changed.units |= self.unit_sets[cell];
        let mut clear = |&Membership { unit, position }: &Membership| {
            self.places[usize::from(unit) * self.size + digit] &= !(1 << position)
        };
        self.memberships[cell].iter().for_each(&mut clear);
        if let Some(extra) = self.extra_memberships.get(cell) {
            extra.iter().for_each(clear);
        }
    }

    pub fn place(&mut self, cell: usize, digit: usize) {
        bits(self.candidates[cell]).for_each(|other| self.remove(cell, other));
        for unit in self.memberships[cell].map(|membership| usize::from(membership.unit)) {
            bits(self.places(unit, digit))
                .for_each(|position| self.remove(self.units[unit].cells[position], digit));
        }
        if self.variant.is_some() {
            self.place_under_extra_rules(cell, digit);
        }
        self.blanks -= 1;
    }

    pub fn digit_name(&self, digit: usize) -> String {
        self.alphabet.spell(digit as u8 + 1)
    }

    pub fn digit_names(&self, digits: u32) -> String {
        and(bits(digits).map(|digit| self.digit_name(digit)))
    }

    pub fn cell_name(&self, cell: usize) -> String {
        grid::cell_name(cell, self.size)
    }

    pub fn cell_names(&self, cells: impl IntoIterator<Item = usize>) -> String {
        and(cells.into_iter().map(|cell| self.cell_name(cell)))
    }

    pub fn unit_name(&self, unit: usize) -> String {
        match (self.units[unit].name, &self.variant) {
            (Some(name), _) => self.layout.unit_name(name),
            (None, variant) => variant.iter().map(|it| &*it.houses[unit - self.plain_units].name).collect(),
        }
    }
}

/// The number of bits in a mask. The oldest CPUs that this is built for have no instruction for that.
#[inline(always)]
pub fn count(mask: u32) -> u32 {
    static COUNTS: [u8; 512] = {
        let (mut counts, mut mask) = ([0; 512], 0usize);
        while mask < 512 {
            counts[mask] = mask.count_ones() as u8;
            mask += 1;
        }
        counts
    };
    COUNTS.get(mask as usize).map_or_else(|| mask.count_ones(), |&count| count.into())
}

/// A bit for each of the masks that has from `least` to `most` bits.
#[inline(always)]
pub fn with_count(masks: &[u32], least: u32, most: u32) -> u32 {
    masks
        .iter()
        .rev()
        .fold(0, |found, &mask| found << 1 | u32::from(count(mask).wrapping_sub(least) <= most - least))
}

/// Joins items as `a, b and c`.
pub fn and(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}
