//! The rules for the shape of the code that `docs/development.md` states.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const CRATES: [&str; 6] = [
    "src",
    "crates/faults/src",
    "crates/core/src",
    "crates/read/src",
    "crates/unpack/src",
    "crates/photo/src",
];

/// A module's path within its crate. It is empty for the crate's root.
type ModulePath = Vec<String>;
/// For each module, those that it uses.
type Imports = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

/// The text of each file of a crate, without its tests.
fn modules(folder: &str) -> BTreeMap<ModulePath, String> {
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)) {
        let entry = entry.unwrap();
        let Some(name) = entry.relative_path().to_str().unwrap().strip_suffix(".rs") else { continue };
        let path: ModulePath =
            name.split('/').filter(|part| !["mod", "lib"].contains(part)).map(Into::into).collect();
        if !path.iter().any(|part| part == "tests") {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            modules.insert(path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().into());
        }
    }
    assert!(!modules.is_empty(), "{folder}");
    modules
}

/// Every path with `::` in some code. `a::{b, c}` gives `a::b` and `a::c`.
fn paths_in(text: &str) -> Vec<String> {
    let code: String = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(|line| [line, " "])
        .collect();
    let (mut paths, mut prefixes, mut path) = (Vec::new(), vec![String::new()], String::new());
    for symbol in code.chars() {
        if symbol.is_alphanumeric() || matches!(symbol, '_' | ':') {
            path.push(symbol);
            continue;
        }
        let whole = format!("{}{}", prefixes.last().unwrap(), std::mem::take(&mut path));
        match symbol {
            '{' if whole.ends_with("::") => prefixes.push(whole),
            _ => {
                paths.extend((whole.contains("::") && !whole.ends_with(':')).then_some(whole));
                prefixes.truncate(if symbol == '}' { prefixes.len().max(2) - 1 } else { prefixes.len() });
            }
        }
    }
    paths
}

/// The file that a path leads into, as seen from the module `from`.
fn resolve(path: &str, from: &ModulePath, modules: &BTreeMap<ModulePath, String>) -> ModulePath {
    let mut at = from.clone();
    for part in path.split("::") {
        match part {
            "crate" => at.clear(),
            "self" => {}
            "super" => drop(at.pop()),
            _ if modules.contains_key(&[&at[..], &[part.into()]].concat()) => at.push(part.into()),
            _ => break,
        }
    }
    at
}

fn imports(modules: &BTreeMap<ModulePath, String>) -> Imports {
    let used_by = |module: &ModulePath, text: &str| {
        paths_in(text)
            .iter()
            .map(|path| resolve(path, module, modules))
            .filter(|used| used != module)
            .collect()
    };
    modules.iter().map(|(module, text)| (module.clone(), used_by(module, text))).collect()
}

/// The same imports between whole folders, `depth` levels below the crate's root.
fn between_folders(imports: &Imports, depth: usize) -> Imports {
    let folder = |module: &ModulePath| module.iter().take(depth).cloned().collect::<ModulePath>();
    let mut folders = Imports::new();
    for (module, used) in imports {
        folders
            .entry(folder(module))
            .or_default()
            .extend(used.iter().map(folder).filter(|used| *used != folder(module)));
    }
    folders
}

/// What is left after removing, again and again, every module that imports nothing or that nothing imports.
fn in_circles(mut imports: Imports) -> Vec<String> {
    loop {
        let before = imports.clone();
        imports.retain(|module, used| {
            used.iter().any(|other| before.contains_key(other))
                && before.values().any(|used| used.contains(module))
        });
        if imports.len() == before.len() {
            return imports.keys().map(|module| module.join("::")).collect();
        }
    }
}

#[test]
fn a_circle_is_found() {
    let module = |path: &str, text: &str| (path.split('/').map(Into::into).collect(), text.into());
    let modules = BTreeMap::from([
        module("a", "pub use self::one::One;"),
        module("a/one", "use crate::{b::Two, c};"),
        module("b", "fn f() { super::a::One::new(); }"),
        module("c", "// use crate::a;"),
    ]);
    assert_eq!(in_circles(imports(&modules)), ["a", "a::one", "b"]);
    assert_eq!(in_circles(between_folders(&imports(&modules), 1)), ["a", "b"]);
}

#[test]
fn no_files_or_folders_import_each_other() {
    for folder in CRATES {
        let imports = imports(&modules(folder));
        for depth in 1..=3 {
            assert_eq!(in_circles(between_folders(&imports, depth)), [""; 0], "{folder}, {depth} deep");
        }
    }
}

#[test]
fn no_two_types_share_a_name() {
    let mut places: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for folder in CRATES {
        for (module, text) in modules(folder) {
            for line in text.lines().filter(|line| !line.starts_with([' ', '/'])) {
                let mut words = line.split([' ', '<', '(', ':', ';']);
                if words.any(|word| ["struct", "enum", "trait", "type"].contains(&word)) {
                    places
                        .entry(words.next().unwrap().into())
                        .or_default()
                        .push(format!("{folder}/{}", module.join("/")));
                }
            }
        }
    }
    assert!(places.len() > 200);
    places.retain(|_, places| places.len() > 1);
    assert_eq!(places, BTreeMap::new());
}

#[test]
fn each_file_opens_by_saying_what_it_is_for() {
    for folder in CRATES {
        for (module, text) in modules(folder) {
            assert!(text.starts_with("//! "), "{folder}/{}", module.join("/"));
        }
    }
}

#[test]
fn only_the_store_can_destroy_a_file() {
    let calls = [
        "fs::rename",
        "renameat",
        "remove_file",
        "remove_dir",
        "unlinkat",
        ".set_len(",
        " File::create",
        "(File::create",
        "fs::File::create",
        "fs::write",
        "fs::copy",
        ".truncate(true)",
        ".persist(",
        "TRUNC",
    ];
    let mut places = BTreeSet::new();
    for folder in CRATES {
        for (module, text) in modules(folder) {
            if calls.iter().any(|call| text.contains(call)) {
                places.insert(format!("{folder}/{}", module.first().map_or("", String::as_str)));
            }
        }
    }
    assert_eq!(places, ["src/store".into()].into());
}
