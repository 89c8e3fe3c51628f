//! The page's own files, which are built into the program. They hold no secrets, and need no token.

use crate::report::html;

pub struct Asset {
    pub path: &'static str,
    pub content_type: &'static str,
    pub bytes: &'static [u8],
}

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLES: &str = "text/css; charset=utf-8";

macro_rules! asset {
    ($name:literal, $content_type:expr) => {
        Asset {
            path: concat!("/", $name),
            content_type: $content_type,
            bytes: include_bytes!(concat!("assets/", $name)),
        }
    };
}

macro_rules! assets {
    ($($content_type:expr => [$($name:literal),*],)*) => {
        &[
            Asset { path: "/", ..asset!("index.html", "text/html; charset=utf-8") },
            Asset { path: "/report.css", content_type: STYLES, bytes: html::STYLE.as_bytes() },
            $($(asset!($name, $content_type),)*)*
            // It keeps a copy of all the others, so it is told their paths.
            Asset {
                path: "/offline.js",
                content_type: SCRIPT,
                bytes: concat!(
                    "const PATHS = ['/', '/report.css'", $($(", '/", $name, "'",)*)* "];\n",
                    include_str!("assets/offline.js"),
                ).as_bytes(),
            },
        ]
    };
}

pub static ASSETS: &[Asset] = assets! {
    SCRIPT => [
        "api.js", "app.js", "cages.js", "cursor.js", "digits.js", "dom.js", "draft.js",
        "editor.js", "forms.js", "grid.js", "hints.js", "job.js", "list.js", "paste.js",
        "presses.js", "puzzle.js", "regions.js", "report.js", "rules.js", "send.js", "unsent.js"
    ],
    STYLES => ["app.css", "editor.css"],
    "application/manifest+json" => ["manifest.webmanifest"],
    "image/png" => ["icon-192.png", "icon-512.png"],
};

pub fn is_asset(path: &str) -> bool {
    ASSETS.iter().any(|asset| asset.path == path)
}
