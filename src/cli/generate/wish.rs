//! Turns the arguments and the settings into a generator, or into the reason why there can be no such puzzles.

use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use sudokud_core::grid::{BoxShape, PuzzleRef, SAMURAI_SIZE};
use sudokud_core::{GenerateError, Generator, Puzzle, RuleKind, Solver};
use sudokud_faults::Audience;
use sudokud_read::BoxesSetting;

use crate::cli::args::GenerateArgs;
use crate::cli::export;
use crate::config::{FlagValue, Settings, Sources};
use crate::export::{LEAST_SIZE, WantedSymmetry};
use crate::generate::{Generation, GenerationCounts};
use crate::input::{self, InputFile};
use crate::pipeline::{Catalogue, DuplicateMode, Goal};
use crate::spell::{counted, grouped};

/// Whether any grid obeys the rules is nearly always known at once. If not, the search for puzzles is left to find out.
const TIME_TO_REFUSE: Duration = Duration::from_secs(1);

impl GenerateArgs {
    /// `--boxes` names a map unless it is a value of the setting.
    pub fn map(&self) -> Option<&Path> {
        let is_setting = |text: &str| {
            ["auto", "none"].iter().any(|it| it.eq_ignore_ascii_case(text))
                || BoxShape::from_name(text).is_some()
        };
        self.boxes_or_map.as_deref().filter(|value| !value.to_str().is_some_and(is_setting))
    }

    pub fn map_file(&self) -> Option<InputFile> {
        self.map().map(input::named_file)
    }
}

pub fn load_settings(args: &GenerateArgs, mut sources: Sources) -> Result<Settings> {
    let boxes = args.boxes_or_map.as_ref().filter(|_| args.map().is_none());
    sources.flags.extend(boxes.map(|value| FlagValue { key: "boxes", value: value.into() }));
    Ok(sources.load()?)
}

/// An empty grid with the regions of `map` or else the settings' boxes, and with the settings' rules.
pub fn blank_puzzle(settings: &Settings, size: Option<usize>, map: Option<InputFile>) -> Result<Puzzle> {
    let is_samurai = settings.rules.iter().any(|rule| rule.kind == RuleKind::Samurai);
    let plain = match (map, settings.boxes) {
        (Some(map), _) => jigsaw(map, settings)?,
        (None, BoxesSetting::Shape(shape)) if !is_samurai => {
            Puzzle::empty(size.unwrap_or(shape.area()))?.with_boxes(shape.height, shape.width)?
        }
        (None, BoxesSetting::None) => Puzzle::empty(size.unwrap_or(9))?.without_boxes(),
        _ if is_samurai && matches!(size, None | Some(9)) => Puzzle::empty(SAMURAI_SIZE)?,
        _ => Puzzle::empty(size.unwrap_or(9))?,
    };
    if let Some(size) = size.filter(|&size| size != plain.size() && !is_samurai) {
        bail!("the box map is for {0}x{0} puzzles, and not for {size}x{size} ones", plain.size());
    }
    Ok(plain.with_rules(settings.rules.clone())?)
}

fn jigsaw(map: InputFile, settings: &Settings) -> Result<Puzzle> {
    let name = map.name;
    let read = |bytes: Box<dyn Read + Send>| {
        sudokud_read::read_map(bytes, settings.options(Goal::Check).read.limits)
    };
    let map = map.source.open().and_then(|opened| read(opened.bytes));
    let map = map
        .with_context(|| format!("--boxes takes auto, none, HxW or a box map, and {name} cannot be read"))?;
    let map = map.map_err(|notes| {
        let lines = notes
            .iter()
            .map(|it| format!("{name}:{}: {}", it.line, it.fault.message().words(Audience::Shell)));
        anyhow!(lines.collect::<Vec<_>>().join("\n"))
    })?;
    Ok(PuzzleRef { givens: &vec![0; map.layout.size().pow(2)], layout: &map.layout }.into())
}

/// A run that is ready to start, and what it takes to repeat it.
pub struct GenerationPlan {
    pub generation: Generation,
    pub seed: u64,
}

/// `load_catalogue` is called only once the wish is known to make sense.
pub fn plan(
    args: &GenerateArgs,
    settings: &Settings,
    blank: &Puzzle,
    load_catalogue: impl FnOnce() -> Result<Option<Arc<Catalogue>>>,
) -> Result<GenerationPlan> {
    if blank.size() < LEAST_SIZE {
        bail!("puzzles under {LEAST_SIZE}x{LEAST_SIZE} are not made; choose a larger --size");
    }
    let filter = export::filter(&args.filters, settings)?;
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
    let mut generator = Generator::new(blank.clone(), seed);
    generator = match filter.symmetry {
        None | Some(WantedSymmetry::None) => generator,
        Some(WantedSymmetry::Any) => generator.with_any_symmetry(),
        Some(WantedSymmetry::Including(symmetry)) => generator.with_symmetry(symmetry),
    };
    if let Some(clues) = &filter.clues {
        let clues = clues.start().ceil() as usize..=*clues.end() as usize;
        generator =
            if args.spare_clues { generator.with_spare_clues(clues) } else { generator.with_clues(clues) };
    }
    if filter.needs_ratings() {
        generator = generator.with_difficulty(|difficulty| {
            let is_in_band =
                settings.bands.of(difficulty).is_some_and(|band| filter.bands.contains(&band.name));
            filter.rating.as_ref().is_none_or(|range| range.contains(&difficulty.value()))
                && (filter.bands.is_empty() || is_in_band)
        });
    }
    match generator.check(&Solver::new().with_deadline(Instant::now() + TIME_TO_REFUSE)) {
        Ok(()) | Err(GenerateError::TimedOut { .. }) => {}
        Err(error) => bail!("{error}; {}", way_out(&error)),
    }
    let generation = Generation {
        generator,
        count: args.puzzles,
        symmetry: filter.symmetry,
        duplicates: settings.duplicates.unwrap_or(DuplicateMode::Exact),
        catalogue: load_catalogue()?,
        workers: settings.workers,
        time_for_each: settings.runtime.limit,
        time_for_all: settings.runtime.limit.filter(|_| settings.runtime.covers_files),
    };
    Ok(GenerationPlan { generation, seed })
}

fn way_out(error: &GenerateError) -> &'static str {
    match error {
        GenerateError::TooFewClues { .. } => "raise --clues",
        GenerateError::TooManyClues { .. } => "lower --clues, or add --spare-clues",
        GenerateError::ClueCount => "change --clues",
        GenerateError::Unrated => "leave out --band and --rating",
        GenerateError::Difficulty => "widen --rating or --band",
        _ => "change --boxes, --size or --rules",
    }
}

/// Why the time ran out, and what may help.
pub fn shortfall(args: &GenerateArgs, counts: GenerationCounts) -> String {
    let GenerationCounts { kept, attempts, repeats } = counts;
    let dropped = attempts - kept - repeats;
    let advice = if repeats > kept {
        format!(
            "{} of them were repeats, so there may be no more such puzzles. Ask for fewer.",
            grouped(repeats)
        )
    } else if dropped > kept && !args.spare_clues {
        format!(
            "{} of them missed the filters. Widen those, or raise RUNTIME. Easy puzzles, and those with many clues, come sooner with --clues and --spare-clues.",
            grouped(dropped)
        )
    } else if dropped > kept {
        format!("{} of them missed the filters. Widen those, or raise RUNTIME.", grouped(dropped))
    } else {
        "Raise RUNTIME. On a large grid, --spare-clues with a high --clues is much quicker.".into()
    };
    format!("The time ran out after {}. {advice}", counted(attempts, "attempt"))
}
