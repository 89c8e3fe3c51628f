//! `POST /api/plan`: under which names, and in which order, the page is to upload the files that were picked.
//!
//! A browser may not see a refusal that comes in the middle of an upload, so the page asks first.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use sudokud_faults::CompanionKind;
use sudokud_read::{Stem, companion_kind};

use super::reply::{self, ApiError};
use super::state::{WebState, blocking};
use super::{inbox_name, name, preview, upload};
use crate::config::Settings;
use crate::store::outbox;

/// Enough for the names of some 100,000 files.
const MAX_REQUEST: usize = 16 << 20;
const LONGEST_ENDING: &str = ".boxmap.xlsx";

#[derive(Deserialize)]
struct PlanRequest {
    /// A new folder, so that no name is taken and no earlier map applies.
    folder: String,
    files: Vec<PickedFile>,
}

#[derive(Deserialize)]
struct PickedFile {
    /// With its folders, if a folder was picked.
    name: String,
    size: u64,
    /// The content of a small file in Base64. It may show that the file is a box map.
    content: Option<String>,
}

#[derive(Debug, Default, Serialize)]
struct UploadPlan {
    uploads: Vec<PlannedUpload>,
    refused: Vec<RefusedFile>,
    /// The job to open, if there will be just one.
    job: Option<String>,
}

#[derive(Debug, Serialize)]
struct PlannedUpload {
    /// Its position in the request.
    index: usize,
    /// As it goes into a URL.
    path: String,
}

#[derive(Debug, Serialize)]
struct RefusedFile {
    index: usize,
    error: String,
}

#[derive(Clone)]
struct PlacedFile {
    index: usize,
    path: PathBuf,
}

impl PlacedFile {
    fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    /// A cage file counts as one.
    fn is_map(&self) -> bool {
        Stem::of_companion(self.name()).is_some()
    }

    /// A puzzle and its maps have the same.
    fn pair(&self) -> (Option<PathBuf>, Stem) {
        let stem = Stem::of_companion(self.name()).unwrap_or_else(|| Stem::of_puzzle(self.name()));
        (self.path.parent().map(Path::to_owned), stem)
    }
}

pub async fn plan(State(web): State<WebState>, body: Body) -> Result<Response, ApiError> {
    let request = serde_json::from_slice(&reply::small_body(body, MAX_REQUEST).await?).map_err(|error| {
        ApiError::new(StatusCode::BAD_REQUEST, format!("This is no list of files: {error}."))
    })?;
    let settings = web.settings().await?;
    blocking(move || Ok(reply::json(StatusCode::OK, &make_plan(&request, &settings)))).await
}

fn make_plan(request: &PlanRequest, settings: &Settings) -> UploadPlan {
    let mut plan = UploadPlan::default();
    let (mut placed, mut taken) = (Vec::new(), HashSet::new());
    for (index, file) in request.files.iter().enumerate() {
        let path = free_path(&request.folder, &file.name, &mut taken);
        // The name is tried as it was too, since its change may hide that it is to be ignored.
        let is_ignored = settings.ignores(&Path::new(&request.folder).join(&file.name));
        let checked = match is_ignored {
            true => {
                Err("It is a hidden or temporary file, or its name is one that the server ignores.".into())
            }
            false => inbox_name::check(&path, settings)
                .and_then(|()| upload::check_size(file.size, settings))
                .map_err(|error| error.message),
        };
        match checked {
            Ok(()) => placed.push(PlacedFile { index, path }),
            Err(error) => plan.refused.push(RefusedFile { index, error }),
        }
    }
    let kind_of = |file: &PlacedFile| {
        let by_content = || {
            let bytes = BASE64_STANDARD.decode(request.files[file.index].content.as_ref()?).ok()?;
            let is_map = || preview::box_map_in(&bytes).is_some() || preview::is_mistyped_map(&bytes);
            if preview::are_cages(&bytes) {
                Some(CompanionKind::Cages)
            } else {
                is_map().then_some(CompanionKind::Map)
            }
        };
        companion_kind(&file.name().to_string_lossy()).or_else(by_content)
    };
    let kinds: Vec<_> = placed.iter().take(4).map(kind_of).collect();
    let is_one_set = kinds.len() == placed.len()
        && kinds.iter().all(|kind| kinds.iter().filter(|it| *it == kind).count() == 1);
    if let Some(puzzle) =
        kinds.iter().position(Option::is_none).filter(|_| is_one_set).map(|at| placed[at].clone())
    {
        placed
            .iter_mut()
            .zip(kinds)
            .for_each(|(file, kind)| kind.into_iter().for_each(|kind| name_after(&puzzle, file, kind)));
    }
    // A map goes just before its puzzle, so that neither is ever checked without the other.
    placed.sort_by_cached_key(|file| (file.pair(), !file.is_map()));
    if let Some((last, maps)) = placed.split_last()
        && maps.iter().all(|map| map.is_map() && map.pair() == last.pair())
    {
        plan.job = Some(name::encode(&last.path));
    }
    let upload = |file: &PlacedFile| PlannedUpload { index: file.index, path: name::encode(&file.path) };
    UploadPlan { uploads: placed.iter().map(upload).collect(), ..plan }
}

/// Files from different places may have one name. All but the first then get a folder of their own.
fn free_path(folder: &str, name: &str, taken: &mut HashSet<String>) -> PathBuf {
    // The room is for the ending of a map that is named after the file.
    let part = |part: &str| outbox::shortened(inbox_name::for_windows(part).as_ref(), LONGEST_ENDING.len());
    let name: PathBuf = name.split('/').filter(|part| !part.is_empty()).map(part).collect();
    let mut path = Path::new(folder).join(&name);
    for copy in 2.. {
        if taken.insert(path.to_string_lossy().to_lowercase()) {
            break;
        }
        path = Path::new(folder).join(format!("copy {copy}")).join(&name);
    }
    path
}

fn name_after(puzzle: &PlacedFile, map: &mut PlacedFile, kind: CompanionKind) {
    if !(map.is_map() && map.pair() == puzzle.pair()) {
        let mut name = Stem::of_puzzle(puzzle.name()).to_name();
        let workbook = ["xlsx", "xls", "ods"]
            .into_iter()
            .find(|it| map.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)));
        name.push(format!(".{}.{}", kind.word(), workbook.unwrap_or("txt")));
        map.path = puzzle.path.with_file_name(name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAP: &str = include_str!("../../inbox/jigsaw.boxmap.txt");
    const PUZZLE: &str = include_str!("../../inbox/jigsaw.txt");

    /// The paths in their order, then the job, and then the indexes of the files that are refused.
    fn planned(files: &[(&str, &str)]) -> String {
        let file = |&(name, text): &(&str, &str)| PickedFile {
            name: name.into(),
            size: 9,
            content: Some(BASE64_STANDARD.encode(text)),
        };
        let request = PlanRequest { folder: "f".into(), files: files.iter().map(file).collect() };
        let plan = make_plan(&request, &Settings::default());
        let paths: Vec<_> = plan.uploads.iter().map(|upload| &upload.path[2..]).collect();
        let refused: Vec<_> = plan.refused.iter().map(|file| file.index).collect();
        format!("{} > {} {refused:?}", paths.join(" "), plan.job.unwrap_or_default())
    }

    #[test]
    fn one_puzzle_and_one_map_are_a_pair_whatever_their_names() {
        let digits: String =
            MAP.bytes().map(|it| char::from(if it == b'\n' { it } else { it - 16 })).collect();
        for map in
            [("regions.boxmap.txt", "damaged"), ("regions.txt", MAP), ("p.csv", &digits), ("x/p_boxmap", MAP)]
        {
            assert_eq!(
                planned(&[("P.txt", PUZZLE), (".DS_Store", ""), map]),
                "p.boxmap.txt P.txt > f/P.txt [1]"
            );
        }
        assert_eq!(planned(&[("p_boxmap", MAP), ("p", PUZZLE)]), "p_boxmap p > f/p []");
    }

    #[test]
    fn a_map_with_a_typo_is_still_the_map() {
        for typo in ["B", "Z", "?", "", "AA"] {
            let map = MAP.replacen('A', typo, 1);
            assert_eq!(planned(&[("p", PUZZLE), ("shapes.txt", &map)]), "p.boxmap.txt p > f/p []", "{typo}");
        }
        assert_eq!(planned(&[("a", PUZZLE), ("b", &PUZZLE.replace('-', "0"))]), "a b >  []");
    }

    #[test]
    fn a_finished_grid_or_a_jigsaw_with_its_map_is_no_map() {
        for other in ["1234\n3412\n2143\n4321\n", &format!("{PUZZLE}\n{MAP}")] {
            assert_eq!(planned(&[("a", PUZZLE), ("b", other)]), "a b >  []");
        }
    }

    #[test]
    fn every_file_gets_a_name_of_its_own_and_follows_its_map() {
        let files =
            ["b", "a:.txt", "A?.txt", "b.boxmap", "../c", "x.txt:Zone.Identifier"].map(|name| (name, ""));
        assert_eq!(planned(&files), "a_.txt b.boxmap b copy%202/A_.txt >  [4, 5]");
    }
}
