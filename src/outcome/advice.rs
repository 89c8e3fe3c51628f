//! The sentences that follow a problem's message: which cells clash, and how the puzzle could be mended.

use sudokud_core::grid::{Alphabet, Clash, ExtraRule, RuleKind, cell_name};
use sudokud_core::{Conflict, Mend, MendKind, Repairs, SuspectRule};

/// How many mends are spelled out after the best. Half of them at most add givens, so that slips are named too.
const MAX_OTHERS: usize = 6;

/// No more clues than this are named in one sentence.
const MAX_NAMED_CLUES: usize = 12;

/// A faulty puzzle, with the symbols that it was written in.
#[derive(Clone, Copy)]
pub struct Adviser<'a> {
    pub givens: &'a [u8],
    pub alphabet: Alphabet,
}

fn and(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Such as `the cage of 12 at r1c1`.
fn rule_name(rule: &ExtraRule) -> String {
    let first = rule.cells.first().map(ToString::to_string).unwrap_or_default();
    match rule.kind {
        RuleKind::Killer if rule.number() > 0 => format!("the cage of {} at {first}", rule.number()),
        RuleKind::Killer => format!("the cage at {first}"),
        kind => format!("the {} clue at {first}", kind.name()),
    }
}

fn first_few(mut names: Vec<String>) -> String {
    if names.len() > MAX_NAMED_CLUES {
        let more = names.split_off(MAX_NAMED_CLUES - 1).len();
        names.push(format!("{more} more"));
    }
    and(names)
}

fn suspects(all: &[SuspectRule]) -> Option<String> {
    let with_sum = |it: &SuspectRule| match it.true_sum {
        Some(sum) => format!("{} (its cells then add up to {sum})", rule_name(&it.rule)),
        None => rule_name(&it.rule),
    };
    match all {
        [] => None,
        [only] => {
            Some(format!("The puzzle can be solved without {}. Check that clue first.", with_sum(only)))
        }
        _ => Some(format!(
            "The puzzle can be solved without any one of these: {}. Check those first.",
            first_few(all.iter().map(with_sum).collect())
        )),
    }
}

fn how_many_fit(repairs: &Repairs) -> String {
    match repairs.found {
        1 => "1 mend fits so far.".into(),
        found => format!(
            "{found} mends fit, and nothing tells which is right. Check the puzzle against its source."
        ),
    }
}

impl Adviser<'_> {
    fn cell(self, cell: usize) -> String {
        cell_name(cell, self.givens.len().isqrt())
    }

    fn digit_in(self, givens: &[u8], cell: usize) -> String {
        format!("{} in {}", self.alphabet.spell(givens[cell]), self.cell(cell))
    }

    /// Such as `The 3 is repeated in r4c1 and r4c4.`
    pub fn clashes(self, clashes: &[Clash]) -> Vec<String> {
        let mut sentences = Vec::new();
        for clash in clashes {
            let mut cells = clash.cells.clone();
            cells.sort_by_key(|&cell| self.givens[cell]);
            for twins in cells.chunk_by(|&one, &next| self.givens[one] == self.givens[next]) {
                let (digit, cells) =
                    (self.alphabet.spell(self.givens[twins[0]]), twins.iter().map(|&it| self.cell(it)));
                sentences.push(format!("The {digit} is repeated in {}.", and(cells.collect())));
            }
        }
        sentences
    }

    /// What these cells of a stated solution should be. Its digits take the place of the givens.
    pub fn corrections(self, right: &[u8], cells: &[usize]) -> Option<String> {
        let correction = |&cell: &usize| {
            let [stated, right] = [self.givens[cell], right[cell]].map(|digit| self.alphabet.spell(digit));
            format!("{} has {stated} where {right} is right", self.cell(cell))
        };
        (!cells.is_empty())
            .then(|| format!("In the answer, {}.", first_few(cells.iter().map(correction).collect())))
    }

    /// `has_clash` says that other sentences name givens which cannot stand together.
    pub fn repairs(self, repairs: &Repairs, has_clash: bool) -> Vec<String> {
        let mut sentences = Vec::from_iter(suspects(&repairs.suspects));
        match &repairs.mends[..] {
            [] => {}
            // An addition is no guess at what went wrong, so any will do.
            [best, others @ ..] if repairs.is_first_probable || best.kind == MendKind::Added => {
                sentences.push(format!("{} The puzzle then has one solution.", self.likeliest(best)));
                if !others.is_empty() {
                    sentences.extend((!repairs.is_first_probable).then(|| how_many_fit(repairs)));
                    sentences.push(format!("Or instead: {}.", self.changes(others, MAX_OTHERS)));
                }
            }
            all => {
                sentences.push(how_many_fit(repairs));
                sentences.push(format!(
                    "Any of these leaves one solution: {}.",
                    self.changes(all, MAX_OTHERS + 1)
                ));
            }
        }
        let Conflict { givens, rules } = &repairs.conflict;
        let givens = givens.iter().map(|&cell| self.digit_in(self.givens, cell));
        if !rules.is_empty() {
            let clues = first_few(rules.iter().map(rule_name).chain(givens).collect());
            sentences.push(format!("These clues cannot stand together: {clues}."));
        } else if givens.len() > 0 {
            if !repairs.is_cut_short && repairs.mends.is_empty() {
                sentences.push("No change of one given leaves one solution.".into());
            }
            if !has_clash {
                sentences.push(format!("These givens cannot stand together: {}.", and(givens.collect())));
            }
        }
        if repairs.is_cut_short {
            sentences.push("The time for mending ran out before every change was tried.".into());
        }
        sentences
    }

    fn changes(self, mends: &[Mend], most: usize) -> String {
        let mut additions = 0;
        let is_shown = |mend: &&Mend| {
            additions += usize::from(mend.kind == MendKind::Added);
            mend.kind != MendKind::Added || additions <= most / 2
        };
        let mut shown: Vec<_> = mends.iter().filter(is_shown).take(most).map(|it| self.change(it)).collect();
        let more = mends.len() - shown.len();
        shown.extend((more > 0).then(|| format!("and {more} more in the JSON report")));
        shown.join("; ")
    }

    /// The cell that a given leaves, and the one that it goes to.
    fn move_of(self, mend: &Mend) -> [usize; 2] {
        let (one, other) = (mend.cells[0], mend.cells[1]);
        if self.givens[one] == 0 { [other, one] } else { [one, other] }
    }

    fn likeliest(self, mend: &Mend) -> String {
        let cell = mend.cells[0];
        let [old, new] = [self.givens[cell], mend.givens[cell]].map(|digit| self.alphabet.spell(digit));
        match mend.kind {
            MendKind::Added => format!("One repair is to add {}.", self.additions(mend)),
            MendKind::OtherDigit => format!("{} is probably {new}, not {old}.", self.cell(cell)),
            MendKind::Removed => format!("{} is probably blank, not {old}.", self.cell(cell)),
            MendKind::Moved => {
                let [from, to] = self.move_of(mend);
                format!("The {} probably belongs in {}.", self.digit_in(self.givens, from), self.cell(to))
            }
        }
    }

    fn change(self, mend: &Mend) -> String {
        let cell = mend.cells[0];
        match mend.kind {
            MendKind::Added => format!("add {}", self.additions(mend)),
            MendKind::OtherDigit => {
                format!("change {} to {}", self.cell(cell), self.alphabet.spell(mend.givens[cell]))
            }
            MendKind::Removed => format!("clear {}", self.cell(cell)),
            MendKind::Moved => {
                let [from, to] = self.move_of(mend);
                format!("move {} to {}", self.cell(from), self.cell(to))
            }
        }
    }

    fn additions(self, mend: &Mend) -> String {
        and(mend.cells.iter().map(|&cell| self.digit_in(&mend.givens, cell)).collect())
    }
}
