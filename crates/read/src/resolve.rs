//! Gives each puzzle of a batch the layout that it is checked with, or says why it has none. Text, pictures and
//! the short cut all come through here.
//!
//! **Regions:** the first of these that exists is used: a map file, the puzzle's own map, the `boxes` setting, a box
//! shape in the puzzle's file, and the standard boxes.
//!
//! **Rules:** the `rules` setting holds unless the puzzle declares rules of its own. Cages and pencil marks are clues,
//! and a picture may not show all its rules, so those are added to the setting.

use std::sync::Arc;

use sudokud_core::grid::{BoxShape, ExtraRule, Layout, LayoutKind, RuleCells, RuleKind, RuleKinds, RuleSet};
use sudokud_faults::{Fault, GridFault, PuzzleFault, ReadingDoubt};

use crate::batch::{Batch, Extra};
use crate::note::{Note, WarningKind};
use crate::options::BoxesSetting;
use crate::record::{Declared, SharedMap};
use crate::setup::{FileSetup, Purpose};

/// Cages are seldom the same twice, so a puzzle with more rules than this is not compared with the next.
const MAX_COMPARED_RULES: usize = 10;

pub fn resolve(batch: &mut Batch, setup: &FileSetup) {
    let FileSetup { purpose, options, companions } = setup;
    let reaches_all = companions.map.is_some()
        || companions.cages.is_some()
        || options.size.is_some()
        || options.boxes != BoxesSetting::Auto
        || !options.rules.is_empty();
    let mut resolver = Resolver { setup, last: None, last_boxes: None };
    if *purpose == Purpose::Puzzles {
        batch.resolve(reaches_all, |size, line, extra| resolver.resolve(size, line, extra));
    }
}

struct Resolver<'a> {
    setup: &'a FileSetup,
    last: Option<RuledLayout>,
    /// The boxes that a puzzle has stated last.
    last_boxes: Option<Arc<Layout>>,
}

/// Most puzzles have the same rules as the one before, and then share its layout.
struct RuledLayout {
    own_rules: Vec<ExtraRule>,
    takes_setting: bool,
    layout: Arc<Layout>,
}

impl Resolver<'_> {
    /// `size` is 0 if the entry has no grid.
    fn resolve(&mut self, size: usize, line: u64, extra: &mut Extra) {
        let mut declared = extra.declared.0.take().map(|declared| *declared).unwrap_or_default();
        extra.declarations = declared.ranges();
        extra.grade = declared.grade.take().or(extra.grade.take());
        if size == 0 {
            let is_malformed = !extra.faults.is_empty();
            let map_faults = self.setup.companions.map.iter().filter_map(|map| map.as_ref().err()).flatten();
            return extra.faults.extend(map_faults.filter(|_| is_malformed).cloned());
        }
        let has_map = self.setup.companions.map.is_some() || declared.map.is_some() || extra.layout.is_some();
        // `Variant: killer` only names the cages that are given elsewhere.
        let is_named_only = |rule: &mut ExtraRule| {
            rule.cells.is_empty() && rule.numbers.is_empty() && rule.kind.cells() != RuleCells::None
        };
        let named: RuleKinds = declared.rules.extract_if(.., is_named_only).map(|rule| rule.kind).collect();
        let is_clue = |rule: &ExtraRule| matches!(rule.kind, RuleKind::Killer | RuleKind::Candidates);
        extra.overrides_setting = !declared.rules.iter().all(is_clue);
        declared.rules.append(&mut declared.seen_rules);

        let applied = self.applied_kinds(&declared.rules, !extra.overrides_setting);
        extra
            .warnings
            .extend(declared.mentions.iter().filter_map(|mention| mention.warning(applied, has_map)));
        let unapplied = named.iter().find(|&kind| !applied.has(kind));
        // It explains more than any symbol that is not allowed.
        if let Some(fault) = self.refusal(size, &declared, has_map, unapplied) {
            extra.faults = vec![Note::at_line(line, fault)];
        }
        let layout = self.regions(size, line, &declared, extra).and_then(|regions| match extra.faults[..] {
            [] => self.with_rules(regions, size, line, declared.rules, !extra.overrides_setting),
            _ => Ok(None),
        });
        match layout {
            Ok(layout) => extra.layout = layout,
            Err(mut faults) => extra.faults.append(&mut faults),
        }
    }

    fn applied_kinds(&self, own_rules: &[ExtraRule], takes_setting: bool) -> RuleKinds {
        let setting = self.setup.options.rules.iter().filter(|_| takes_setting);
        let cages = self.setup.companions.cages.iter().map(|_| RuleKind::Killer);
        own_rules.iter().chain(setting).map(|rule| rule.kind).chain(cages).collect()
    }

    fn refusal(
        &self,
        size: usize,
        declared: &Declared,
        has_map: bool,
        unapplied: Option<RuleKind>,
    ) -> Option<Fault> {
        let fault = match (self.setup.options.size, &declared.unknown_rule) {
            (Some(wanted), _) if wanted != size => PuzzleFault::WrongSize { size, wanted },
            (_, Some(rule)) => PuzzleFault::UnknownRule(rule.clone()),
            _ if declared.is_jigsaw && !has_map => PuzzleFault::NoMap,
            _ if declared.is_in_box_order => return Some(GridFault::BoxOrder.into()),
            _ if unapplied? == RuleKind::Killer => PuzzleFault::NoCages,
            _ => PuzzleFault::NoCellsForRule(unapplied?),
        };
        Some(fault.into())
    }

    /// `None` stands for the standard boxes.
    fn regions(
        &mut self,
        size: usize,
        line: u64,
        declared: &Declared,
        extra: &mut Extra,
    ) -> Result<Option<Arc<Layout>>, Vec<Note>> {
        let own = own_regions(size, line, declared, extra, &mut self.last_boxes)?;
        if let Some(file) = &self.setup.companions.map {
            let warning = || WarningKind::IgnoredField.at(Note::at_line(line, ReadingDoubt::OwnMapIgnored));
            extra.warnings.extend(own.map(|_| warning()));
            return of_size(&file.as_ref().map_err(Vec::clone)?.layout, size, line).map(Some);
        }
        match self.setup.options.boxes {
            _ if own.as_ref().is_some_and(|own| own.kind() == LayoutKind::Map) => Ok(own),
            BoxesSetting::Auto => Ok(own),
            BoxesSetting::None => Ok(Some(Layout::latin(size).into())),
            BoxesSetting::Shape(shape) if shape.area() == size => Ok(Some(Layout::boxes(shape).into())),
            BoxesSetting::Shape(_) => Err(vec![Note::at_line(line, PuzzleFault::BoxesSetting { size })]),
        }
    }

    fn with_rules(
        &mut self,
        regions: Option<Arc<Layout>>,
        size: usize,
        line: u64,
        mut rules: Vec<ExtraRule>,
        takes_setting: bool,
    ) -> Result<Option<Arc<Layout>>, Vec<Note>> {
        let plain = regions.as_deref().unwrap_or(Layout::standard(size));
        let is_same = |last: &&RuledLayout| {
            last.own_rules == rules
                && last.takes_setting == takes_setting
                && last.layout.is_ruled_copy_of(plain)
        };
        if let Some(last) = self.last.as_ref().filter(is_same) {
            return Ok(Some(last.layout.clone()));
        }
        let own_rules = (rules.len() < MAX_COMPARED_RULES).then(|| rules.clone());
        rules.extend(self.setup.options.rules.iter().filter(|_| takes_setting).cloned());
        let refusal = |fault: PuzzleFault| vec![Note::at_line(line, fault)];
        match &self.setup.companions.cages {
            Some(Ok(cages)) if cages.size == size => rules.extend_from_slice(&cages.rules),
            Some(Ok(cages)) => return Err(refusal(PuzzleFault::CagesSize { cages: cages.size, size })),
            Some(Err(faults)) => return Err(faults.clone()),
            None if rules.is_empty() => return Ok(regions),
            None => {}
        }
        let layout = plain.with_rules(Arc::new(RuleSet::new(rules)));
        let layout = Arc::new(layout.map_err(|why| refusal(PuzzleFault::UnfitRule(why)))?);
        self.last =
            own_rules.map(|own_rules| RuledLayout { own_rules, takes_setting, layout: layout.clone() });
        Ok(Some(layout))
    }
}

/// The map or the boxes that a puzzle's own file gives it.
fn own_regions(
    size: usize,
    line: u64,
    declared: &Declared,
    extra: &mut Extra,
    last_boxes: &mut Option<Arc<Layout>>,
) -> Result<Option<Arc<Layout>>, Vec<Note>> {
    if let Some(SharedMap { line, map, .. }) = &declared.map {
        let map = map.as_ref().as_ref().map_err(Vec::clone)?;
        extra.warnings.extend(map.warnings.iter().cloned());
        return of_size(&map.layout, size, *line).map(Some);
    }
    let shape = match (declared.box_height, declared.box_width) {
        _ if declared.has_no_boxes => BoxShape { height: 1, width: size },
        (Some(height), Some(width)) => BoxShape { height, width },
        (Some(height), None) => BoxShape { height, width: size / height },
        (None, Some(width)) => BoxShape { height: size / width, width },
        (None, None) => return Ok(extra.layout.take()),
    };
    let misfit = || vec![Note::at_line(line, PuzzleFault::StatedBoxes { shape, size })];
    (shape.area() == size).then_some(()).ok_or_else(misfit)?;
    last_boxes.take_if(|last| last.kind() != LayoutKind::Boxes(shape));
    Ok(Some(last_boxes.get_or_insert_with(|| Layout::boxes(shape).into()).clone()))
}

fn of_size(map: &Arc<Layout>, size: usize, line: u64) -> Result<Arc<Layout>, Vec<Note>> {
    let misfit = || vec![Note::at_line(line, PuzzleFault::MapSize { map: map.size(), size })];
    (map.size() == size).then(|| map.clone()).ok_or_else(misfit)
}
