//! Rewords the advice that is meant for a shell or a folder, for someone who has only the page.
//!
//! Reports are stored with their advice, and are read in both ways. So this works on the finished report.

/// Each phrase is followed by what the page says in its place. Both are HTML.
const REWORDINGS: [[&str; 2]; 17] = [
    [
        "If it is meant just as it was read, use --accept-unverified.",
        "If it is meant just as it was read, press Edit and solve it there.",
    ],
    ["Try --rules ", "Press Edit, and under Extra rules choose "],
    ["Put them beside the file as NAME.cages.txt.", "Send it together with its cage file."],
    [
        "Put the puzzle beside it with the same stem: NAME.txt for NAME.cages.txt.",
        "Send it together with its puzzle.",
    ],
    [
        "Use <code>--rate</code>, or set <code>rate = true</code>.",
        "Whoever runs the daemon can have collections rated.",
    ],
    ["try --boxes ", "press Edit, and set Boxes to "],
    ["The best reading, to correct and drop in as a text file:", "The best reading:"],
    ["Type it into a text file.", "Type it into the grid."],
    [
        "Put its box map beside it, as NAME.boxmap.txt.",
        "Send it together with its box map, or press Edit and paint its regions.",
    ],
    ["put its map beside the file as NAME.boxmap.txt.", "send it together with its box map."],
    [
        "Put the puzzle beside it with the same stem: NAME.txt for NAME.boxmap.txt.",
        "Send it together with its puzzle.",
    ],
    ["Name the file after its puzzle, as in NAME.boxmap.txt.", "Send it together with its puzzle."],
    ["or the box map if it is a jigsaw.", "or paint its regions if it is a jigsaw."],
    ["Raise RUNTIME, or set it to none.", "Whoever runs the daemon can allow more time."],
    ["Solutions, counted no further than --count:", "Solutions counted:"],
    ["Please fix and rerun.", ""],
    [" more in the JSON report", " more"],
];

pub fn for_the_page(report: String) -> String {
    REWORDINGS.iter().fold(report, |report, [phrase, on_the_page]| report.replace(phrase, on_the_page))
}
