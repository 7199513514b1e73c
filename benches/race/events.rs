//! Makes up the events that the workloads run on.

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Events {
    /// 100 B.
    Tiny,
    /// 300 B: a repository gets a star.
    Stars,
    /// 500 B: a customer, amounts and a few items.
    Orders,
    /// 750 B: a support ticket, with a field for each kind of conversion.
    Tickets,
    /// 10 KB, mostly URLs, with users at several depths.
    Webhooks,
    /// 800 B: a bare record with an array of managers.
    Departments,
    /// The same, with that array held in a string.
    DepartmentsInStrings,
    /// 1.5 KB of text, dense with escapes and non-ASCII.
    Messages,
    /// 4 KB of integers and fractions.
    Readings,
    /// 20 KB: one object of 1,000 members.
    Wide,
    /// 1 MB: an array of orders.
    Huge,
}

impl Events {
    pub fn generate(self, rng: &mut Rng) -> String {
        let (kind, data) = match self {
            Self::Tiny => return tiny(rng).to_string(),
            Self::Departments => return department(rng).to_string(),
            Self::DepartmentsInStrings => {
                let mut record = department(rng);
                record["managers"] = record["managers"].to_string().into();
                return record.to_string();
            }
            Self::Stars => ("com.github.star.created", star(rng)),
            Self::Orders => ("com.example.order.placed", order(rng)),
            Self::Tickets => ("com.example.ticket.opened", ticket(rng)),
            Self::Webhooks => (pick(rng, WEBHOOK_TYPES), webhook(rng)),
            Self::Messages => ("com.example.message.sent", message(rng)),
            Self::Readings => ("com.example.sensor.read", readings(rng)),
            Self::Wide => ("com.example.row.changed", wide(rng)),
            Self::Huge => ("com.example.orders.exported", json!({"orders": many(rng, 3_300, order)})),
        };
        let event = json!({
            "specversion": "1.0", "id": hex(rng, 32),
            "source": format!("https://example.com/{}", repository_name(rng)), "type": kind,
            "datacontenttype": "application/json", "time": time(rng), "region": pick(rng, "eu us ap"),
            "data": data,
        });
        // serde_json never writes \u escapes for letters, but many producers do.
        event.to_string().replace('ñ', r"\u00f1").replace('🚀', r"\ud83d\ude80")
    }
}

const FIRST_NAMES: &str = "Amara Bo Carlos Dilnoza Elif Farid Grace Hiro Ines Jonas Kwame Leila";
const LAST_NAMES: &str = "Abara Berg Chowdhury Diaz Eriksen Fontaine Gupta Haddad Ivanov Jung";
const WORDS: &str =
    "the build fails when cache is cold and a retry does not help after upgrade please look at logs";
const HARD_WORDS: &str =
    "naïve größer mañana привет 日本語 データ 🙂 🚀 \"quoted\" C:\\temp\\new one\ntwo a\tb plain text";
const WEBHOOK_TYPES: &str = "com.github.push com.github.issues.opened com.github.issues.closed \
    com.github.fork com.github.pull_request.opened com.github.pull_request.closed \
    com.github.check_run.completed com.github.release.published com.github.issue_comment.created \
    com.github.workflow_run.completed";
const USER_LINKS: &str =
    "avatar html followers following gists starred subscriptions organizations repos events";
const REPOSITORY_LINKS: &str = "html forks keys collaborators teams hooks issue_events events assignees \
    branches tags blobs git_tags git_refs trees statuses languages stargazers contributors subscribers \
    subscription commits git_commits comments issue_comment contents compare merges archive downloads issues \
    pulls milestones notifications labels releases deployments clone environments packages projects pages \
    actions checks advisories topics traffic invitations autolinks rulesets secrets";

fn pick(rng: &mut Rng, words: &'static str) -> &'static str {
    let index = rng.usize(..words.split(' ').count());
    words.split(' ').nth(index).unwrap_or_default()
}

fn many<T>(rng: &mut Rng, count: usize, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..count).map(|_| make(rng)).collect()
}

/// About `mean` values.
fn some<T>(rng: &mut Rng, mean: usize, make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    let count = rng.usize(mean.div_ceil(3)..=mean * 5 / 3);
    many(rng, count, make)
}

fn prose(rng: &mut Rng, words: &'static str, mean: usize) -> String {
    some(rng, mean, |rng| pick(rng, words)).join(" ")
}

fn hex(rng: &mut Rng, length: usize) -> String {
    (0..length).map(|_| rng.digit(16)).collect()
}

fn time(rng: &mut Rng) -> String {
    let (month, day) = (rng.u8(1..=12), rng.u8(1..=28));
    format!("2025-{month:02}-{day:02}T{:02}:{:02}:{:02}Z", rng.u8(..24), rng.u8(..60), rng.u8(..60))
}

fn login(rng: &mut Rng) -> String {
    format!("{}{}", pick(rng, FIRST_NAMES).to_lowercase(), rng.u16(..))
}

fn repository_name(rng: &mut Rng) -> String {
    format!("{}/{}-{}", login(rng), pick(rng, WORDS), pick(rng, WORDS))
}

fn person(rng: &mut Rng) -> Value {
    json!({
        "first": pick(rng, FIRST_NAMES), "last": pick(rng, LAST_NAMES),
        "email": format!("{}@example.org", login(rng)),
        "phone": format!("+1 ({}) 555-{:04}", rng.u16(200..999), rng.u16(..10_000)),
    })
}

fn tiny(rng: &mut Rng) -> Value {
    json!({
        "specversion": "1.0", "id": hex(rng, 8), "source": "/door", "type": "opened",
        "data": {"n": rng.u16(..), "by": "key"},
    })
}

fn star(rng: &mut Rng) -> Value {
    json!({"action": pick(rng, "created deleted"), "sender": {"login": login(rng), "type": "User"}})
}

fn order(rng: &mut Rng) -> Value {
    let item = |rng: &mut Rng| {
        json!({
            "sku": format!("art-{}", hex(rng, 4)), "count": rng.u8(1..10), "cents": rng.u16(50..),
        })
    };
    json!({
        "net": rng.u32(500..100_000), "tax": rng.u16(..2_000),
        "placed": rng.u32(1_700_000_000..1_760_000_000), "customer": person(rng), "items": some(rng, 3, item),
    })
}

fn ticket(rng: &mut Rng) -> Value {
    let client = json!({"os": pick(rng, "linux macos windows"), "build": rng.u16(..), "beta": rng.bool()});
    json!({
        "title": format!("  {} ", prose(rng, WORDS, 6)),
        "body": format!("{} [{}] from {}@example.org", prose(rng, WORDS, 9), hex(rng, 6), login(rng)),
        "status": pick(rng, "new open held done"), "votes": rng.u16(..).to_string(),
        "score": rng.f64() * 100.0, "opened": time(rng), "seen": time(rng).replace('T', " ").replace('Z', ""),
        "tags": some(rng, 3, |rng| pick(rng, WORDS)).join(","), "client": client.to_string(),
        "token": BASE64_STANDARD.encode(hex(rng, 24)), "assignee": rng.bool().then(|| login(rng)),
        "place": {
            "city": pick(rng, "Lagos Lima Oslo Pune"), "floor": null,
            "desk": {"row": rng.u8(..), "seat": rng.u8(..)},
        },
        "labels": {
            "app.name": pick(rng, WORDS), "app.tier": pick(rng, "web db"),
            "team": pick(rng, LAST_NAMES),
        },
    })
}

fn with_links(mut object: Value, base: &str, links: &str) -> Value {
    for link in links.split(' ') {
        object[format!("{link}_url")] = format!("https://api.example.com/{base}/{link}").into();
    }
    object
}

fn user(rng: &mut Rng) -> Value {
    let login = login(rng);
    let user = json!({
        "login": login, "id": rng.u32(..), "node_id": hex(rng, 20), "type": "User", "site_admin": false,
    });
    with_links(user, &format!("users/{login}"), USER_LINKS)
}

fn webhook(rng: &mut Rng) -> Value {
    let name = repository_name(rng);
    let repository = json!({
        "id": rng.u32(..), "full_name": name, "private": rng.bool(), "owner": user(rng),
        "description": prose(rng, WORDS, 8), "fork": false, "created_at": time(rng), "pushed_at": time(rng),
        "homepage": null, "size": rng.u16(..), "stars": rng.u16(..), "watchers": rng.u8(..),
        "has_issues": true, "has_wiki": rng.bool(), "archived": false,
        "license": {"key": "mit", "name": "MIT License"}, "topics": some(rng, 3, |rng| pick(rng, WORDS)),
        "default_branch": "main",
    });
    let commit = |rng: &mut Rng| {
        json!({
            "id": hex(rng, 40), "message": format!("{}\n\n{}", prose(rng, WORDS, 6), prose(rng, WORDS, 15)),
            "time": time(rng), "author": person(rng), "added": [],
            "modified": some(rng, 2, |rng| format!("src/{}.rs", pick(rng, WORDS))),
        })
    };
    json!({
        "action": pick(rng, "opened closed edited"),
        "change": {
            "number": rng.u16(..), "title": prose(rng, WORDS, 6), "user": user(rng),
            "reviewers": some(rng, 2, user), "commits": some(rng, 3, commit),
        },
        "repository": with_links(repository, &format!("repos/{name}"), REPOSITORY_LINKS), "sender": user(rng),
    })
}

fn department(rng: &mut Rng) -> Value {
    let manager = |rng: &mut Rng| {
        json!({
            "staff_no": rng.u32(100_000..1_000_000), "from": time(rng)[..10], "until": time(rng)[..10],
            "grade": pick(rng, "M1 M2 M3"), "person": person(rng), "born": "1981-03-14",
            "hired": time(rng)[..10], "office": pick(rng, "Lagos Lima Oslo"), "weekly_hours": 20.0,
        })
    };
    json!({
        "code": hex(rng, 4), "name": pick(rng, "Research Sales Finance"), "managers": some(rng, 3, manager),
    })
}

fn message(rng: &mut Rng) -> Value {
    json!({"from": login(rng), "subject": prose(rng, HARD_WORDS, 6), "text": prose(rng, HARD_WORDS, 130)})
}

fn readings(rng: &mut Rng) -> Value {
    let fraction = |rng: &mut Rng| f64::from(rng.i32(-999_999..999_999)) / 1000.0;
    json!({
        "sensor": hex(rng, 8), "counts": some(rng, 200, |rng| rng.u16(..)),
        "values": some(rng, 200, fraction), "track": some(rng, 50, |rng| [fraction(rng), fraction(rng)]),
    })
}

fn wide(rng: &mut Rng) -> Value {
    let cell = |column| match column % 3 {
        0 => (format!("column_{column}"), json!(rng.u16(..))),
        1 => (format!("column_{column}"), json!(pick(rng, WORDS))),
        _ => (format!("column_{column}"), json!(rng.bool())),
    };
    Value::Object((0..1000).map(cell).collect())
}
