//! The API and its guards, against a daemon on loopback.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::*;

struct Web {
    daemon: Daemon,
    address: String,
}

struct Response {
    status: u16,
    head: String,
    body: String,
}

impl Web {
    fn new(settings: &str) -> Self {
        Self::of(Daemon::new(&format!("listen = \"127.0.0.1:0\"\n{settings}")))
    }

    fn of(daemon: Daemon) -> Self {
        let address = daemon.log().split_once("address=").unwrap().1.lines().next().unwrap().into();
        Self { daemon, address }
    }

    fn open(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    /// Each of the `headers` must end with CRLF.
    fn send(&self, line: &str, headers: &str, body: &str) -> Response {
        let host =
            if headers.contains("Host:") { String::new() } else { format!("Host: {}\r\n", self.address) };
        response(
            self.open(&format!(
                "{line} HTTP/1.1\r\n{host}{headers}Content-Length: {}\r\n\r\n{body}",
                body.len()
            )),
        )
    }

    fn get(&self, path: &str) -> Response {
        self.send(&format!("GET {path}"), "", "")
    }

    fn put(&self, name: &str, body: &str) -> u16 {
        self.send(&format!("PUT /api/inbox/{name}"), "", body).status
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path).body).unwrap()
    }
}

fn response(mut stream: TcpStream) -> Response {
    let mut bytes = Vec::new();
    // A refusal may come before the body is read, and end in a reset.
    let _ = stream.read_to_end(&mut bytes);
    let text = String::from_utf8_lossy(&bytes);
    let (head, body) = text.split_once("\r\n\r\n").unwrap_or_default();
    Response {
        status: head.get(9..12).map_or(0, |status| status.parse().unwrap()),
        head: head.into(),
        body: body.into(),
    }
}

#[test]
fn an_upload_becomes_a_file_and_its_report_comes_from_the_outbox() {
    let web = Web::new("");
    assert_eq!(
        [web.put("sub/a%20b.txt", CLASSIC), web.put("bad", BROKEN), web.put("long", &endless()[..62_600])],
        [201; 3]
    );
    assert_eq!(web.daemon.read("inbox/sub/a b.txt"), CLASSIC);
    assert!(["queued", "running"].contains(&web.json("/api/jobs/long")["state"].as_str().unwrap()));
    let report = web.daemon.solved("sub/a b.txt");
    web.daemon.until("the report", || web.json("/api/jobs/sub/a%20b.txt") == report);
    web.daemon.remove("inbox/long");
    web.daemon.idle_with(2);
    web.daemon.remove("inbox/sub/a b.txt");
    assert_eq!(
        (
            &web.json("/api/jobs?limit=1&offset=1")["total"],
            &web.json("/api/jobs?state=error")["jobs"][0]["name"]
        ),
        (&2.into(), &"bad".into())
    );
    assert!(web.get("/api/view/sub/a%20b.txt").body.contains("The solution"));
    assert_eq!(web.get("/api/outbox/bad.error.txt").body, web.daemon.read("outbox/bad.error.txt"));
    assert_eq!(
        [web.get("/healthz").status, web.get("/api/jobs/none").status, web.get("/api/jobs?limit=0").status],
        [200, 404, 400]
    );
    let metrics = web.get("/metrics").body;
    assert!(
        metrics.contains("sudokud_jobs_total{status=\"error\"} 1\n")
            && metrics.lines().all(|line| line.starts_with(['#', 's'])),
        "{metrics}"
    );
}

#[test]
fn an_outbox_of_release_0_1_1_is_listed_and_shown() {
    let mut daemon = Daemon::prepare("listen = \"127.0.0.1:0\"");
    crate::compatibility::copy_stored_files(&daemon);
    // With no inputs, nothing is solved again, and the stored reports are all that there is.
    daemon.shell("rm -r inbox/*");
    daemon.start();
    let web = Web::of(daemon);
    assert_eq!(web.json("/api/jobs")["total"], 8);
    assert_eq!(web.json("/api/jobs?state=error")["total"], 5);
    for (name, words) in [
        ("classic.txt", "The solution"),
        ("broken.txt", "Row 4 (3--3) contains duplicate values."),
        ("a%20typo.txt", "<mark>?</mark>"),
        ("team/jigsaw.txt", "box map team/jigsaw.boxmap.txt"),
        ("team/week.csv", "Clue counts"),
        ("screen.png", "data:image/jpeg;base64,"),
    ] {
        assert!(web.get(&format!("/api/view/{name}")).body.contains(words), "{name}");
    }
}

#[test]
fn an_open_address_or_host_needs_a_token_to_start() {
    for line in
        ["watch --listen 0.0.0.0:0", "SUDOKUD_ALLOWED_HOSTS=sudoku.example watch --listen 127.0.0.1:0"]
    {
        let output = Scratch::new().run(line);
        assert!(output.code == 2 && output.stderr.contains("needs a token"), "{}", output.stderr);
    }
}

#[test]
fn the_token_is_asked_for() {
    let web = Web::new("token = \"öffne sesame\"\nallowed_hosts = [\"Sudoku.example\"]");
    let status = |headers: &str| web.send("GET /api/jobs", headers, "").status;
    let tries = [
        "",
        "Authorization: Bearer öffne sesam\r\n",
        "Cookie: sudokud_token=\r\n",
        "Authorization: Bearer öffne sesame\r\nHost: sudoku.example\r\n",
    ];
    assert_eq!(tries.map(status), [401, 401, 401, 200]);
    assert_eq!(
        [web.put("a", CLASSIC), web.get("/metrics").status, web.get("/").status, web.get("/healthz").status],
        [401, 401, 200, 200]
    );
    let head = web.send("POST /api/login", tries[3], "").head;
    let cookie = head.split_once("set-cookie: ").unwrap().1.split_once(';').unwrap().0;
    assert!(
        status(&format!("Cookie: a=b; {cookie}\r\n")) == 200 && head.contains("HttpOnly; SameSite=Strict")
    );
}

#[test]
fn other_origins_and_hosts_are_refused() {
    let web = Web::new("");
    for headers in [
        "Host: other.example\r\n",
        "Host: localhost.other.example\r\n",
        "Origin: http://other.example\r\n",
        "Origin: null\r\n",
        "Origin: http://127.0.0.1:1\r\n",
        "Sec-Fetch-Site: cross-site\r\n",
    ] {
        assert_eq!(
            [
                web.send("PUT /api/inbox/a", headers, CLASSIC).status,
                web.send("GET /api/jobs", headers, "").status
            ],
            [403; 2],
            "{headers}"
        );
    }
    assert_eq!(
        web.send("PUT /api/inbox/a", &format!("Origin: http://{}\r\n", web.address), CLASSIC).status,
        201
    );
}

#[test]
fn names_stay_in_their_folder_and_stay_text() {
    let web = Web::new("");
    web.daemon.write("private/a.error.txt", "secret");
    web.daemon.shell("ln -s ../private inbox/link; ln -s ../private outbox/link; ln -s ../private/a.error.txt outbox/b.error.txt");
    for name in ["../a", "%2e%2e/a", "a/..%2f..%2fa", "/a", "", "a%00", ".hidden", "a.tmp", "a%0a", "link/a"]
    {
        assert!([400, 409].contains(&web.put(name, CLASSIC)), "{name}");
    }
    for name in ["../private/a.error.txt", "link/a.error.txt", "b.error.txt", ".sudokud/status.json"] {
        assert!([400, 404].contains(&web.get(&format!("/api/outbox/{name}")).status), "{name}");
    }
    assert_eq!((web.daemon.list("inbox").len(), web.daemon.list("private").len()), (1, 1));
    assert_eq!(web.put("%3Cb%3E%22", "<i>12\n21"), 201);
    web.daemon.expect("<b>\"", "/status", "error");
    let view = web.get("/api/view/%3Cb%3E%22");
    assert!(
        view.body.contains("&lt;b&gt;&quot;")
            && !view.body.contains("<i>")
            && view.head.contains("default-src 'none'; script-src 'self'")
    );
}

#[test]
fn no_upload_replaces_a_file_or_leaves_a_trace() {
    let web = Web::new("max_upload_size = 200\nclient_timeout = 1");
    assert_eq!(
        [
            web.put("a", CLASSIC),
            web.put("a", BROKEN),
            web.put("a/b", BROKEN),
            web.put("big", &"1".repeat(201))
        ],
        [201, 409, 409, 413]
    );
    let start =
        |framing: &str| web.open(&format!("PUT /api/inbox/new/b HTTP/1.1\r\nHost: localhost\r\n{framing}"));
    let stalled = start("Content-Length: 90\r\n\r\n123");
    drop(start("Content-Length: 90\r\n\r\n123"));
    assert_eq!(
        response(start(&format!("Transfer-Encoding: chunked\r\n\r\nff\r\n{}\r\n", "1".repeat(255)))).status,
        413
    );
    assert_eq!([response(stalled).status, response(start("Slow: hea")).status / 500], [408, 0]);
    web.daemon.until("no trace", || web.daemon.list("inbox") == ["a"]);
    assert!(web.daemon.read("inbox/a") == CLASSIC && !web.daemon.has("inbox/new"));
}

#[test]
fn clients_past_the_limit_wait_their_turn() {
    let web = Web::new("client_timeout = 600");
    let mut idle: Vec<_> = (0..256).map(|_| web.open("")).collect();
    let mut late = web.open("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    late.set_read_timeout(Some(Duration::from_millis(500))).unwrap();
    assert!(late.read(&mut [0]).is_err());
    late.set_read_timeout(None).unwrap();
    idle.pop();
    assert_eq!(response(late).status, 200);
}

#[test]
fn two_hundred_uploads_at_once_lose_no_file() {
    let web = Web::new("");
    let (lines, together) = (unique_lines(200, 1), std::sync::Barrier::new(200));
    std::thread::scope(|scope| {
        for (index, line) in lines.iter().enumerate() {
            let (web, together) = (&web, &together);
            scope.spawn(move || {
                together.wait();
                assert_eq!(web.put(&format!("{}/{index}", index % 3), line), 201);
            });
        }
    });
    for (index, line) in lines.iter().enumerate() {
        web.daemon.expect(&format!("{}/{index}", index % 3), "/puzzle/givens", line.as_str());
    }
}

#[test]
#[cfg(feature = "photo")]
#[ignore = "needs Chromium, Node.js, and playwright-core on NODE_PATH"]
fn the_page_works_in_a_browser() {
    let web = Web::new("token = \"öffne sesame\"");
    let misprint = format!("6{}", &one_line(CLASSIC)[1..]);
    web.daemon.write("photo.png", crate::photo::scan(&misprint, sudokud_core::grid::Layout::standard(9)));
    let mut rng = sudokud_core::sample::Rng::new(2);
    let faulty: String = (0..5)
        .map(|_| {
            sudokud_core::grid::to_line(&sudokud_core::sample::Sample::standard(9, &mut rng).givens) + "\n"
        })
        .collect();
    web.daemon.write(
        "inbox/weekend.txt",
        collection(40, 1) + &faulty + &misprint + "\n" + &misprint[1..] + "\n" + &collection(2, 1),
    );
    let root = env!("CARGO_MANIFEST_DIR");
    let status = Command::new("node")
        .arg(format!("{root}/tests/browser.cjs"))
        .arg(&web.address)
        .arg(web.daemon.path(""))
        .arg(env!("CARGO_TARGET_TMPDIR"))
        .status();
    assert!(status.unwrap().success());
}
