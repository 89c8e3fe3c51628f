//! Reads a chunk that is a picture, and puts what was seen into words.

use super::feed::FileContext;
use super::judge::Judge;
use super::outcome::Photo;
use super::{Problem, ProblemKind, Sight};
use crate::grid::{self, cell_name};
use crate::photo::{self, Doubt, Refusal, net::Net};
use crate::read::{Batch, Note};
use crate::solve::Budget;

pub fn look(batch: &mut Batch, judge: &Judge, file: &FileContext, budget: Budget) -> Option<Sight> {
    let bytes = batch.take_image()?;
    let map = file.map.iter().flatten().map(|map| &map.layout).find(|layout| layout.size() == 9);
    let reading = budget.start().ok_or(Refusal::OutOfTime).and_then(|timer| {
        let image = photo::decode::decode(&bytes, judge.options.read.limits.photo_megapixels)?;
        photo::read(&image, Net::built_in(), map, budget, &timer)
    });
    let mut sight = Sight::default();
    let reading = match reading {
        Ok(reading) => reading,
        Err(refusal) => {
            sight.is_out_of_time = refusal == Refusal::OutOfTime;
            batch.push_missing(vec![Note::at_line(1, refusal.to_string())]);
            return Some(sight);
        }
    };
    let cells: Vec<_> = reading.doubts.iter().map(|doubt| doubt.cell).collect();
    let warning = |message| Problem::new(&file.name, Some(1), ProblemKind::PleaseCheck, message);
    if let Some(objection) = &reading.objection {
        let message = format!(
            "{objection} The best reading, to correct and drop in as a text file: {}",
            grid::to_line(&reading.givens)
        );
        batch.push_missing(vec![Note::at_line(1, message)]);
    } else {
        batch.push_seen(&reading.givens);
    }
    if !cells.is_empty() {
        let spell = |digit: u8| if digit == 0 { "empty".into() } else { digit.to_string() };
        let name = |&Doubt { cell, repaired_from }: &Doubt| match repaired_from {
            Some(first) => format!(
                "{} (repaired from {} to {})",
                cell_name(cell, 9),
                spell(first),
                spell(reading.givens[cell])
            ),
            None => format!("{} (read as {})", cell_name(cell, 9), spell(reading.givens[cell])),
        };
        let names: Vec<_> = reading.doubts.iter().map(name).collect();
        sight.warnings.push(Problem {
            cells,
            ..warning(format!("Please check these cells against the picture: {}.", names.join(", ")))
        });
    }
    if reading.has_rival {
        sight.warnings.push(warning(
            "The picture has more than one grid, and only the largest was read. Crop it to choose.".into(),
        ));
    }
    sight.photo = Some(Photo { jpeg: photo::decode::to_jpeg(&reading.picture), reading: reading.givens });
    Some(sight)
}
