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
    crate::compatibility::copy_stored_files(&daemon, "0.1.1");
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
    let output =
        Scratch::with(&[("s.toml", "token = \"a\\tb\"")]).run("watch --config s.toml --listen 127.0.0.1:0");
    assert!(output.code == 2 && output.stderr.contains("no client could send"), "{}", output.stderr);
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
    assert_eq!(status("Cookie: sudokud_token=%C3%B6ffne%20sesame\r\n"), 401);
    let head = web.send("POST /api/login", "Authorization: Bearer öffne sesame\r\n", "").head;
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
    // These are what the documented proxy passes on.
    for headers in [
        "Host: localhost:443\r\nOrigin: https://localhost\r\n",
        "Host: localhost:443\r\nOrigin: https://localhost:8443\r\nSec-Fetch-Site: same-origin\r\n",
    ] {
        assert_eq!(web.send("GET /api/jobs", headers, "").status, 200, "{headers}");
    }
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
    web.daemon.drop_in("<b>\"", "<i>12\n21");
    web.daemon.expect("<b>\"", "/status", "error");
    web.daemon.idle_with(1);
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
    let mut idle: Vec<_> = (0..512).map(|_| web.open("")).collect();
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
fn a_report_is_served_only_for_the_present_content() {
    // With such long delays, the daemon knows of a change long before it acts on it.
    let web = Web::new("settle = 0.3\ngrace = 0");
    let long = "é".repeat(127);
    for (round, name) in ["a", "a", "a", "a", &long, &long].into_iter().enumerate() {
        let (url, is_sound) = (name.replace('é', "%C3%A9"), round % 2 == 0);
        let content = if is_sound { CLASSIC } else { BROKEN };
        let old_downloads = web.json(&format!("/api/downloads/{url}"));
        let _ = fs::remove_file(web.daemon.path(format!("inbox/{name}")));
        match round {
            2 | 3 => web.daemon.write(format!("inbox/{name}"), content),
            _ => assert_eq!(web.put(&url, content), 201),
        }
        let status = if is_sound { "ok" } else { "error" };
        web.daemon.until("the new report", || {
            if let Some(stored) = old_downloads[0]["url"].as_str().map(|url| web.get(url)) {
                assert!(stored.status == 409 || stored.body.contains(&format!("\"status\": \"{status}\"")));
            }
            let view = web.get(&format!("/api/view/{url}"));
            assert!(view.status == 409 || view.body.contains("Givens clash") != is_sound, "{round}");
            let job = web.json(&format!("/api/jobs/{url}"));
            assert!(job["status"] == status || job["state"].is_string(), "{round}: {job}");
            job["status"] == status
        });
    }
    // A map changes the job too.
    assert_eq!([web.put("j", JIGSAW), web.put("j.boxmap", JIGSAW_MAP)], [201; 2]);
    web.daemon.until("the jigsaw's report", || {
        let job = web.json("/api/jobs/j");
        assert!(job["box_map"] == "j.boxmap" || job["state"].is_string(), "{job}");
        job["status"] == "ok"
    });
    web.daemon.until("each job once", || web.json("/api/jobs")["total"] == 3);
    assert_eq!(web.json("/api/jobs?q=%C3%89%C3%89")["jobs"][0]["name"], long);
}

#[test]
fn an_upload_that_cannot_be_stored_whole_is_refused_before_its_body() {
    let web = Web::new("");
    assert_eq!(web.send("PUT /api/inbox/a", "Content-Range: bytes 0-89/200\r\n", CLASSIC).status, 400);
    assert_eq!(web.put("f/a", CLASSIC), 201);
    for (name, status) in [
        ("f/a", 409),
        ("f", 409),
        ("f/a/b", 409),
        ("nul.txt", 400),
        ("a%3A", 400),
        ("d./a", 400),
        ("%E9", 400),
    ] {
        let head = "Host: localhost\r\nExpect: 100-continue\r\nContent-Length: 90\r\n\r\n";
        assert_eq!(
            response(web.open(&format!("PUT /api/inbox/{name} HTTP/1.1\r\n{head}"))).status,
            status,
            "{name}"
        );
    }
    assert_eq!(web.daemon.list("inbox"), ["f/a"]);
}

#[test]
fn a_wrong_method_is_told_the_right_ones() {
    let web = Web::new("");
    for (line, allowed) in
        [("GET /api/inbox/a", "PUT"), ("DELETE /api/jobs/a", "GET,HEAD"), ("POST /", "GET,HEAD")]
    {
        let answer = web.send(line, "", "");
        assert!(
            answer.status == 405 && answer.head.contains(&format!("allow: {allowed}")),
            "{}",
            answer.head
        );
    }
    assert_eq!(web.get("/api/none").status, 404);
}

#[test]
fn a_pasted_text_is_shown_only_if_the_grid_can_hold_all_of_it() {
    let web = Web::new("");
    let preview =
        |text: &str| serde_json::from_str::<Value>(&web.send("POST /api/preview", "", text).body).unwrap();
    let jigsaw = preview(&format!("{JIGSAW}\n{JIGSAW_MAP}"));
    assert!(jigsaw["givens"] == one_line(JIGSAW) && jigsaw["regions"] == one_line(JIGSAW_MAP), "{jigsaw}");
    for text in [&collection(2, 1), "", "hello", &format!("# Variant: fog\n{CLASSIC}")] {
        assert!(preview(text)["error"].is_string(), "{text}");
    }
}

#[test]
fn the_advice_of_a_view_needs_no_shell_and_no_folder() {
    let web = Web::new("collection_runtime = 0.2");
    let inputs = [
        ("latin", "1234\n2341\n3412\n412-"),
        ("lone.boxmap", JIGSAW_MAP),
        ("map", JIGSAW_MAP),
        ("declared", &format!("# Variant: jigsaw\n{JIGSAW}")),
        ("slow", &endless()),
    ];
    let is_for_a_shell = |text: &str| ["--boxes", "NAME.", "RUNTIME"].iter().any(|word| text.contains(word));
    for (name, text) in inputs {
        web.put(name, text);
        web.daemon.until("the report", || web.get(&format!("/api/jobs/{name}")).status == 200);
        assert!(is_for_a_shell(&web.get(&format!("/api/jobs/{name}")).body), "{name}");
        assert!(!is_for_a_shell(&web.get(&format!("/api/view/{name}")).body), "{name}");
    }
}

#[test]
fn a_view_keeps_the_words_of_the_user_s_own_text() {
    let web = Web::new("");
    let (id, line) = ("Raise RUNTIME, or set it to none.", one_line(BROKEN));
    web.put(
        "a",
        &serde_json::json!([{"id": id, "puzzle": line}, {"id": "<span data-fix=\"x\">", "puzzle": line}])
            .to_string(),
    );
    web.daemon.until("the report", || web.get("/api/jobs/a").status == 200);
    let (stored, view) = (web.daemon.read("outbox/a.report.html"), web.get("/api/view/a").body);
    assert!(stored.contains("Please fix and rerun.") && !view.contains("Please fix and rerun."));
    assert!(view.contains(id) && view.contains("&lt;span data-fix=&quot;x&quot;&gt;"), "{view}");
}

#[test]
fn one_odd_file_or_failed_hook_leaves_the_daemon_healthy() {
    let web = Web::new("on_done = ['false']");
    web.daemon.shell("ln -s /nowhere inbox/link");
    web.daemon.drop_in("p.sync-conflict-20260101-120000-ABCDEFG.txt", CLASSIC);
    web.daemon.drop_in("p", CLASSIC);
    web.daemon.until("the warnings", || {
        let warnings = web.daemon.status()["warnings"].to_string();
        ["link", "hook"].iter().all(|word| warnings.contains(word))
    });
    assert_eq!(web.get("/healthz").status, 200);
    web.daemon.shell("mv outbox away; touch outbox");
    web.daemon.drop_in("q", CLASSIC);
    web.daemon.until("the fault", || web.get("/healthz").status == 503);
}

#[test]
fn slow_uploads_leave_room_for_the_health_check() {
    let web = Web::new("client_timeout = 600");
    let start = |index| {
        web.open(&format!(
            "PUT /api/inbox/{index} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n1"
        ))
    };
    let _slow: Vec<_> = (0..600).map(start).collect();
    let check = web.open("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    check.set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(response(check).status, 200);
}

#[test]
fn repeated_wrong_tokens_are_logged_and_then_refused() {
    let web = Web::new("token = 'right'");
    let guess = |index| {
        web.open(&format!(
            "GET /api/jobs HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer guess{index}\r\n\r\n"
        ))
    };
    let guesses: Vec<_> = (0..100).map(guess).collect();
    let statuses: std::collections::BTreeSet<_> = guesses.into_iter().map(|it| response(it).status).collect();
    assert_eq!(statuses, [401, 429].into());
    let log = web.daemon.log();
    assert!(log.contains("wrong tokens") && log.contains("127.0.0.1") && !log.contains("guess"), "{log}");
    assert_eq!(web.send("GET /api/jobs", "Authorization: Bearer right\r\n", "").status, 200);
}

#[test]
fn a_clean_copy_is_made_on_request() {
    let lines = unique_lines(3, 1);
    let web =
        Web::new("[folder.stored]\nclean = true\n[folder.moved]\nafter = \"archive\"\narchive_after = 0");
    let good = format!("# ours\n{}\n{}\n", lines[0], lines[1]);
    let all = format!("{good}{}\n", lines[0]);
    for (name, text) in
        [("a.txt", &*all), ("stored/a.txt", &all), ("moved/a.txt", &good), ("lone.txt", CLASSIC)]
    {
        web.daemon.write(format!("inbox/{name}"), text);
        web.daemon.until("the report", || web.get(&format!("/api/jobs/{name}")).status == 200);
    }
    web.daemon.until("the archive", || {
        web.json("/api/jobs/moved/a.txt")["archived_as"].is_string() && !web.daemon.has("inbox/moved/a.txt")
    });
    for name in ["a.txt", "stored/a.txt", "moved/a.txt"] {
        let response = web.get(&format!("/api/clean/{name}"));
        assert_eq!((response.status, &response.body), (200, &good), "{name}");
        assert!(response.head.contains("attachment; filename*=UTF-8''a.txt.clean.txt"), "{}", response.head);
    }
    web.daemon.remove("inbox/a.txt");
    assert_eq!(
        ["lone.txt", "missing.txt", "a.txt", "../s.toml"]
            .map(|name| web.get(&format!("/api/clean/{name}")).status),
        [404, 404, 404, 400]
    );
    assert!(!web.daemon.has("outbox/a.txt.clean.txt"));
}
